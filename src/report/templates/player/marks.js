// Every mark that a square can have, in a box of side 100, and what the legend calls it.
/* exported MARKS, drawWalls, escaped */

/** @param {string} text */
function escaped(text) {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {{stones: string, joints: string}} walls The paths that the core gives. */
function drawWalls({ stones, joints }) {
  return `<path class="walls" d="${stones}" fill="#8a4b32"/><path d="${joints}" fill="none" stroke="#ecd9c6" stroke-width="4"/>`;
}

/** @type {Record<string, {says: string, draw: (outline: string) => string}>} */
const MARKS = (() => {
  const [ink, blue, red, green, amber] = ["#1c2127", "#0b62a4", "#b3261e", "#14713d", "#b45309"];
  const frame = (colour, more = "") => `<rect x="5" y="5" width="90" height="90" fill="none" stroke="${colour}" stroke-width="10" ${more}/>`;
  const drawn = (outline, colour) => `<path class="queen" d="${outline}" fill="${colour}"/>`;
  return {
    queen: { says: "a queen", draw: (outline) => drawn(outline, ink) },
    decided: { says: "a queen that the solver decided on", draw: (outline) => `<rect width="100" height="100" fill="${blue}"/>${drawn(outline, "#fff")}` },
    forced: { says: "a queen that a clause forced", draw: (outline) => drawn(outline, ink) },
    given: { says: "a pre-placed queen", draw: (outline) => `<circle cx="50" cy="50" r="46" fill="#fff" stroke="${ink}" stroke-width="4"/>${drawn(outline, ink)}` },
    solved: { says: "a queen of a solution", draw: (outline) => `<rect width="100" height="100" fill="${green}"/>${drawn(outline, "#fff")}` },
    block: { says: "a blocked square", draw: () => '<rect width="100" height="100" fill="#30353c"/><path d="M40 25v50M60 25v50M25 40h50M25 60h50" stroke="#c9ced4" stroke-width="5"/>' },
    wall: { says: "a wall", draw: () => drawWalls({ stones: "M0 0h100v100H0z", joints: "M0 33h100M0 67h100M50 0v33m-25 0v34m50-34v34m-25 0v33" }) },
    out: { says: "attacked or ruled out", draw: () => '<rect width="100" height="100" fill="#6f6a60" opacity=".42"/><circle cx="50" cy="50" r="6" fill="#3c3933"/>' },
    struck: { says: "just ruled out", draw: () => `<path d="M20 80 80 20" stroke="${red}" stroke-width="12"/>` },
    rejected: { says: "rejected by the attack test", draw: () => `<rect width="100" height="100" fill="#fff"/><path d="M24 24 76 76M24 76 76 24" stroke="${red}" stroke-width="14"/>${frame(red)}` },
    left: { says: "where a queen just stood", draw: (outline) => `<path d="${outline}" fill="none" stroke="${ink}" stroke-width="4" stroke-dasharray="8 6"/>` },
        merged: { says: "a queen of the second of two merged placements", draw: (outline) => `<path d="${outline}" fill="none" stroke="${blue}" stroke-width="7" stroke-linejoin="round"/>` },
    undecided: { says: "not decided yet", draw: () => '<rect width="100" height="100" fill="#fff" opacity=".7"/>' },
current: { says: "this step's square or line", draw: () => frame(blue) },
    cause: { says: "its cause", draw: () => frame(amber, 'stroke-dasharray="5 12" stroke-linecap="round"') },
    conflict: { says: "a conflict or dead end", draw: () => frame(red, 'stroke-dasharray="24 14"') },
    learned: { says: "in the learned clause", draw: () => frame("#7a2fb0") },
    attack: { says: "an attack", draw: () => `<path d="M5 50h90" stroke="${red}" stroke-width="9" stroke-dasharray="18 12"/>` },
  };
})();
