// Edits the board by taps, drags and keys, and by the controls below it.
/* global board, byId, element, exercise, moveFocus, puzzle, typingStroke */
/* exported boardTools */

function boardTools() {
  const [grid, form] = [byId("board"), byId("tools")];
  /** In the CNF tab, a tap only points at a square. */
  const isEditable = () => document.body.dataset.tab === "puzzle";
  const tool = () => (exercise.isStudentView ? "placed" : form.elements.tool.value);
  /** The label that is painted, if the tool is a brush. */
  const brush = () => isEditable() && tool() === "brush" && form.querySelector("[name=tool]:checked").region;
  /** @type {{x: number, y: number} | null} While regions are painted by dragging: where the pointer was last. */
  let stroke = null;

  /** A player's piece never replaces a part of the puzzle. @param {Square} square @param {string | null} list */
  function toggle(square, list) {
    const isPuzzlePart = ![undefined, "placed"].includes(puzzle.listOf(square));
    const isPlayersMove = list === "placed" || (list === null && exercise.isStudentView);
    if (isEditable() && (isPlayersMove ? !isPuzzlePart : !exercise.isStudentView)) puzzle.toggle(square, list);
  }

  /** Paints every square on the line from the last position of the pointer, so that a fast drag skips none. @param {PointerEvent} event */
  function dragTo({ clientX: x, clientY: y }) {
    const { left, top, width: side } = board.cells[0].getBoundingClientRect();
    const steps = Math.ceil(Math.hypot(x - stroke.x, y - stroke.y) / (side / 4)) + 1;
    const along = (from, to, start, step) => Math.floor((from + ((to - from) * step) / steps - start) / side) + 1;
    const squares = Array.from({ length: steps + 1 }, (_, step) => [along(stroke.y, y, top, step), along(stroke.x, x, left, step)]);
    Object.assign(stroke, { x, y });
    puzzle.paint(squares.filter((square) => board.cellAt(square)), brush(), stroke);
  }

  grid.addEventListener("pointerdown", (event) => {
    if (!event.target.square || !brush() || event.button !== 0) return;
    stroke = { x: event.clientX, y: event.clientY };
    dragTo(event);
  });
  document.addEventListener("pointermove", (event) => stroke && brush() && dragTo(event));
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (stroke = null));

  /** @param {Square} square */
  const use = (square) => (brush() ? puzzle.paint([square], brush()) : toggle(square, tool()));
  grid.addEventListener("click", ({ target }) => {
    if (!target.square) return;
    moveFocus(board.cells, target);
    use(target.square);
  });
  grid.addEventListener("keydown", (event) => {
    const [{ square }, key] = [event.target, event.key.toLowerCase()];
    if (!square || event.ctrlKey || event.altKey || event.metaKey) return;
    const step = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] }[key];
    const list = { q: "placed", p: "queens", b: "blocks", w: "walls", delete: null, backspace: null }[key];
    if (step) moveFocus(board.cells, board.cellAt([square[0] + step[0], square[1] + step[1]]) ?? event.target);
    else if (key === "enter" || key === " ") use(square);
    else if (list !== undefined) toggle(square, list);
    else return;
    event.preventDefault();
  });

  const clamped = (side) => Math.min(puzzle.MAX_SIDE, Math.max(1, side));
  const resize = (step) => puzzle.change({ n: clamped(puzzle.state.n + step), width: clamped(puzzle.state.width + step) });
  byId("smaller").addEventListener("click", () => resize(-1));
  byId("larger").addEventListener("click", () => resize(1));
  for (const field of [form.elements.n, form.elements.width]) {
    field.addEventListener("input", (event) => {
      if (!field.validity.valid) return;
      const sides = puzzle.about.has_regions ? ["n", "width"] : [field.name];
      puzzle.change(Object.fromEntries(sides.map((side) => [side, field.valueAsNumber])), typingStroke(event));
    });
    field.addEventListener("blur", () => (field.value = puzzle.state[field.name]));
  }
  const clearsOwnPieces = () => exercise.isStudentView || puzzle.squares("placed").length > 0;
  byId("clear").addEventListener("click", () => puzzle.change(clearsOwnPieces() ? { placed: [] } : { placed: [], queens: [], blocks: [], walls: [] }));
  for (const direction of ["undo", "redo"]) byId(direction).addEventListener("click", () => puzzle.step(direction));
  form.addEventListener("change", () => grid.classList.toggle("painting", Boolean(brush())));
  form.addEventListener("submit", (event) => event.preventDefault());

  function showBrushes() {
    const labels = puzzle.about.has_regions ? puzzle.palette() : [];
    const chosen = form.querySelector("[name=tool]:checked").region;
    const place = byId("brushes");
    const chip = (region, index) => element("label", { style: `--tint: ${board.tint(index)}` }, element("input", { type: "radio", name: "tool", value: "brush", checked: region === chosen, region }), region);
    if (`${labels}` !== place.labels) place.replaceChildren(element("span", { className: "soft" }, "Paint"), ...labels.map(chip));
    Object.assign(place, { labels: `${labels}`, hidden: labels.length === 0 });
    if (!form.elements.tool.value) form.elements.tool.value = "placed";
    grid.classList.toggle("painting", Boolean(brush()));
  }

  return function show() {
    const [{ n, width }, { piece, outline }] = [puzzle.state, puzzle.about];
    for (const field of [form.elements.n, form.elements.width]) {
      const isBeingTyped = field === document.activeElement && !field.validity.valid;
      if (!isBeingTyped) field.value = puzzle.state[field.name];
    }
    byId("smaller").ariaDisabled = Math.max(n, width) === 1;
    byId("larger").ariaDisabled = Math.min(n, width) === puzzle.MAX_SIDE;
    byId("undo").ariaDisabled = puzzle.history.earlier.length === 0;
    byId("redo").ariaDisabled = puzzle.history.later.length === 0;
    byId("clear").textContent = clearsOwnPieces() ? "Clear my pieces" : "Clear the board";
    for (const place of document.querySelectorAll("[data-mark]")) if (place.piece !== piece) Object.assign(place, { piece, innerHTML: board.picture([place.dataset.mark], outline) });
    for (const place of document.querySelectorAll(".piece")) place.textContent = piece;
    showBrushes();
  };
}
