// The document that all tabs share: the puzzle, the rules and the player's pieces.
/* global board, counted */
/* exported puzzle */

/**
 * When the board shrinks, the squares outside it stay in the state, so that they come back when it grows again.
 * @typedef {object} State
 * @property {number} n The number of rows.
 * @property {number} width
 * @property {Square[]} queens The pre-placed pieces.
 * @property {Square[]} placed The player's pieces. They are not part of a link.
 * @property {Square[]} blocks
 * @property {Square[]} walls
 * @property {string[][] | null} regions
 * @property {string} rules The name of built-in rules, or a key of `own`.
 * @property {Record<string, string>} own The text of each set of rules that the user has typed.
 * @property {number} stars
 * @property {string} pieces A number or a range, as for `--pieces`. It is empty if the rules decide.
 * @property {Record<string, Pick<State, "queens" | "placed" | "pieces">>} setAside What belongs to rules that are not chosen now.
 * @property {string} title
 * @property {string} instructions
 *
 * @typedef {{name: string, piece: string, outline: string, objective: string | null, has_regions: boolean, has_stars: boolean, needs_cardinality: boolean, engines: string[]}} About
 * @typedef {{problem: object, about: About, hasObjective: boolean, scene?: object, command?: string, optimum?: number | null}} Posed
 */

