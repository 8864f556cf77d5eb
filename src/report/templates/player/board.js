// The board at one moment.
/* global MARKS, drawWalls, escaped */
/* exported boardPicture, marksOf */

/** @param {Puzzle} puzzle @returns {Square[]} */
function allSquares({ n, width }) {
  return Array.from({ length: n * width }, (_, index) => [Math.floor(index / width) + 1, (index % width) + 1]);
}

/** @typedef {{marks: Record<string, Square[]>, lines: [string, number | undefined, number | undefined][], attacks: [Square, Square][]}} Scene */

/** What a search that places queens shows. @param {Puzzle} puzzle @param {Recording} recording @param {number} time @returns {Scene} */
function sceneOfSearch(puzzle, recording, time) {
  const step = recording.steps[time - 1] ?? {};
  const [here, queens] = [[step.row, step.col], recording.queensAt(time)];
  const scene = { marks: { queen: queens }, lines: [], attacks: [] };
  if (recording.style === "local") {
    scene.attacks = puzzle.groups.clashes(queens);
  } else if (recording.style === "tree") {
    // Arc consistency finds out step by step what a new queen rules out, apart from the other values of its row.
    const isGradual = "revise" in recording.times;
    const taken = isGradual ? allSquares(puzzle).filter(([row]) => queens.some((queen) => queen[0] === row)) : [];
    const full = puzzle.groups.ruledOut([...puzzle.givens, ...(isGradual ? [] : queens)]).map(([square]) => square);
    scene.marks.out = [...recording.strikesAt(time).map(([square]) => square), ...taken, ...full];
  }
  if (step.kind === "reject") scene.marks.rejected = [here];
  if (step.attacker) scene.attacks.push([step.attacker, here]);
  if (["strike", "revise", "match"].includes(step.kind)) scene.marks.struck = step.squares;
  if (step.kind === "place" || step.kind === "move") scene.marks.current = [here];
  if (step.kind === "remove" || step.from) scene.marks.left = [step.from ?? here];
  if (step.kind === "choose" || step.kind === "revise") scene.lines.push(["current", step.row, step.col]);
  if (step.kind === "dead-end" && step.rows) scene.lines.push(...step.rows.map((row) => ["conflict", row, undefined]));
  else if (step.kind === "dead-end" || step.kind === "backjump") scene.lines.push(["conflict", step.row, step.col]);
  if (step.kind === "revise" || step.kind === "match") scene.lines.push(...step.rows.map((row) => ["cause", row, undefined]));
  if (step.kind === "backjump") scene.marks.cause = queens.filter(([row]) => step.rows.includes(row));
  if (step.group) scene.marks[step.kind === "choose" ? "current" : "conflict"] = step.group;
  scene.lines = scene.lines.filter(([, row, col]) => row || col);
  return scene;
}

/** What a count by layers shows. @param {Puzzle} puzzle @param {Recording} recording @param {number} time @returns {Scene} */
function sceneOfLayers(puzzle, recording, time) {
  const step = recording.steps[time - 1] ?? {};
  const current = step.row ? [[step.row, step.col]] : [];
  const layers = recording.timesOf("layer", time).map((then) => recording.steps[then - 1]);
  const decided = new Set([...layers.map(({ row, col }) => [row, col]), ...current].map(String));
  const undecided = allSquares(puzzle).filter((square) => !decided.has(String(square)));
  return { marks: { undecided, current, queen: step.squares, merged: step.merged, out: step.ruled_out }, lines: [], attacks: [] };
}

/** What a solver's trail shows. Everything after `since` is new. @param {Puzzle} puzzle @param {Recording} recording @param {number} time @param {number} since @returns {Scene} */
function sceneOfSolver(puzzle, recording, time, since) {
  const step = recording.steps[time - 1] ?? {};
  const trail = new Map(recording.trail(time).map((link) => [link.literal, link]));
  const those = (test) => recording.glossary.squares.filter(([, literals]) => test(literals)).map(([square]) => square);
  const stands = (literals) => literals.every((literal) => trail.has(literal));
  const isDecided = (literals) => literals.some((literal) => trail.get(literal).kind === "decide");
  const outSince = (literals) => Math.min(...literals.map((literal) => trail.get(-literal)?.time ?? Infinity));
  // A clause names a square by its literals or by their opposites.
  const named = (clause) => those((literals) => literals.length > 0 && [1, -1].some((sign) => literals.every((literal) => clause.includes(sign * literal)) && (sign < 0 || literals.length === 1)));
  const marks = {
    out: [...those((literals) => outSince(literals) < Infinity), ...puzzle.groups.ruledOut(puzzle.givens).map(([square]) => square)],
    struck: those((literals) => outSince(literals) > since && outSince(literals) < Infinity),
    decided: those((literals) => stands(literals) && isDecided(literals)),
    forced: those((literals) => stands(literals) && !isDecided(literals)),
  };
  if (step.kind === "conflict") marks.conflict = named(step.literals);
  if (step.kind === "learn") marks.learned = named(step.literals);
  if (step.kind === "propagate" && since === time - 1) {
    marks.current = step.row ? [[step.row, step.col]] : [];
    marks.cause = named(step.literals).filter(([row, col]) => row !== step.row || col !== step.col);
  } else if (step.kind === "propagate") {
    marks.current = those((literals) => stands(literals) && literals.some((literal) => trail.get(literal).time > since));
  }
  return { marks, lines: [], attacks: [] };
}

