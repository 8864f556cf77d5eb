// The board: a grid of squares that shows marks, regions and groups.
/* global MARKS, byId, element */
/* exported board */

/** @typedef {[number, number]} Square A row and a column, from 1. */

const board = {
  n: 0,
  /** @type {string[]} For regions and groups. The core gives them. */
  tints: [],
  /** @type {HTMLElement[]} */
  cells: [],

  /** The player's marks, and those that only this page has. */
  marks: {
    ...MARKS,
    found: { says: "a queen of the solution", draw: (outline) => `<path d="${outline}" fill="#14713d" stroke="#fff" stroke-width="6" paint-order="stroke"/>` },
    other: { ...MARKS.left, says: "a queen of the next solution" },
    idle: { says: "not part of the reason", draw: () => '<rect width="100" height="100" fill="#fffaf0" opacity=".62"/>' },
    broken: { says: "in the group of a broken rule", draw: () => '<rect width="100" height="100" fill="#b3261e" opacity=".3"/>' },
    wanted: { ...MARKS.solved, says: "a queen here makes the clause true" },
    unwanted: {
      says: "no queen here makes the clause true",
      draw: (outline) => `<rect width="100" height="100" fill="#fff"/>${MARKS.left.draw(outline)}${MARKS.struck.draw()}<rect x="4" y="4" width="92" height="92" fill="none" stroke="#b3261e" stroke-width="8"/>`,
    },
    context: { says: "the clause speaks of it", draw: () => '<rect width="100" height="100" fill="#0b62a4" opacity=".35"/>' },
  },

  /** @param {string[]} names @param {string} outline */
  picture(names, outline) {
    return `<svg viewBox="0 0 100 100" aria-hidden="true">${names.map((name) => this.marks[name].draw(outline)).join("")}</svg>`;
  },

  /** @param {number} index */
  tint(index) {
    return this.tints[index % this.tints.length];
  },

  /** Rows and columns are numbered above and on the left, and named as in chess below and on the right. @param {number} n */
  resize(n) {
    const numbers = Array.from({ length: n }, (_, index) => index + 1);
    const cell = (row, col) => element("div", { role: "gridcell", className: (row + col) % 2 ? "dark" : "", tabIndex: row + col === 2 ? 0 : -1, square: [row, col] });
    const rows = numbers.map((row) => numbers.map((col) => cell(row, col)));
    const label = (text) => element("span", { ariaHidden: "true" }, `${text}`);
    const chess = (text) => Object.assign(label(n <= 26 ? text : ""), { className: "chess" });
    const edge = (labels) => element("div", {}, label(""), ...labels, label(""));
    Object.assign(this, { n, cells: rows.flat() });
    byId("board").style.setProperty("--n", n);
    byId("board").replaceChildren(
      edge(numbers.map(label)),
      ...rows.map((cells, index) => element("div", { role: "row" }, label(index + 1), ...cells, chess(n - index))),
      edge(numbers.map((col) => chess(String.fromCharCode(96 + col)))),
    );
  },

  /** Later marks lie on earlier ones. @param {number} n @param {About} about @param {Record<string, Square[]>} marks */
  show(n, { piece, outline }, marks) {
    if (n !== this.n) this.resize(n);
    const names = this.cells.map(() => new Set());
    for (const [name, squares] of Object.entries(marks)) squares.forEach(([row, col]) => names[(row - 1) * n + col - 1].add(name));
    this.cells.forEach((cell, index) => {
      const own = [...names[index]];
      if (cell.dataset.marks === own.join(" ") && cell.piece === piece) return;
      [cell.dataset.marks, cell.piece, cell.innerHTML] = [own.join(" "), piece, this.picture(own, outline)];
      cell.ariaLabel = [`Row ${cell.square[0]}, column ${cell.square[1]}`, ...own.map((name) => this.marks[name].says.replace("queen", piece))].join(": ");
    });
  },

  /** @param {string[][]} grid Empty if there are no regions. @param {string[]} palette */
  showRegions(grid, palette) {
    const SIDES = { top: [-1, 0], right: [0, 1], bottom: [1, 0], left: [0, -1] };
    for (const cell of this.cells) {
      const at = ([down, right]) => grid[cell.square[0] - 1 + down]?.[cell.square[1] - 1 + right] ?? "";
      const label = at([0, 0]);
      Object.assign(cell.dataset, { region: label, borders: Object.keys(SIDES).filter((side) => at(SIDES[side]) !== label).join(" ") });
      [cell.title, cell.style.background] = label ? [`region ${label}`, this.tint(palette.indexOf(label))] : ["", ""];
    }
  },

  /** @param {[number, number[]][]} groups Each with its number. They have no square in common. */
  showGroups(groups) {
    for (const cell of this.cells) delete cell.dataset.group;
    groups.forEach(([number, members], index) => {
      for (const member of members) {
        this.cells[member].dataset.group = number;
        this.cells[member].style.setProperty("--group", this.tint(index));
      }
    });
  },
};
