// Replays recorded events. It knows what each kind of event does to the picture, and nothing of search.
"use strict";

/** @typedef {[number, number]} Square Row and column, counted from 1. */
/** @typedef {{kind: string, text: string, row?: number, col?: number, attacker?: Square, from?: Square, squares?: Square[]}} Step */
/** @typedef {{parent: TreeNode | null, square: Square | null, depth: number, born: number, leaf: number, solvedAt: number}} TreeNode */

const data = JSON.parse(document.getElementById("data").textContent);
const n = data.n;
const COUNTERS = { place: "placements", remove: "backtracks", reject: "rejected", "dead-end": "dead ends", move: "moves", block: "blocking clauses", solution: "solutions" };

/** How many of the ascending values are at most `limit`. @param {number[]} values @param {number} limit */
function countUpTo(values, limit) {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Square} a @param {Square} b */
function inLine([r1, c1], [r2, c2]) {
  return r1 === r2 || c1 === c2 || Math.abs(r1 - r2) === Math.abs(c1 - c2);
}

/** One engine's events, indexed so that any moment can be shown without replaying. Time t is after t events. */
class Recording {
  constructor({ about, steps }) {
    this.about = about;
    /** @type {Step[]} */
    this.steps = steps.map((index) => data.events[index]);
    /** For each kind of event, the times at which it happened. @type {Record<string, number[]>} */
    this.times = { solution: [] };
    /** @type {TreeNode[]} */
    this.nodes = [{ parent: null, square: null, depth: 0, born: 0, leaf: 0, solvedAt: Infinity }];
    this.nodeAt = [this.nodes[0]];
    /** Engines without a search tree say where their queens are. @type {(Square[] | null)[]} */
    this.boardAt = [null];
    this.steps.forEach((step, index) => this.add(step, index + 1));
    this.births = this.nodes.map((node) => node.born);
  }

  /** @param {Step} step @param {number} time */
  add(step, time) {
    (this.times[step.kind] ??= []).push(time);
    let node = this.nodeAt[time - 1];
    let board = this.boardAt[time - 1];
    if (step.kind === "place") {
      node = this.grow(node, [step.row, step.col], time);
    } else if (step.kind === "remove") {
      node = node.parent;
    } else if (step.kind === "model") {
      board = step.squares;
      node = this.grow(this.nodes[0], null, time);
    } else if (step.kind === "move") {
      board = this.queensAt(time - 1).map((queen) => (queen[0] === step.row ? [step.row, step.col] : queen));
    } else if (step.kind === "solution") {
      node.solvedAt = Math.min(node.solvedAt, time);
    }
    this.nodeAt.push(node);
    this.boardAt.push(board);
  }

  /** A first child stands below its parent; each later one starts a new column. */
  grow(parent, square, born) {
    const last = this.nodes.at(-1);
    const node = { parent, square, depth: parent.depth + 1, born, leaf: last.leaf + (last === parent ? 0 : 1), solvedAt: Infinity };
    this.nodes.push(node);
    return node;
  }

  /** @param {number} time @returns {Square[]} */
  queensAt(time) {
    const path = [];
    for (let node = this.nodeAt[time]; node.square; node = node.parent) path.push(node.square);
    return this.boardAt[time] ?? path;
  }
}