/** The marks that a recording can have, for the legend. @param {Puzzle} puzzle @param {Recording} recording @returns {string[]} */
function marksOf(puzzle, recording) {
  const byStyle = { tree: ["queen", "out"], local: ["queen", "attack"], oracle: ["queen"], layers: ["undecided", "current"], solver: ["decided", "forced", "out", "struck", "current", "cause"] };
  const byKind = { place: ["current"], reject: ["rejected", "attack"], remove: ["left"], move: ["left"], strike: ["struck"], revise: ["struck", "cause"], match: ["struck", "cause"], "dead-end": ["conflict"], backjump: ["conflict", "cause"], conflict: ["conflict"], learn: ["learned"], merge: ["queen", "merged", "out"], solution: ["solved"], improve: ["queen"] };
  const posed = [puzzle.givens.length > 0 && "given", puzzle.blocks.length > 0 && "block", puzzle.walls.stones && "wall"].filter(Boolean);
  return [...byStyle[recording.style], ...Object.keys(recording.times).flatMap((kind) => byKind[kind] ?? []), ...posed];
}

/** @param {Puzzle} puzzle @param {Recording} recording @param {number} time @param {number} since @returns {string} The inside of an SVG. */
function boardPicture(puzzle, recording, time, since) {
  const { n, width, outline, givens, blocks, walls, regions } = puzzle;
  const side = Math.max(n, width);
  const step = recording.steps[time - 1];
  const isGiven = ([row, col]) => givens.some(([r, c]) => r === row && c === col);
  let scene = ({ solver: sceneOfSolver, layers: sceneOfLayers }[recording.style] ?? sceneOfSearch)(puzzle, recording, time, since);
  // Where symmetry is broken, a solution may be an image of the board that the engine has.
  const whole = { solution: "solved", improve: "queen" }[step?.kind];
  if (whole) scene = { marks: { [whole]: step.squares.filter((square) => !isGiven(square)) }, lines: [], attacks: [] };
  const marks = { ...scene.marks, block: blocks, given: givens };
  const queens = new Map(["queen", "decided", "forced", "given"].flatMap((name) => marks[name] ?? []).map((square) => [String(square), square]));
  const direct = puzzle.groups.ruledOut([...queens.values()], puzzle.piece).map(([square, reason]) => [square, `(${square}) is ${reason}.`]);
  const reasons = new Map([...recording.strikesAt(time), ...direct].map(([square, reason]) => [String(square), reason]));
  const why = (square) => `<title>${escaped(reasons.get(String(square)) ?? `The choices so far leave (${square}) empty.`)}</title>`;

  const place = ([row, col]) => `transform="translate(${100 * (col - 1)} ${100 * (row - 1)})"`;
  const layer = (name) => {
    const squares = [...new Map((marks[name] ?? []).map((square) => [String(square), square])).values()];
    const shown = squares.filter((square) => !(name === "out" && queens.has(String(square))));
    return shown.map((square) => `<g data-mark="${name}" data-square="${square}" ${place(square)}>${["out", "struck"].includes(name) ? why(square) : ""}${MARKS[name].draw(outline)}</g>`).join("");
  };
  const centre = ([row, col]) => `${100 * col - 50} ${100 * row - 50}`;
  const line = ([name, row, col]) => `<g data-line="${name}" ${place([row ?? 1, col ?? 1])}>${MARKS[name].draw().replace('width="90" height="90"', row ? `width="${100 * width - 10}" height="90"` : `width="90" height="${100 * n - 10}"`)}</g>`;

  const stride = side <= 16 ? 1 : side <= 32 ? 2 : 5 * Math.ceil(side / 80);
  const label = (number, x, y) => `<text x="${x}" y="${y}" font-size="${Math.min(4.6 * side, 62 * stride)}" fill="currentColor" text-anchor="middle" dominant-baseline="central">${number}</text>`;
  const numbers = (last) => Array.from({ length: Math.floor(last / stride) }, (_, index) => (index + 1) * stride);
  return [
    ...numbers(width).map((number) => label(number, 100 * number - 50, -3.5 * side)),
    ...numbers(n).map((number) => label(number, -3.5 * side, 100 * number - 50)),
    `<rect width="${100 * width}" height="${100 * n}" fill="#fffaf0"/>`,
    `<path fill="#eddcb9" d="${allSquares(puzzle).filter(([row, col]) => (row + col) % 2).map(([row, col]) => `M${100 * col} ${100 * row}h-100v-100h100z`).join("")}"/>`,
    ...(regions?.areas ?? []).map(({ path, tint, label }) => `<path class="region" d="${path}" fill="${tint}"><title>region ${escaped(label)}</title></path>`),
    ...["undecided", "out", "block"].map(layer),
    drawWalls(walls),
    regions ? `<path d="${regions.grid}" stroke="#1c212740" stroke-width="2"/><path class="borders" d="${regions.borders}" stroke="#1c2127" stroke-width="8" stroke-linecap="square"/>` : "",
    ...scene.attacks.map(([a, b]) => `<path class="attack" d="M${centre(a)}L${centre(b)}" stroke="#b3261e" stroke-width="9" stroke-dasharray="18 12"/>`),
    ...["struck", "rejected", "left", "given", "queen", "merged", "decided", "forced", "solved", "cause", "current", "conflict", "learned"].map(layer),
    ...scene.lines.map(line),
    `<rect width="${100 * width}" height="${100 * n}" fill="none" stroke="#6d7580" stroke-width="${0.4 * side}"/>`,
  ].join("");
}
