// A comparison, timed in this browser.
/* global Runner, byId, download, element, puzzle */
/* exported racePanel */

function racePanel({ engines, models, encodings }) {
  const FAMILIES = { textbook: "Textbook searches", solvers: "SAT solvers", tuned: "Tuned", local: "Local search" };
  const AT_FIRST = ["recursive", "bitmask", "dlx", "cdcl", "direct", "pairwise"];
  const [form, runner] = [document.querySelector("#race form"), new Runner(document.querySelector("#race .runner"))];
  const chosen = (name) => new FormData(form).getAll(name);

  /** @param {string} legend @param {string} name @param {{name: string, summary: string}[]} entries */
  function chips(legend, name, entries) {
    const chip = (entry) => element("label", { title: entry.summary }, element("input", { type: "checkbox", name, value: entry.name, checked: AT_FIRST.includes(entry.name), entry }), entry.name);
    return element("fieldset", { className: "chips" }, element("legend", {}, legend), ...entries.map(chip));
  }

  const formulas = [chips("Models for the SAT solvers", "models", models), chips("Encodings of “at most one”", "encodings", encodings)];
  const families = Object.entries(FAMILIES).map(([family, legend]) => chips(legend, "engines", engines.filter((engine) => engine.family === family)));
  byId("race-engines").append(...families, ...formulas);
  // On a phone the list would push the result out of sight.
  byId("race-engines").open = !matchMedia("(max-width: 48rem)").matches;

  /** Offers only what can take part. */
  function adjust() {
    for (const box of form.elements.engines) box.parentElement.hidden = box.disabled = !box.entry.goals.includes(form.elements.goal.value);
    for (const family of families) family.hidden = !family.querySelector("input:enabled");
    for (const choice of formulas) choice.hidden = choice.disabled = !engines.some(({ name, sat }) => sat && chosen("engines").includes(name));
  }

  function problems() {
    if (form.elements.boards.value === "puzzle") return [puzzle.request()];
    const [from, to] = [form.elements.from.valueAsNumber, form.elements.to.valueAsNumber].sort((a, b) => a - b);
    return Array.from({ length: to - from + 1 }, (_, step) => ({ n: `${from + step}`, range: 0 }));
  }

  /** @param {string} json @param {string} format */
  const report = (json, format) => ({ task: "report", input: { text: { name: "the race", text: json } }, format });

  function showReport({ html, fields }, command) {
    const save = (format) => runner.run(async (ask) => download(`race.${format}`, (await ask(report(JSON.stringify(fields), format), "Saving")).text));
    const buttons = ["html", "csv", "json"].map((format) => element("button", { onclick: () => save(format) }, `Save as ${format.toUpperCase()}`));
    const label = element("p", { className: "soft lead" }, "Timed in a browser, with a limit of 2 s for each run.");
    runner.show([label, element("div", { innerHTML: html }), element("div", { className: "row" }, ...buttons)], command);
  }

  function race() {
    const request = { task: "compare", problems: problems(), goal: form.elements.goal.value, timeout: "2s", runs: "3" };
    for (const name of ["engines", "models", "encodings"]) request[name] = chosen(name);
    if (request.engines.length === 0) return runner.showRefusal({ kind: "input", message: "Tick at least one engine." });
    runner.show([]);
    runner.run(
      async (ask) => {
        const reply = await ask(request, "Starting");
        showReport(reply, reply.command);
      },
      (refusal, soFar) => refusal.kind === "stopped" && soFar && runner.run(async (ask) => showReport(await ask(report(soFar), "Drawing the rows so far"))),
    );
  }

  form.addEventListener("change", adjust);
  form.addEventListener("input", ({ target }) => target.type === "number" && (form.elements.boards.value = "sizes"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    race();
    runner.reveal();
  });
  adjust();
  return { start: race };
}