const puzzle = {
  MAX_SIDE: 32,
  /** The name under which the user's own rules are saved. */
  RULES_FILE: "mine.toml",
  /** A square can be in only one of these lists. */
  LISTS: ["placed", "queens", "blocks", "walls"],
  /** @type {State} The page starts with Nauck's puzzle. */
  FIRST: { n: 8, width: 8, queens: [[4, 4], [5, 2]], placed: [], blocks: [], walls: [], regions: null, rules: "queens", own: {}, stars: 1, pieces: "", setAside: {}, title: "", instructions: "" },
  /** @type {EditHistory<State>} */
  history: null,
  /** @type {About} It describes the last rules that could be read. */
  about: null,
  /** @type {[string, Posed] | null} The last problem that was posed, with its key. */
  posed: null,
  /** Called when the state or `about` has changed. */
  onchange() {},

  /** @returns {State} */
  get state() {
    return this.history.state;
  },

  /** @param {Partial<State>} changes @param {object} [stroke] */
  change(changes, stroke) {
    if (this.history.change(changes, stroke)) this.onchange();
  },

  /** @param {"undo" | "redo"} direction */
  step(direction) {
    this.history[direction]();
    this.onchange();
  },

  /** The squares of one list that are on the board. @param {string} list */
  squares(list, state = this.state) {
    return state[list].filter(([row, col]) => row <= state.n && col <= state.width);
  },

  /** The name of the list that has the square, if any. @param {Square} square */
  listOf(square) {
    return this.LISTS.find((list) => this.state[list].some((other) => `${other}` === `${square}`));
  },

  /** Moves the square into the list, or clears the square if it is there already. @param {Square} square @param {string | null} list */
  toggle(square, list) {
    const lists = Object.fromEntries(this.LISTS.map((name) => [name, this.state[name].filter((other) => `${other}` !== `${square}`)]));
    if (list && list !== this.listOf(square)) lists[list] = [...lists[list], square].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    this.change(lists);
  },

  /** Pieces belong to the rules that they were placed under, so they are set aside until those are chosen again. @param {string} rules */
  chooseRules(rules) {
    const { queens, placed, pieces, blocks, walls, n, width } = this.state;
    const { [rules]: back, ...setAside } = { ...this.state.setAside, [this.state.rules]: { queens, placed, pieces } };
    const closed = new Set([...blocks, ...walls].map(String));
    const free = (squares = []) => squares.filter((square) => !closed.has(`${square}`));
    this.change({ rules, setAside, queens: free(back?.queens), placed: free(back?.placed), pieces: back?.pieces ?? "", width: rules === "regions" ? n : width });
  },

  /** The changes that add this text as a new set of the user's own rules, and choose it. @param {string} text */
  withNewRules(text) {
    const { own } = this.state;
    const count = Object.keys(own).length;
    const rules = count === 0 ? "my rules" : `my rules ${count + 1}`;
    return { rules, own: { ...own, [rules]: text } };
  },

  /** The letters and digits that are not among these labels. @param {string[]} labels */
  spareLabels(labels) {
    return [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"].filter((letter) => !labels.some((label) => label.toUpperCase() === letter));
  },

  /** The region of each square. A row that was never painted is a region of its own, and a short row repeats its last label. */
  grid({ regions, n } = this.state) {
    const painted = regions ?? [];
    const spare = this.spareLabels([...new Set(painted.flat())]);
    const rows = Array.from({ length: n }, (_, row) => painted[row] ?? [spare[row - painted.length] ?? `row${row + 1}`]);
    return rows.map((labels) => Array.from({ length: n }, (_, col) => labels[col] ?? labels.at(-1)));
  },

  /** The labels on the board, and as many more as the board still needs, in the order of their colours. */
  palette() {
    const used = [...new Set(this.grid().flat())];
    return [...used, ...this.spareLabels(used).slice(0, Math.max(0, this.state.n - used.length))].sort();
  },

  /** @param {Square[]} squares @param {string} label @param {object} [stroke] */
  paint(squares, label, stroke) {
    const regions = this.grid({ ...this.state, n: Math.max(this.state.n, this.state.width, this.state.regions?.length ?? 0) });
    for (const [row, col] of squares) regions[row - 1][col - 1] = label;
    this.change({ regions }, stroke);
  },

  /** "8" or "4x6". */
  size({ n, width } = this.state) {
    return n === width ? `${n}` : `${n}x${width}`;
  },

  /** The problem as the core reads it, without the player's pieces. */
  problem() {
    const { rules, own, stars, pieces } = this.state;
    const source = Object.hasOwn(own, rules) ? { file: { text: { name: this.RULES_FILE, text: own[rules] } } } : rules === "queens" ? {} : { name: rules };
    const [queens, blocks, walls] = ["queens", "blocks", "walls"].map((list) => this.squares(list).map(String));
    return { n: this.size(), queens, blocks, walls, regions: this.grid(), rules: { ...source, stars: stars === 1 ? null : stars, pieces: pieces.trim() || null } };
  },

  /** A text that changes whenever the problem does. */
  key() {
    return JSON.stringify(this.problem());
  },

  /** Reads the rules, and returns the problem without the settings that they do not use. @param {Ask} ask @returns {Promise<Posed>} */
  async pose(ask) {
    const key = this.key();
    if (this.posed?.[0] === key) return this.posed[1];
    const problem = this.problem();
    const about = (await ask({ task: "rules", rules: problem.rules }, "Reading the rules")).fields;
    if (key === this.key()) Object.assign(this, { about }).onchange();
    if (about.has_regions && problem.n.includes("x")) throw { kind: "input", message: "Regions need a square board. Give it as many columns as rows." };
    if (!about.has_stars) problem.rules.stars = null;
    if (!about.has_regions) problem.regions = null;
    if (this.posed?.[0] !== key) this.posed = [key, { problem, about, hasObjective: about.objective !== null && problem.rules.pieces === null }];
    return this.posed[1];
  },

  /** As `pose`, and it adds the groups of the rules, and the models and engines that support the problem. @param {Ask} ask */
  async poseWithScene(ask) {
    const posed = await this.pose(ask);
    posed.scene ??= (await ask({ task: "scene", problems: [posed.problem] }, "Making the groups")).fields;
    return posed;
  },

  /** The best number of pieces under an objective, or null if there is no solution. @param {Ask} ask @param {Posed} posed */
  async optimum(ask, posed) {
    posed.optimum ??= (await ask({ task: "solve", problems: [posed.problem], most: 1 }, "Finding the best number of pieces")).fields[0]?.length ?? null;
    return posed.optimum;
  },

  /** @param {object} problem @param {number | string} pieces */
  withPieces(problem, pieces) {
    return { ...problem, rules: { ...problem.rules, pieces } };
  },

  /** A CNF cannot state an objective, so this asks for the best number of pieces instead. @param {Ask} ask @param {Posed} posed */
  async withoutObjective(ask, posed) {
    if (!posed.hasObjective) return posed.problem;
    const optimum = await this.optimum(ask, posed);
    if (optimum === null) throw { kind: "input", message: "No placement satisfies these rules, so there is no best number of pieces for a CNF to ask for. Set the number of pieces in the Puzzle tab." };
    return this.withPieces(posed.problem, optimum);
  },

  /** The core gives a solution as a column for each row where it can. @param {number[] | Square[]} solution @returns {Square[]} */
  squaresOf(solution) {
    return solution.map((entry, index) => (Array.isArray(entry) ? entry : [index + 1, entry]));
  },

  /** A short description of the problem. */
  words() {
    const { n, width, rules } = this.state;
    const nouns = { queens: `pre-placed ${this.about.piece}`, blocks: "blocked square", walls: "wall" };
    const parts = Object.entries(nouns).filter(([list]) => this.squares(list).length > 0).map(([list, noun]) => counted(this.squares(list).length, noun));
    return [rules, `${n} × ${width}`, ...parts].join(", ");
  },

  /** Draws the puzzle between two sets of marks. @param {Marks} [below] @param {Marks} [above] @param {SquareNotes} [notes] */
  draw(below = {}, above = {}, notes = {}) {
    const own = { block: this.squares("blocks"), wall: this.squares("walls"), given: this.squares("queens") };
    board.show(this.state, this.about, { ...below, ...own, ...above }, notes);
    board.showRegions(this.about.has_regions ? this.grid() : [], this.palette());
  },
};
