// What edits the board: taps, drags and keys, and the buttons below it.
/* global board, byId, element, moveFocus, puzzle */
/* exported boardTools */

function boardTools() {
  const [grid, form] = [byId("board"), byId("tools")];
  const tool = () => form.elements.tool.value;
  /** The label that is painted, if the tool is a brush. */
  const brush = () => form.querySelector("[name=tool]:checked").region;
  let stroke = null;

  /** @param {Square} square */
  const use = (square) => (brush() ? puzzle.paint(square, brush(), stroke) : puzzle.toggle(square, tool()));

  grid.addEventListener("pointerdown", ({ target }) => {
    stroke = {};
    if (target.square && brush()) use(target.square);
  });
  grid.addEventListener("pointermove", ({ buttons, clientX, clientY }) => {
    // A finger's events stay with the square that it first touched.
    const square = buttons === 1 && brush() && document.elementFromPoint(clientX, clientY)?.square;
    if (square) use(square);
  });
  grid.addEventListener("click", ({ target }) => {
    if (!target.square) return;
    moveFocus(board.cells, target);
    use(target.square);
  });
  grid.addEventListener("keydown", (event) => {
    const [{ square }, key] = [event.target, event.key.toLowerCase()];
    if (!square || event.ctrlKey || event.altKey || event.metaKey) return;
    const step = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] }[key];
    const kind = { q: "queens", b: "blocks", delete: null, backspace: null }[key];
    stroke = null;
    if (step) {
      const [row, col] = square.map((number, axis) => Math.min(board.n, Math.max(1, number + step[axis])));
      moveFocus(board.cells, board.cells[(row - 1) * board.n + col - 1]);
    } else if (key === "enter" || key === " ") {
      use(square);
    } else if (kind !== undefined) {
      puzzle.toggle(square, kind);
    } else {
      return;
    }
    event.preventDefault();
  });

  const resize = (step) => puzzle.change({ n: Math.min(puzzle.LARGEST_N, Math.max(1, puzzle.state.n + step)) });
  byId("smaller").addEventListener("click", () => resize(-1));
  byId("larger").addEventListener("click", () => resize(1));
  byId("clear").addEventListener("click", () => puzzle.change({ queens: [], blocks: [] }));
  byId("undo").addEventListener("click", () => puzzle.undo());
  form.addEventListener("change", () => grid.classList.toggle("painting", Boolean(brush())));

  function showBrushes() {
    const [labels, chosen, place] = [puzzle.about.has_regions ? puzzle.palette() : [], brush(), byId("brushes")];
    const chip = (region, index) => element("label", { style: `--tint: ${board.tint(index)}` }, element("input", { type: "radio", name: "tool", value: "brush", checked: region === chosen, region }), region);
    if (`${labels}` !== place.labels) place.replaceChildren(element("span", { className: "soft" }, "Paint"), ...labels.map(chip));
    Object.assign(place, { labels: `${labels}`, hidden: labels.length === 0 });
    if (!tool()) form.elements.tool.value = "queens";
    grid.classList.toggle("painting", Boolean(brush()));
  }

  return function show() {
    const [{ n }, { piece, outline }] = [puzzle.state, puzzle.about];
    byId("size").textContent = `n = ${n}`;
    [byId("smaller").ariaDisabled, byId("larger").ariaDisabled, byId("undo").ariaDisabled] = [n === 1, n === puzzle.LARGEST_N, puzzle.earlier.length === 0];
    for (const place of document.querySelectorAll("[data-mark]")) if (place.piece !== piece) Object.assign(place, { piece, innerHTML: board.picture([place.dataset.mark], outline) });
    for (const place of document.querySelectorAll(".piece")) place.textContent = piece;
    showBrushes();
  };
}