/** @param {Square[]} queens @param {Step | undefined} step @returns {string} The inside of an SVG. */
function boardPicture(queens, step) {
  const at = ([row, col], inside) => `<g transform="translate(${100 * (col - 1)} ${100 * (row - 1)})">${inside}</g>`;
  const has = (squares, [row, col]) => squares.some(([r, c]) => r === row && c === col);
  const standing = [...data.givens, ...queens];
  const parts = [];
  for (let row = 1; row <= n; row++) {
    if (n <= 20 || row % 5 === 0) {
      const label = (x, y) => `<text x="${x}" y="${y}" font-size="${4.6 * n}" fill="currentColor" text-anchor="middle" dominant-baseline="central">${row}</text>`;
      parts.push(label(100 * row - 50, -3.5 * n), label(-3.5 * n, 100 * row - 50));
    }
    for (let col = 1; col <= n; col++) {
      const attacked = !has(standing, [row, col]) && standing.some((queen) => inLine(queen, [row, col]));
      const shade = (attacked ? ["#b4b0a8", "#a39e94"] : ["#fffaf0", "#eddcb9"])[(row + col) % 2];
      parts.push(at([row, col], `<rect width="100" height="100" fill="${shade}"/>${attacked ? '<circle cx="50" cy="50" r="6" fill="#4a4740"/>' : ""}`));
    }
  }
  parts.push(...data.blocks.map((square) => at(square, '<rect width="100" height="100" fill="#30353c"/><path d="M40 25v50M60 25v50M25 40h50M25 60h50" stroke="#c9ced4" stroke-width="5"/>')));
  parts.push(...data.givens.map((square) => at(square, '<circle cx="50" cy="50" r="46" fill="#fff" stroke="#1c2127" stroke-width="4"/>')));

  const here = [step?.row, step?.col];
  const frame = (colour, more = "") => `<rect x="5" y="5" width="90" height="90" fill="none" stroke="${colour}" stroke-width="10" ${more}/>`;
  if (step?.kind === "reject") {
    const [x, y] = [100 * step.col - 50, 100 * step.row - 50];
    if (step.attacker) parts.push(`<path d="M${100 * step.attacker[1] - 50} ${100 * step.attacker[0] - 50}L${x} ${y}" stroke="#b3261e" stroke-width="9" stroke-dasharray="18 12"/>`);
    parts.push(at(here, '<rect width="100" height="100" fill="#fff"/><path d="M24 24 76 76M24 76 76 24" stroke="#b3261e" stroke-width="14"/>' + frame("#b3261e")));
  } else if (step?.kind === "strike") {
    parts.push(...step.squares.map((square) => at(square, '<path d="M20 80 80 20" stroke="#b3261e" stroke-width="12"/>')));
  } else if (step?.kind === "choose" || step?.kind === "dead-end") {
    const [width, height] = step.row ? [n, 1] : [1, n];
    const style = step.kind === "choose" ? 'stroke="#0b62a4"' : 'stroke="#b3261e" stroke-dasharray="24 14"';
    parts.push(at([step.row ?? 1, step.col ?? 1], `<rect x="5" y="5" width="${100 * width - 10}" height="${100 * height - 10}" fill="none" stroke-width="10" ${style}/>`));
  } else if (step?.kind === "place" || step?.kind === "move") {
    parts.push(at(here, frame("#0b62a4")));
  } else if (step?.kind === "solution") {
    parts.push(...standing.map((square) => at(square, frame("#14713d", 'rx="45"'))));
  }
  const left = step?.kind === "remove" ? here : step?.from;
  if (left) parts.push(at(left, `<path d="${data.crown}" fill="none" stroke="#1c2127" stroke-width="4" stroke-dasharray="8 6"/>`));
  parts.push(...standing.map((square) => at(square, `<path class="queen" d="${data.crown}" fill="#1c2127"/>`)));
  parts.push(`<rect width="${100 * n}" height="${100 * n}" fill="none" stroke="#6d7580" stroke-width="${0.4 * n}"/>`);
  return parts.join("");
}

/** @param {HTMLCanvasElement} canvas @param {Recording} recording @param {number} time */
function drawTree(canvas, recording, time) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, window.devicePixelRatio];
  [canvas.width, canvas.height] = [width * density, height * density];
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);

  const nodes = recording.nodes.slice(0, countUpTo(recording.births, time));
  const levels = recording.times.model ? 1 : Math.max(n - data.givens.length, 1);
  const gap = (width - 24) / Math.max(nodes.at(-1).leaf, 9);
  const x = (node) => 12 + node.leaf * gap;
  const y = (node) => 12 + (node.depth * (height - 24)) / levels;
  const stroke = (some, name, thickness) => {
    pen.beginPath();
    for (const node of some.filter((node) => node.parent)) {
      const fork = (y(node.parent) + y(node)) / 2;
      pen.moveTo(x(node.parent), y(node.parent));
      pen.lineTo(x(node.parent), fork);
      pen.lineTo(x(node), fork);
      pen.lineTo(x(node), y(node));
    }
    [pen.strokeStyle, pen.lineWidth] = [colour(name), thickness];
    pen.stroke();
  };
  const dot = (node, radius, name) => {
    pen.beginPath();
    pen.arc(x(node), y(node), radius, 0, 2 * Math.PI);
    pen.fillStyle = colour(name);
    pen.fill();
  };

  stroke(nodes, "--soft", Math.min(1.5, Math.max(gap / 2, 0.35)));
  if (gap >= 5) nodes.forEach((node) => dot(node, Math.min(gap / 3, 4), "--soft"));
  const path = [];
  for (let node = recording.nodeAt[time]; node; node = node.parent) path.push(node);
  stroke(path, "--accent", 4);
  path.forEach((node) => dot(node, Math.min(6, height / levels / 3), "--accent"));
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour("--good"), colour("--card"), 1];
  for (const node of nodes.filter((node) => node.solvedAt <= time)) {
    const diamond = new Path2D(`M${x(node)} ${y(node) - 10}l9 10-9 10-9-10z`);
    pen.fill(diamond);
    pen.stroke(diamond);
  }
}

