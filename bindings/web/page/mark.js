// The verdict of `check`, `decode` or `verify` on a student's own text or file.
/* global Inbox, Runner, byId, element, puzzle, remembered */
/* exported markPanel */

function markPanel() {
  const [form, runner] = [document.querySelector("#check form"), new Runner(document.querySelector("#check .runner"))];
  const { task, board, symmetry, all } = form.elements;
  const boxes = Object.fromEntries(["check", "decode", "verify", "solved"].map((kind) => [kind, new Inbox(byId(`for-${kind}`), outdate, mark)]));
  const settings = () => [...form.querySelectorAll("fieldset input")];

  function adjust() {
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== task.value;
    byId("any-board").hidden = puzzle.about.has_regions;
    if (puzzle.about.has_regions) board.value = "puzzle";
    byId("any-rules").textContent = puzzle.state.rules === "queens" ? "" : `under ${puzzle.state.rules}`;
  }

  /** A verdict is of one text and one problem, and goes when either changes. */
  function outdate() {
    runner.clear();
    adjust();
    remembered("check", settings().map((field) => (field.type === "number" ? field.value : field.checked)));
  }

  /** @param {Ask} ask */
  async function request(ask) {
    const [kind, isPuzzle, size] = [task.value, board.value === "puzzle", form.elements[`size-${task.value}`].value || undefined];
    const [input, formula] = await Promise.all([boxes[kind].input(), kind === "decode" ? boxes.solved.input() : undefined]);
    if (!input) throw { kind: "input", message: "There is nothing to check yet. Paste your work, or open a file." };
    const posed = await puzzle.pose(ask);
    const { rules } = posed.problem;
    if (kind === "verify") {
      const problem = isPuzzle ? posed.problem : { n: size ?? `${(await ask({ task: "fit", input, rules }, "Finding the size")).fields}`, rules };
      return { task: kind, input, problems: [problem], all: all.checked };
    }
    if (kind === "decode") return { task: kind, input, formula, ...(isPuzzle ? { problems: [posed.problem] } : { size, rules }) };
    return { task: kind, formula: input, up_to_symmetry: symmetry.checked, ...(isPuzzle ? { problems: [await puzzle.withoutObjective(ask, posed)] } : { size, rules }) };
  }

  function mark() {
    runner.reveal();
    runner.run(async (ask) => {
      const { html, warnings, command } = await ask(await request(ask), "Checking");
      runner.show([element("div", { innerHTML: html }), ...warnings.map((warning) => element("p", { className: "soft" }, `Note: ${warning}`))], command);
    });
  }

  /** Work on the puzzle, with a mistake that students make. @param {Ask} ask */
  async function example(ask) {
    const posed = await puzzle.pose(ask);
    if (task.value === "check") {
      const { text } = await ask({ task: "export", problems: [await puzzle.withoutObjective(ask, posed)], annotate: true }, "Making an example");
      const clauses = text.slice(0, text.lastIndexOf("\nc ")).split("\n").filter((line) => /^[-\d]/.test(line));
      return ["c The last group of clauses is forgotten", `p cnf ${text.match(/^p cnf (\d+)/m)[1]} ${clauses.length}`, ...clauses, ""].join("\n");
    }
    const [solution] = (await ask({ task: "solve", problems: [posed.problem], most: 1 }, "Making an example")).fields;
    const { n } = puzzle.state;
    const pieces = puzzle.squaresOf(solution ?? []).map(([row, col], index) => `${[row, index === 0 ? (col % n) + 1 : col]}`);
    const rows = puzzle.grid().map((labels, row) => labels.map((_, col) => pieces.includes(`${[row + 1, col + 1]}`)));
    if (task.value === "verify") return rows.map((row) => `${row.map((has) => (has ? "Q" : ".")).join(" ")}\n`).join("");
    return `s SATISFIABLE\n${rows.map((row, above) => `v ${row.map((has, col) => (above * n + col + 1) * (has ? 1 : -1)).join(" ")}\n`).join("")}v 0\n`;
  }

  byId("sample").addEventListener("click", () => runner.run(async (ask) => {
    const text = await example(ask);
    [board.value, all.checked] = ["puzzle", false];
    if (task.value === "decode") boxes.solved.set("", null, false);
    boxes[task.value].take(text);
  }));
  for (const field of settings()) {
    field.addEventListener("input", () => {
      if (field.type === "number") board.value = "empty";
      outdate();
    });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    mark();
  });
  // A file that misses the box would replace the page.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("tab-check").click();
    boxes[boxes.solved.place.contains(event.target) ? "solved" : task.value].take(event.dataTransfer.files[0]);
  });
  remembered("check")?.forEach((value, index) => Object.assign(settings()[index] ?? {}, typeof value === "string" ? { value } : { checked: value }));
  return { show: adjust, update: () => runner.run((ask) => puzzle.pose(ask)), drop: () => runner.clear() };
}
