// The puzzle that all panels share, its earlier states, and what the core says of it.
/* global board, counted */
/* exported puzzle */

/**
 * What lies beyond a board that has shrunk stays in the state, for when it grows again.
 * @typedef {{n: number, queens: Square[], blocks: Square[], rules: string, toml: string | null, stars: number, pieces: number | null, regions: string[][] | null}} State
 * @typedef {{name: string, piece: string, outline: string, objective: string | null, has_regions: boolean, has_stars: boolean, needs_cardinality: boolean, engines: string[]}} About
 * @typedef {{problem: object, about: About, scene: object, hasObjective: boolean, command: string, optimum?: number}} Posed
 */

const puzzle = {
  LARGEST_N: 32,
  /** The file name of the rules in `toml`, which `rules` has while those are in force. */
  OWN: "mine.toml",
  /** @type {State} Nauck's puzzle. */
  FIRST: { n: 8, queens: [[4, 4], [5, 2]], blocks: [], rules: "queens", toml: null, stars: 1, pieces: null, regions: null },
  /** @type {State} Replaced at each change, and never altered. */
  state: null,
  /** @type {About} Of the last rules that could be read. */
  about: null,
  /** @type {State[]} */
  earlier: [],
  /** @type {WeakMap<State, Posed>} */
  posed: new WeakMap(),
  /** Hears of a new state, and of a new `about`. */
  onchange() {},

  /** Changes with one `stroke`, such as a drag or a spell of typing, are undone together. @param {Partial<State>} changes @param {object} [stroke] */
  change(changes, stroke) {
    const state = { ...this.state, ...changes };
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    if (this.state && (!stroke || stroke !== this.stroke)) this.earlier.push(this.state);
    Object.assign(this, { state, stroke }).onchange();
  },

  undo() {
    if (this.earlier.length > 0) Object.assign(this, { state: { ...this.earlier.pop() }, stroke: undefined }).onchange();
  },

  /** Those on the board. @param {"queens" | "blocks"} kind */
  squares(kind) {
    return this.state[kind].filter((square) => Math.max(...square) <= this.state.n);
  },

  /** @param {Square} square @param {string | null} kind */
  toggle(square, kind) {
    const isOther = (other) => `${other}` !== `${square}`;
    const lists = { queens: this.state.queens.filter(isOther), blocks: this.state.blocks.filter(isOther) };
    if (kind && this.state[kind].every(isOther)) lists[kind] = [...lists[kind], square].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    this.change(lists);
  },

  /** The letters that are not among these labels. @param {string[]} labels */
  spareLabels(labels) {
    return [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"].filter((letter) => !labels.some((label) => label.toUpperCase() === letter));
  },

  /** The label of each square. A row that nobody has painted is a region, and a painted one goes on to the edge. */
  grid(n = this.state.n) {
    const painted = this.state.regions ?? [];
    const spare = this.spareLabels([...new Set(painted.flat())]);
    const rows = Array.from({ length: n }, (_, row) => painted[row] ?? [spare[row - painted.length] ?? `row ${row + 1}`]);
    return rows.map((labels) => Array.from({ length: n }, (_, col) => labels[col] ?? labels.at(-1)));
  },

  /** The labels on the board, and as many more as it lacks, in the order of their tints. */
  palette() {
    const used = [...new Set(this.grid().flat())];
    return [...used, ...this.spareLabels(used).slice(0, Math.max(0, this.state.n - used.length))].sort();
  },

  /** @param {Square} square @param {string} label @param {object} [stroke] */
  paint([row, col], label, stroke) {
    const regions = this.grid(Math.max(this.state.n, this.state.regions?.length ?? 0));
    regions[row - 1][col - 1] = label;
    this.change({ regions }, stroke);
  },

  /** The problem as the core takes it, with its rules and groups. @param {Ask} ask @returns {Promise<Posed>} */
  async pose(ask) {
    const { state } = this;
    if (this.posed.has(state)) return this.posed.get(state);
    const source = state.rules === this.OWN ? { file: { text: { name: this.OWN, text: state.toml } } } : state.rules === "queens" ? {} : { name: state.rules };
    const rules = { ...source, stars: state.stars === 1 ? null : state.stars, pieces: state.pieces };
    const problem = { n: `${state.n}`, queens: this.squares("queens").map(String), blocks: this.squares("blocks").map(String), rules, regions: this.grid() };
    const about = (await ask({ task: "rules", rules }, "Reading the rules")).fields;
    if (!about.has_stars) rules.stars = null;
    if (!about.has_regions) problem.regions = null;
    if (state === this.state) Object.assign(this, { about }).onchange();
    const { fields: scene, command } = await ask({ task: "scene", problems: [problem] }, "Making the groups");
    return this.posed.set(state, { problem, about, scene, command, hasObjective: about.objective !== null && state.pieces === null }).get(state);
  },

  /** A CNF cannot state an objective, so it asks for the best number of pieces. @param {Ask} ask @param {Posed} posed */
  async withoutObjective(ask, posed) {
    const { problem, hasObjective } = posed;
    if (!hasObjective) return problem;
    posed.optimum ??= (await ask({ task: "solve", problems: [problem], most: 1 }, "Finding the optimum")).fields[0]?.length;
    if (posed.optimum === undefined) throw { kind: "input", message: "No placement meets these rules, so there is no optimum for a CNF to ask for. Set the pieces." };
    return { ...problem, rules: { ...problem.rules, pieces: posed.optimum } };
  },

  /** The core gives a column for each row where it can. @param {number[] | Square[]} solution @returns {Square[]} */
  squaresOf(solution) {
    return solution.map((entry, index) => (Array.isArray(entry) ? entry : [index + 1, entry]));
  },

  words() {
    const { n, rules } = this.state;
    const parts = [["queens", this.about.piece], ["blocks", "block"]].map(([kind, noun]) => [this.squares(kind).length, noun]).filter(([count]) => count > 0);
    return [...(rules === "queens" ? [] : [rules]), `n = ${n}`, ...parts.map((part) => counted(...part))].join(", ");
  },

  /** @param {Record<string, Square[]>} [below] @param {Record<string, Square[]>} [above] */
  draw(below = {}, above = {}) {
    board.show(this.state.n, this.about, { ...below, block: this.squares("blocks"), given: this.squares("queens"), ...above });
    board.showRegions(this.about.has_regions ? this.grid() : [], this.palette());
  },
};
