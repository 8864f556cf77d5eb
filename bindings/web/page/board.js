// The board: a grid of squares that takes taps and keys, and shows marks.
/* global MARKS, byId, element, moveFocus */
/* exported board */

/** @typedef {[number, number]} Square A row and a column, from 1. */

const board = {
  n: 0,
  /** The outline of a queen, which the core gives. */
  crown: "",
  /** @type {HTMLElement[]} */
  cells: [],

  /** The player's marks, and those that only this page has. */
  marks: {
    ...MARKS,
    found: { says: "a queen of the solution", draw: (crown) => `<path d="${crown}" fill="#14713d"/>` },
    idle: { says: "not part of the reason", draw: () => '<rect width="100" height="100" fill="#fffaf0" opacity=".62"/>' },
    wanted: { ...MARKS.solved, says: "a queen here makes the clause true" },
    unwanted: {
      says: "no queen here makes the clause true",
      draw: (crown) => `<rect width="100" height="100" fill="#fff"/>${MARKS.left.draw(crown)}${MARKS.struck.draw()}<rect x="4" y="4" width="92" height="92" fill="none" stroke="#b3261e" stroke-width="8"/>`,
    },
    context: { says: "the clause speaks of it", draw: () => '<rect width="100" height="100" fill="#0b62a4" opacity=".35"/>' },
  },

  /** @param {string[]} names */
  picture(names) {
    return `<svg viewBox="0 0 100 100" aria-hidden="true">${names.map((name) => this.marks[name].draw(this.crown)).join("")}</svg>`;
  },

  /** @param {number} n */
  resize(n) {
    const numbers = Array.from({ length: n }, (_, index) => index + 1);
    const cell = (row, col) => element("div", { role: "gridcell", className: (row + col) % 2 ? "dark" : "", tabIndex: row + col === 2 ? 0 : -1, square: [row, col] });
    const rows = numbers.map((row) => numbers.map((col) => cell(row, col)));
    const label = (number) => element("span", { ariaHidden: "true" }, `${number}`);
    Object.assign(this, { n, cells: rows.flat() });
    byId("board").style.setProperty("--n", n);
    byId("board").replaceChildren(element("div", {}, label(""), ...numbers.map(label)), ...rows.map((cells, index) => element("div", { role: "row" }, label(index + 1), ...cells)));
  },

  /** Later marks lie on earlier ones. @param {number} n @param {Record<string, Square[]>} marks */
  show(n, marks) {
    if (n !== this.n) this.resize(n);
    const names = this.cells.map(() => []);
    for (const [name, squares] of Object.entries(marks)) squares.forEach(([row, col]) => names[(row - 1) * n + col - 1].push(name));
    this.cells.forEach((cell, index) => {
      if (cell.dataset.marks === names[index].join(" ")) return;
      cell.dataset.marks = names[index].join(" ");
      cell.innerHTML = this.picture(names[index]);
      cell.ariaLabel = [`Row ${cell.square[0]}, column ${cell.square[1]}`, ...names[index].map((name) => this.marks[name].says)].join(": ");
    });
  },

  /** `toggle` gets a square, and "queens", "blocks", or null to clear it. @param {(square: Square, kind: string | null) => void} toggle */
  listen(toggle) {
    const tool = () => document.querySelector("[name=tool]:checked").value;
    byId("board").addEventListener("click", ({ target }) => {
      if (!target.square) return;
      moveFocus(this.cells, target);
      toggle(target.square, tool());
    });
    byId("board").addEventListener("keydown", (event) => {
      if (!event.target.square || event.ctrlKey || event.altKey || event.metaKey) return;
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
      const kind = { enter: tool(), " ": tool(), q: "queens", b: "blocks", delete: null, backspace: null }[event.key.toLowerCase()];
      if (step) {
        const [row, col] = event.target.square.map((number, axis) => Math.min(this.n, Math.max(1, number + step[axis])));
        moveFocus(this.cells, this.cells[(row - 1) * this.n + col - 1]);
      } else if (kind !== undefined) {
        toggle(event.target.square, kind);
      } else {
        return;
      }
      event.preventDefault();
    });
  },
};
