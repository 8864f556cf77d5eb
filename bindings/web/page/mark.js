// The verdict of `check`, `decode` or `verify` on a student's own text or file.
/* global Runner, byId, element, puzzle */
/* exported markPanel */

/** A box that takes typed, pasted or dropped text, or a file. */
class Inbox {
  /** A longer text would make the box slow, and is kept as a file is. */
  static LONGEST = 200_000;

  /** @param {Element} place @param {() => void} whenFilled */
  constructor(place, whenFilled) {
    const picker = place.querySelector("[type=file]");
    Object.assign(this, { place, whenFilled, area: place.querySelector("textarea"), label: place.querySelector("span"), file: null });
    place.querySelector(".open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.take(picker.files[0]);
      picker.value = "";
    });
    this.area.addEventListener("input", () => this.type(this.area.value));
    this.area.addEventListener("paste", (event) => {
      const text = event.clipboardData.getData("text");
      if (text.length <= Inbox.LONGEST) return;
      event.preventDefault();
      this.take(new File([text], "pasted.txt"));
    });
  }

  /** @param {string} text */
  type(text) {
    [this.file, this.label.textContent] = [null, ""];
    if (this.area.value !== text) this.area.value = text;
  }

  /** @param {File | undefined} file */
  take(file) {
    if (!file) return;
    [this.file, this.area.value, this.label.textContent] = [file, "", `Using ${file.name}`];
    this.whenFilled();
  }

  /** As the core takes it. @param {string} name */
  input(name) {
    return this.file ?? (this.area.value.trim() ? { text: { name, text: this.area.value } } : undefined);
  }
}

function markPanel() {
  const KINDS = {
    check: { name: "mine.cnf", hint: "DIMACS CNF, in any numbering:\np cnf 16 84\n1 2 3 4 0\n…" },
    decode: { name: "output.txt", hint: "What a SAT solver printed:\ns SATISFIABLE\nv -1 2 -3 -4 …" },
    verify: { name: "placement.txt", hint: "One placement or many, as a list or a drawing:\n1 5 8 6 3 7 2 4" },
  };
  const [form, runner] = [document.querySelector("#check form"), new Runner(document.querySelector("#check .runner"))];
  const { task, board, size, symmetry, all } = form.elements;
  const [work, solved] = ["work", "solved"].map((id) => new Inbox(byId(id), mark));

  function adjust() {
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== task.value;
    work.area.placeholder = KINDS[task.value].hint;
    size.placeholder = task.value === "verify" ? puzzle.n : "any";
  }

  function request() {
    const [input, isPuzzle] = [work.input(KINDS[task.value].name), board.value === "puzzle"];
    const about = isPuzzle ? { problems: [puzzle.request()] } : { size: size.value || undefined };
    if (task.value === "check") return { task: "check", formula: input, ...about, up_to_symmetry: symmetry.checked };
    if (task.value === "decode") return { task: "decode", input, formula: solved.input("mine.cnf"), ...about };
    return { task: "verify", input, problems: about.problems ?? [{ n: size.value || size.placeholder }], all: all.checked };
  }

  function mark() {
    runner.reveal();
    if (!work.input("")) return runner.showRefusal({ kind: "input", message: "There is nothing to check yet. Paste your work, or open a file." });
    runner.show([]);
    runner.run(async (ask) => {
      const { html, warnings, command } = await ask(request(), "Checking");
      runner.show([element("div", { innerHTML: html }), ...warnings.map((warning) => element("p", { className: "soft" }, `Note: ${warning}`))], command);
    });
  }

  /** Each has a mistake that students make. */
  async function example(ask) {
    if (task.value === "decode") return "s SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8 -9 -10 11 -12 13 -14 -15 -16 0\n";
    if (task.value === "verify") return "1 5 8 6 3 7 4 2\n";
    const { text } = await ask({ task: "export", problems: [{ n: "6" }], annotate: true }, "Making an example");
    const clauses = text.slice(0, text.lastIndexOf("\nc ")).split("\n").filter((line) => /^[-\d]/.test(line));
    return ["c 6 queens, with one rule forgotten", `p cnf 36 ${clauses.length}`, ...clauses, ""].join("\n");
  }

  function showExample() {
    runner.run(async (ask) => {
      work.type(await example(ask));
      solved.type("");
      [board.value, size.value, all.checked] = ["empty", task.value === "verify" ? 8 : "", false];
      mark();
    });
  }

  form.addEventListener("change", ({ target }) => {
    adjust();
    if (target.name === "task") runner.show([]);
  });
  size.addEventListener("input", () => (board.value = "empty"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    mark();
  });
  byId("sample").addEventListener("click", showExample);
  // A file that misses the box would replace the page.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    byId("tab-check").click();
    (solved.place.contains(event.target) ? solved : work).take(event.dataTransfer.files[0]);
  });
  return { show: adjust };
}
