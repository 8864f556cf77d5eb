// One engine's events, indexed so that any moment can be shown without replaying. Time t is after t events.
/* exported Recording, countUpTo */

/** @typedef {[number, number]} Square Row and column, counted from 1. */
/** @typedef {{kind: string, text: string, row?: number, col?: number, attacker?: Square, from?: Square, squares?: Square[], rows?: number[], literals?: number[], level?: number, cost?: number, group?: Square[], merged?: Square[], ruled_out?: Square[], states?: number}} Step */
/** @typedef {{parent: TreeNode | null, square: Square | null, depth: number, born: number, leaf: number, solvedAt: number, strikes: number[]}} TreeNode */
/** @typedef {{literal: number, level: number, kind: string, reason: number[], time: number, before: Assigned | null}} Assigned A link of the trail. */
/** @typedef {{squares: [Square, number[]][], names: [string, string][]}} Glossary */
/** @typedef {{n: number, width: number, walls: {stones: string, joints: string}, piece: string, outline: string, givens: Square[], blocks: Square[], regions: object | null, groups: Groups}} Puzzle */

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

class Recording {
  /** @param {{about: object, style: string, glossary: Glossary | null, steps: number[]}} run @param {Step[]} events */
  constructor({ about, style, glossary, steps }, events) {
    this.about = about;
    /** `tree`, `local`, `layers`, `oracle` for a solver that shows only its models, or `solver`. */
    this.style = style;
    this.glossary = glossary;
    this.steps = steps.map((index) => events[index]);
    /** For each kind of event, the times at which it happened. @type {Record<string, number[]>} */
    this.times = { solution: [] };
    /** @type {TreeNode[]} */
    this.nodes = [{ parent: null, square: null, depth: 0, born: 0, leaf: 0, solvedAt: Infinity, strikes: [] }];
    this.nodeAt = [this.nodes[0]];
    /** Engines without a search tree say where their queens are. @type {(Square[] | null)[]} */
    this.boardAt = [null];
    /** The end of a solver's trail. @type {(Assigned | null)[]} */
    this.trailAt = [null];
    /** The time at which each step of the player ends. A run of propagation is one step. */
    this.stops = [0];
    this.steps.forEach((step, index) => this.add(step, index + 1));
    this.births = this.nodes.map((node) => node.born);
    this.depth = this.nodes.reduce((deepest, node) => Math.max(deepest, node.depth), 0);
  }

  /** @param {Step} step @param {number} time */
  add(step, time) {
    (this.times[step.kind] ??= []).push(time);
    if (step.kind === "propagate" && this.steps[time - 2]?.kind === "propagate") this.stops.pop();
    this.stops.push(time);
    let [node, board, trail] = [this.nodeAt[time - 1], this.boardAt[time - 1], this.trailAt[time - 1]];
    if (step.kind === "place") {
      node = this.grow(node, [step.row, step.col], time);
    } else if (step.kind === "remove") {
      node = node.parent ?? node;
      board = board && board.filter(([row]) => row !== step.row);
      if (board?.length === 0) board = null;
    } else if (step.kind === "move") {
      board = this.queensAt(time - 1).map((queen) => (queen[0] === step.row ? [step.row, step.col] : queen));
    } else if (step.kind === "solution") {
      node.solvedAt = Math.min(node.solvedAt, time);
    } else if (step.kind === "ask" || step.kind === "optimum") {
      // Under an objective each search has a tree of its own.
      [node, board, trail] = [time > 1 ? this.grow(null, null, time) : node, null, null];
    } else if (["strike", "revise", "match"].includes(step.kind)) {
      node.strikes.push(time);
    } else if (this.style === "oracle") {
      board = step.squares;
    } else if (step.level !== undefined) {
      while (trail?.level > step.level) trail = trail.before;
      while (node.depth > step.level) node = node.parent;
      if (step.kind === "decide") node = this.grow(node, null, time);
      if (["decide", "propagate", "backjump"].includes(step.kind) && step.literals) {
        const [literal, ...reason] = step.literals;
        trail = { literal, level: step.level, kind: step.kind, reason, time, before: trail };
      }
    }
    this.nodeAt.push(node);
    this.boardAt.push(board);
    this.trailAt.push(trail);
  }

  /** A first child stands below its parent; each later one starts a new column. */
  grow(parent, square, born) {
    const last = this.nodes.at(-1);
    const node = { parent, square, depth: parent ? parent.depth + 1 : 0, born, leaf: last.leaf + (last === parent ? 0 : 1), solvedAt: Infinity, strikes: [] };
    this.nodes.push(node);
    return node;
  }

  /** @param {number} time @returns {Square[]} */
  queensAt(time) {
    const path = [];
    for (let node = this.nodeAt[time]; node.square; node = node.parent) path.push(node.square);
    return this.boardAt[time] ?? path;
  }

  /** The squares that were ruled out on the way to the current node, each with the sentence of that step. @param {number} time @returns {[Square, string][]} */
  strikesAt(time) {
    const times = [];
    for (let node = this.nodeAt[time]; node; node = node.parent) times.push(node.strikes.slice(0, countUpTo(node.strikes, time)));
    const bySearch = times.flat().map((then) => this.steps[then - 1]).flatMap(({ squares, text }) => squares.map((square) => [square, text]));
    const bySolver = this.trail(time).map((link) => this.steps[link.time - 1]).filter(({ row, literals }) => row && literals[0] < 0);
    return [...bySearch, ...bySolver.map(({ row, col, text }) => [[row, col], text])];
  }

  /** @param {number} time @returns {Assigned[]} The oldest first. */
  trail(time) {
    const trail = [];
    for (let link = this.trailAt[time]; link; link = link.before) trail.push(link);
    return trail.reverse();
  }

  /** The events of this kind up to the time. @param {string} kind @param {number} time @returns {number[]} */
  timesOf(kind, time) {
    const times = this.times[kind] ?? [];
    return times.slice(0, countUpTo(times, time));
  }

  /** @param {number} literal */
  name(literal) {
    return this.glossary.names[Math.abs(literal) - 1]?.[literal > 0 ? 0 : 1] ?? `${literal > 0 ? "" : "not "}auxiliary ${Math.abs(literal)}`;
  }

  /** @param {number[]} literals */
  clause(literals) {
    return literals.map((literal) => this.name(literal)).join(" or ") || "the empty clause";
  }
}