/** @param {HTMLElement} section @param {Recording} recording @param {number} clock */
function showRun(section, recording, clock) {
  const time = Math.min(clock, recording.steps.length);
  const step = recording.steps[time - 1];
  const board = section.querySelector(".board");
  board.setAttribute("viewBox", `${-7 * n} ${-7 * n} ${107.5 * n} ${107.5 * n}`);
  board.innerHTML = boardPicture(recording.queensAt(time), step);
  drawTree(section.querySelector("canvas"), recording, time);

  const kinds = Object.keys(COUNTERS).filter((kind) => kind in recording.times);
  const counter = (kind) => `<div><dt>${COUNTERS[kind]}</dt><dd data-kind="${kind}">${countUpTo(recording.times[kind], time)}</dd></div>`;
  section.querySelector(".counters").innerHTML = kinds.map(counter).join("");
  const sentence = section.querySelector(".sentence");
  const ending = time === recording.steps.length ? recording.about.ending : "";
  sentence.setAttribute("aria-live", playing ? "off" : "polite");
  sentence.textContent = `${step?.text ?? (ending ? "" : "Nothing has been tried yet. Press Play or Step.")} ${ending}`.trim();
}

const recordings = data.runs.map((run) => new Recording(run));
const sections = document.querySelectorAll(".run");
const end = Math.max(...recordings.map((recording) => recording.steps.length));
const solutionTimes = recordings.flatMap((recording) => recording.times.solution).sort((a, b) => a - b);
const control = (id) => document.getElementById(id);
let clock = 0;
/** While playing: the last frame's time, and the part of a step that is still owed. */
let playing = null;

/** @param {number} time */
function goTo(time) {
  clock = Math.max(0, Math.min(end, time));
  if (clock === end) playing = null;
  recordings.forEach((recording, index) => showRun(sections[index], recording, clock));
  control("scrub").value = clock;
  control("position").textContent = `step ${clock} of ${end}`;
  control("play").textContent = playing ? "Pause" : "Play";
  const usable = { first: clock > 0, back: clock > 0, forward: clock < end, last: clock < end, solution: solutionTimes.at(-1) > clock };
  for (const [id, isUsable] of Object.entries(usable)) control(id).setAttribute("aria-disabled", !isUsable);
}

/** @param {number} time */
function pauseAt(time) {
  playing = null;
  goTo(time);
}

function togglePlay() {
  if (playing) return pauseAt(clock);
  const session = (playing = { last: performance.now(), owed: 1 });
  goTo(clock === end ? 0 : clock);
  requestAnimationFrame(function frame(now) {
    if (playing !== session) return;
    session.owed += (Math.min(Math.max(now - session.last, 0), 250) / 1000) * Number(control("speed").value);
    session.last = now;
    if (session.owed >= 1) goTo(clock + Math.floor(session.owed));
    session.owed %= 1;
    requestAnimationFrame(frame);
  });
}

const actions = {
  first: () => pauseAt(0),
  back: () => pauseAt(clock - 1),
  play: togglePlay,
  forward: () => pauseAt(clock + 1),
  solution: () => pauseAt(solutionTimes.find((time) => time > clock) ?? clock),
  last: () => pauseAt(end),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  n: actions.solution,
  p: () => pauseAt(solutionTimes.findLast((time) => time < clock) ?? 0),
  End: actions.last,
  PageUp: () => pauseAt(clock - 50),
  PageDown: () => pauseAt(clock + 50),
};

for (const [id, action] of Object.entries(actions)) control(id).addEventListener("click", action);
control("scrub").max = end;
control("scrub").addEventListener("input", (event) => pauseAt(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.altKey || event.metaKey || event.target === control("speed")) return;
  event.preventDefault();
  action();
});
window.addEventListener("resize", () => goTo(clock));
window.matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => goTo(clock));
// A link such as trace.html#120 opens at that step.
goTo(Number.parseInt(location.hash.slice(1), 10) || 0);
