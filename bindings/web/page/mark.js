// The verdict of `check`, `decode` or `verify` on a student's own text or file.
/* global Inbox, Runner, byId, counted, element, puzzle, rememberFields, restoreFields */
/* exported markPanel */

function markPanel() {
  const [form, runner] = [document.querySelector("#check form"), new Runner(document.querySelector("#check .runner"))];
  const { task, board, symmetry, all } = form.elements;
  const boxes = Object.fromEntries(["check", "decode", "verify", "solved"].map((kind) => [kind, new Inbox(byId(`for-${kind}`), outdate, mark)]));
  const settings = () => [...form.querySelectorAll("fieldset input")];

  /** Regions belong to one puzzle, so under such rules there is no empty board to judge against. */
  const isForPuzzle = () => board.value === "puzzle" || puzzle.about.has_regions;

  /** The size of the empty board, or undefined if the work itself is to tell it. The best number of pieces depends on the size. */
  function emptySize() {
    const needsSize = task.value === "check" && puzzle.about.objective && !puzzle.state.pieces.trim();
    return form.elements[`size-${task.value}`].value || (needsSize ? `${puzzle.state.n}` : undefined);
  }

  /** Says what the work is judged against. */
  function target() {
    const { n, width, rules, stars, pieces } = puzzle.state;
    const lists = { queens: `pre-placed ${puzzle.about.piece}s on`, blocks: "blocked squares at", walls: "walls on" };
    const filled = Object.entries(lists).filter(([list]) => puzzle.squares(list).length > 0);
    const parts = filled.map(([list, words]) => `, with ${words} ${puzzle.squares(list).map((square) => `(${square})`).join(" ")}`);
    const size = emptySize() ? `${emptySize()} × ${emptySize()}` : "the size that your work has";
    const against = isForPuzzle() ? `your ${n} × ${width} puzzle${parts.join("")}` : `an empty board of ${size}`;
    const best = task.value === "check" && puzzle.about.objective ? `the ${puzzle.about.objective} pieces possible` : "";
    const settings = [puzzle.about.has_stars && counted(stars, "star"), pieces.trim() ? `number of pieces ${pieces}` : best].filter(Boolean);
    return `Judged against ${against}, under the rules “${rules}”${settings.length > 0 ? ` (${settings.join(", ")})` : ""}.`;
  }

  function adjust() {
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== task.value;
    byId("any-board").parentElement.hidden = puzzle.about.has_regions;
    byId("judged").textContent = target();
  }

  /** A verdict belongs to one text and one problem, so it is removed when either changes. */
  function outdate() {
    runner.clear();
    adjust();
    rememberFields("check", settings());
  }

  /** The problem that the work is judged against. @param {Ask} ask @param {string} [size] @returns {Promise<Posed>} */
  async function pose(ask, size) {
    const posed = await puzzle.pose(ask);
    return isForPuzzle() ? posed : { problem: { n: size, rules: posed.problem.rules }, hasObjective: posed.hasObjective };
  }

  /** @param {Ask} ask */
  async function request(ask) {
    const kind = task.value;
    const [input, formula] = await Promise.all([boxes[kind].input(), kind === "decode" ? boxes.solved.input() : undefined]);
    if (!input) throw { kind: "input", message: "There is nothing to check yet. Paste your work, or open a file." };
    const posed = await pose(ask, emptySize());
    const { n, rules } = posed.problem;
    if (kind === "verify") {
      const size = n ?? (await ask({ task: "fit", input, rules }, "Finding the size")).fields;
      if (size === null) throw { kind: "input", message: "The placement does not show the size of its board. Type the size under “It is meant for”." };
      return { task: kind, input, problems: [{ ...posed.problem, n: `${size}` }], all: all.checked };
    }
    const isWhole = isForPuzzle() || (kind === "check" && posed.hasObjective);
    const against = isWhole ? { problems: [kind === "check" ? await puzzle.withoutObjective(ask, posed) : posed.problem] } : { size: n, rules };
    return kind === "decode" ? { task: kind, input, formula, ...against } : { task: kind, formula: input, up_to_symmetry: symmetry.checked, ...against };
  }

  function mark() {
    runner.reveal();
    runner.run(async (ask) => {
      const { html, warnings, command } = await ask(await request(ask), "Checking");
      const notes = [target(), ...warnings.map((warning) => `Note: ${warning}`)].map((note) => element("p", { className: "soft" }, note));
      runner.show([notes[0], element("div", { innerHTML: html }), ...notes.slice(1)], command);
      runner.reveal();
    });
  }

  /** Makes work for the chosen board, with a mistake that students often make. @param {Ask} ask */
  async function example(ask) {
    const posed = await pose(ask, emptySize() ?? `${puzzle.state.n}`);
    if (task.value === "check") {
      const { text } = await ask({ task: "export", problems: [await puzzle.withoutObjective(ask, posed)], annotate: true }, "Making an example");
      const clauses = text.slice(0, text.lastIndexOf("\nc ")).split("\n").filter((line) => /^[-\d]/.test(line));
      return ["c The last group of clauses is missing", `p cnf ${text.match(/^p cnf (\d+)/m)[1]} ${clauses.length}`, ...clauses, ""].join("\n");
    }
    const [solution] = (await ask({ task: "solve", problems: [posed.problem], most: 1 }, "Making an example")).fields;
    const [n, width = n] = posed.problem.n.split("x").map(Number);
    const pieces = puzzle.squaresOf(solution ?? []).map(([row, col], index) => `${[row, index === 0 ? (col % width) + 1 : col]}`);
    const rows = Array.from({ length: n }, (_, row) => Array.from({ length: width }, (_, col) => pieces.includes(`${[row + 1, col + 1]}`)));
    if (task.value === "verify") return rows.map((row) => `${row.map((has) => (has ? "Q" : ".")).join(" ")}\n`).join("");
    return `s SATISFIABLE\n${rows.map((row, above) => `v ${row.map((has, col) => (above * width + col + 1) * (has ? 1 : -1)).join(" ")}\n`).join("")}v 0\n`;
  }

  byId("sample").addEventListener("click", () => runner.run(async (ask) => {
    const text = await example(ask);
    all.checked = false;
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
  restoreFields("check", settings());
  return { show: adjust, update: () => runner.run((ask) => puzzle.pose(ask)), drop: () => runner.clear() };
}
