// The puzzle that all panels share, and its form in the address.
/* global board, counted */
/* exported puzzle */

const puzzle = {
  LARGEST_N: 32,
  n: 8,
  /** @type {Square[]} Nauck's puzzle. */
  queens: [[4, 4], [5, 2]],
  /** @type {Square[]} */
  blocks: [],

  /** As the core takes it. */
  request() {
    return { n: `${this.n}`, queens: this.queens.map(String), blocks: this.blocks.map(String) };
  },

  address() {
    const lists = ["queens", "blocks"].filter((kind) => this[kind].length > 0);
    return [`n=${this.n}`, ...lists.map((kind) => `${kind}=${this[kind].join("+")}`)].join("&");
  },

  /** What an address says, as typed, for the core to read. @param {URLSearchParams} address */
  requestIn(address) {
    const squares = (kind) => address.getAll(kind).flatMap((list) => list.split(/[\s;]+/)).filter(Boolean);
    return { n: address.get("n") ?? "8", queens: squares("queens"), blocks: squares("blocks") };
  },

  words() {
    const parts = [[this.queens, "queen"], [this.blocks, "block"]].filter(([squares]) => squares.length > 0);
    return [`n = ${this.n}`, ...parts.map(([squares, noun]) => counted(squares.length, noun))].join(", ");
  },

  /** @param {Square} square @param {string | null} kind */
  toggle(square, kind) {
    const isOther = (other) => `${other}` !== `${square}`;
    const wasThere = kind && !this[kind].every(isOther);
    [this.queens, this.blocks] = [this.queens.filter(isOther), this.blocks.filter(isOther)];
    if (kind && !wasThere) this[kind] = [...this[kind], square].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  },

  /** @param {number} n */
  resize(n) {
    this.n = Math.min(this.LARGEST_N, Math.max(1, n));
    for (const kind of ["queens", "blocks"]) this[kind] = this[kind].filter((square) => Math.max(...square) <= this.n);
  },

  /** @param {Record<string, Square[]>} [below] @param {Record<string, Square[]>} [above] */
  draw(below = {}, above = {}) {
    board.show(this.n, { ...below, block: this.blocks, given: this.queens, ...above });
  },
};
