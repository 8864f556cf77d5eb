// A comparison, timed in this browser.
/* global Runner, byId, download, element, puzzle */
/* exported racePanel */

function racePanel({ engines, models, encodings, cardinalities }) {
  const FAMILIES = { textbook: "Textbook searches", solvers: "SAT solvers", tuned: "Tuned", local: "Local search" };
  const AT_FIRST = { engines: ["recursive", "bitmask", "dlx", "cdcl"], models: ["direct"], encodings: ["pairwise"], cardinalities: ["totalizer"] };
  const form = document.querySelector("#race form");
  const [runner, helper] = [new Runner(document.querySelector("#race .runner")), new Runner(byId("race-notice"))];
  const chosen = (name) => new FormData(form).getAll(name);
  /** @type {Posed | null} Null while the puzzle cannot be raced. */
  let posed = null;
  /** The last race that has a report. */
  let last = null;

  /** @param {string} legend @param {string} name @param {{name: string, summary: string}[]} entries */
  function chips(legend, name, entries) {
    const chip = (entry) => element("label", { title: entry.summary }, element("input", { type: "checkbox", name, value: entry.name, checked: AT_FIRST[name].includes(entry.name), entry }), entry.name);
    return element("fieldset", { className: "chips" }, element("legend", {}, legend), ...entries.map(chip));
  }

  const formulas = [chips("Models for the SAT solvers", "models", models), chips("Encodings of “at most one”", "encodings", encodings), chips("Encodings of larger bounds", "cardinalities", cardinalities)];
  const families = Object.entries(FAMILIES).map(([family, legend]) => chips(legend, "engines", engines.filter((engine) => engine.family === family)));
  byId("race-engines").append(...families, ...formulas);
  // On a phone the list would push the result out of sight.
  byId("race-engines").open = !matchMedia("(max-width: 48rem)").matches;

  /** Offers only what can take part. */
  function adjust() {
    const { about, scene } = posed;
    const limit = (boxes, isAble) => boxes.forEach((box) => (box.parentElement.hidden = box.disabled = !isAble(box)));
    limit(form.elements.engines, ({ entry }) => about.engines.includes(entry.name) && entry.goals.includes(form.elements.goal.value));
    limit(form.elements.models, ({ value }) => scene.models.includes(value));
    limit(form.elements.boards, ({ value }) => value === "puzzle" || !about.has_regions);
    if (about.has_regions) form.elements.boards.value = "puzzle";
    for (const family of families) family.hidden = !family.querySelector("input:enabled");
    const hasFormula = engines.some(({ name, sat }) => sat && chosen("engines").includes(name));
    formulas.forEach((choice, index) => (choice.hidden = choice.disabled = !hasFormula || (index === 2 && !about.needs_cardinality)));
  }

  function request() {
    const [from, to] = [form.elements.from.valueAsNumber, form.elements.to.valueAsNumber].sort((a, b) => a - b);
    const sizes = () => Array.from({ length: Math.min(to - from + 1, 10_000) }, (_, step) => ({ n: `${from + step}`, range: 0, rules: posed.problem.rules }));
    const lists = Object.fromEntries(Object.keys(AT_FIRST).map((name) => [name, chosen(name)]));
    return { task: "compare", problems: form.elements.boards.value === "puzzle" ? [posed.problem] : sizes(), goal: form.elements.goal.value, timeout: "2s", runs: "3", ...lists };
  }

  /** @param {string} json @param {string} format */
  const report = (json, format) => ({ task: "report", input: { text: { name: "the race", text: json } }, format });

  /** A race took time, so its report is not thrown away when it is out of date, but folded. */
  function showReport() {
    if (!last) return runner.job || runner.show([]);
    const { reply: { html, fields }, command, asked } = last;
    const save = (format) => helper.run(async (ask) => download(`race.${format}`, (await ask(report(JSON.stringify(fields), format), "Saving")).text));
    const buttons = ["html", "csv", "json"].map((format) => element("button", { onclick: () => save(format) }, `Save as ${format.toUpperCase()}`));
    const nodes = [
      ...(fields.finished ? [] : [element("p", { className: "card verdict" }, element("b", {}, "Stopped. "), "The race is not finished: these are only its first rows.")]),
      element("p", { className: "soft lead" }, "Timed in a browser, with a limit of 2 s for each run."),
      element("div", { innerHTML: html }),
      element("div", { className: "row" }, ...buttons),
    ];
    if (posed && JSON.stringify(asked) === JSON.stringify(request())) runner.show(nodes, command);
    else runner.show([element("details", {}, element("summary", {}, "The last race had other settings. Press Race for these."), ...nodes)]);
  }

  function race() {
    if (!posed) return;
    const asked = request();
    const keep = (reply, command) => showReport((last = { reply, command, asked }));
    last = null;
    runner.run(
      async (ask) => {
        if (asked.engines.length === 0) throw { kind: "input", message: "Tick at least one engine." };
        const reply = await ask(asked, "Starting");
        keep(reply, reply.command);
      },
      ({ kind }, { so_far: soFar, command }) => kind === "stopped" && soFar && runner.run(async (ask) => keep(await ask(report(soFar), "Drawing the rows so far"), command)),
    );
  }

  form.addEventListener("input", ({ target }) => {
    if (target.type === "number") form.elements.boards.value = "sizes";
    if (posed) adjust();
    showReport();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    race();
    runner.reveal();
  });
  let isFirst = true;
  return {
    update() {
      showReport((posed = null));
      helper.run(async (ask) => {
        posed = await puzzle.pose(ask);
        // `groups` takes any rules, so a race always has two.
        if (AT_FIRST.engines.some((name) => !posed.about.engines.includes(name))) form.querySelector("[value=groups]").checked = true;
        adjust();
        if (isFirst) race();
        else showReport();
        isFirst = false;
      });
    },
  };
}
