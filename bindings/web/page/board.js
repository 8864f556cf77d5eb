// The board: a grid of squares that shows marks, regions and groups.
/* global MARKS, byId, element, escaped */
/* exported board */

/**
 * @typedef {[number, number]} Square A row and a column, from 1.
 * @typedef {Record<string, Square[]>} Marks The squares that have each mark. Later marks lie on top of earlier ones.
 * @typedef {{reasons?: [Square, string][], shares?: number[][] | null}} SquareNotes Why squares are ruled out, and the share of the solutions with a piece on each square.
 */

const board = {
  n: 0,
  width: 0,
  /** @type {string[]} For regions and groups. The core gives them. */
  tints: [],
  /** @type {HTMLElement[]} */
  cells: [],

  /** The marks of a trace, and those that only this page has. */
  marks: {
    ...MARKS,
    found: { says: "a queen of the solution", draw: (outline) => `<path d="${outline}" fill="#14713d" stroke="#fff" stroke-width="6" paint-order="stroke"/>` },
    other: { ...MARKS.left, says: "a queen of the next solution" },
    idle: { says: "not part of the reason", draw: () => '<rect width="100" height="100" fill="#fffaf0" opacity=".62"/>' },
    broken: { says: "in the group of a broken rule", draw: () => '<rect width="100" height="100" fill="#b3261e" opacity=".3"/>' },
    uncovered: { says: "not covered yet", draw: () => '<circle cx="50" cy="50" r="11" fill="#d9730d" stroke="#fff" stroke-width="4"/>' },
    wanted: { ...MARKS.solved, says: "a queen here makes the clause true" },
    unwanted: {
      says: "no queen here makes the clause true",
      draw: (outline) => `<rect width="100" height="100" fill="#fff"/>${MARKS.left.draw(outline)}${MARKS.struck.draw()}<rect x="4" y="4" width="92" height="92" fill="none" stroke="#b3261e" stroke-width="8"/>`,
    },
    context: { says: "the clause refers to this square", draw: () => '<rect width="100" height="100" fill="#0b62a4" opacity=".35"/>' },
  },

  /** @param {string[]} names @param {string} outline @param {string} [background] */
  picture(names, outline, background = "") {
    return `<svg viewBox="0 0 100 100" aria-hidden="true">${background}${names.map((name) => this.marks[name].draw(outline)).join("")}</svg>`;
  },

  /** @param {number} index */
  tint(index) {
    return this.tints[index % this.tints.length];
  },

  /** The cell of a square, unless the square is off the board. @param {Square} square */
  cellAt([row, col]) {
    return col >= 1 && col <= this.width ? this.cells[(row - 1) * this.width + col - 1] : undefined;
  },

  /** Rows and columns are numbered above and on the left, and named as in chess below and on the right. @param {number} n @param {number} width */
  resize(n, width) {
    const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
    const cell = (row, col) => element("div", { role: "gridcell", className: (row + col) % 2 ? "dark" : "", tabIndex: row + col === 2 ? 0 : -1, square: [row, col] });
    const rows = upTo(n).map((row) => upTo(width).map((col) => cell(row, col)));
    const label = (text) => element("span", { ariaHidden: "true" }, `${text}`);
    const chess = (text) => Object.assign(label(width <= 26 ? text : ""), { className: "chess" });
    const edge = (labels) => element("div", {}, label(""), ...labels, label(""));
    Object.assign(this, { n, width, cells: rows.flat() });
    byId("board").style = `--rows: ${n}; --columns: ${width}; --side: ${Math.max(n, width)}`;
    byId("board").replaceChildren(
      edge(upTo(width).map(label)),
      ...rows.map((cells, index) => element("div", { role: "row" }, label(index + 1), ...cells, chess(n - index))),
      edge(upTo(width).map((col) => chess(String.fromCharCode(96 + col)))),
    );
  },

  /** The shading of a square, with its percentage if there is room. @param {number} share @param {number} highest */
  shading(share, highest) {
    const percent = share < 0.005 ? "<1" : share < 1 && share > 0.995 ? ">99" : `${Math.round(100 * share)}`;
    const opacity = 0.1 + (0.8 * share) / highest;
    const label = Math.max(this.n, this.width) > 16 ? "" : `<text x="50" y="61" font-size="32" text-anchor="middle" fill="${opacity > 0.6 ? "#fff" : "#1c2127"}">${escaped(percent)}%</text>`;
    return { words: `${percent}% of the solutions have a piece here.`, picture: `<rect width="100" height="100" fill="#084594" opacity="${opacity.toFixed(2)}"/>${label}` };
  },

  /** @param {{n: number, width: number}} size @param {About} about @param {Marks} marks @param {SquareNotes} notes */
  show({ n, width }, { piece, outline }, marks, { reasons = [], shares = null }) {
    if (n !== this.n || width !== this.width) this.resize(n, width);
    const names = new Map(this.cells.map((cell) => [cell, new Set()]));
    for (const [name, squares] of Object.entries(marks)) squares.forEach((square) => names.get(this.cellAt(square))?.add(name));
    const reasonAt = new Map(reasons.map(([square, reason]) => [this.cellAt(square), reason]));
    const hasPiece = (cell) => ["queen", "given", "found"].some((name) => names.get(cell).has(name));
    const shareAt = (cell) => (hasPiece(cell) ? 0 : (shares?.[cell.square[0] - 1]?.[cell.square[1] - 1] ?? 0));
    const highest = Math.max(...this.cells.map(shareAt));
    for (const [cell, own] of names) {
      const shading = shareAt(cell) > 0 ? this.shading(shareAt(cell), highest) : null;
      const picture = this.picture([...own], outline, shading?.picture);
      cell.title = shading?.words ?? reasonAt.get(cell) ?? "";
      cell.ariaLabel = [`Row ${cell.square[0]}, column ${cell.square[1]}`, ...[...own].map((name) => this.marks[name].says.replace("queen", piece))].join(": ");
      Object.assign(cell.dataset, { marks: [...own].join(" "), share: shareAt(cell) || "" });
      if (cell.picture !== picture) Object.assign(cell, { picture, innerHTML: picture });
    }
  },

  /** @param {string[][]} grid Empty if there are no regions. @param {string[]} palette */
  showRegions(grid, palette) {
    const SIDES = { top: [-1, 0], right: [0, 1], bottom: [1, 0], left: [0, -1] };
    for (const cell of this.cells) {
      const at = ([down, right]) => grid[cell.square[0] - 1 + down]?.[cell.square[1] - 1 + right] ?? "";
      const label = at([0, 0]);
      Object.assign(cell.dataset, { region: label, borders: Object.keys(SIDES).filter((side) => at(SIDES[side]) !== label).join(" ") });
      cell.style.background = label ? this.tint(palette.indexOf(label)) : "";
      if (label) cell.ariaLabel += `: region ${label}`;
    }
  },

  /** @param {[number, number[]][]} groups Each with its number. They have no square in common. */
  showGroups(groups) {
    for (const cell of this.cells) delete cell.dataset.group;
    groups.forEach(([number, members], index) => {
      for (const cell of members.map((member) => this.cells[member])) {
        cell.dataset.group = number;
        cell.style.setProperty("--group", this.tint(index));
      }
    });
  },
};
