// A comparison, timed in this browser.
/* global Runner, byId, download, element, puzzle, rememberFields, remembered, restoreFields */
/* exported racePanel */

function racePanel({ engines, models, encodings, cardinalities }) {
  const FAMILIES = { textbook: "Textbook searches", solvers: "SAT solvers", tuned: "Tuned", local: "Local search" };
  const DEFAULTS = { engines: ["recursive", "bitmask", "dlx", "cdcl"], models: ["direct"], encodings: ["pairwise"], cardinalities: ["totalizer"] };
  const form = document.querySelector("#race form");
  const [runner, helper] = [new Runner(document.querySelector("#race .runner")), new Runner(byId("race-notice"))];
  const chosen = (name) => new FormData(form).getAll(name);
  /** @type {Posed | null} Null while the puzzle cannot be raced. */
  let posed = null;
  /** @type {{asked: object, command: string, json: string, isFinished: boolean, html?: string} | null} The last race that has any results. */
  let last = remembered("race");

  /** @param {string} legend @param {string} name @param {{name: string, summary: string}[]} entries */
  function chips(legend, name, entries) {
    const chip = (entry) => element("label", { title: entry.summary }, element("input", { type: "checkbox", name, value: entry.name, checked: DEFAULTS[name].includes(entry.name), entry }), entry.name);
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
    limit(form.elements.models, ({ value }) => scene.models.includes(value));
    limit(form.elements.boards, ({ value }) => value === "puzzle" || !about.has_regions);
    if (about.has_regions) form.elements.boards.value = "puzzle";
    const able = form.elements.boards.value === "puzzle" ? scene.engines : about.engines;
    limit(form.elements.engines, ({ entry }) => able.includes(entry.name) && entry.goals.includes(form.elements.goal.value));
    for (const family of families) family.hidden = !family.querySelector("input:enabled");
    const hasFormula = engines.some(({ name, sat }) => sat && chosen("engines").includes(name));
    formulas.forEach((choice, index) => (choice.hidden = choice.disabled = !hasFormula || (index === 2 && !about.needs_cardinality)));
  }

  function request() {
    const [from, to] = [form.elements.from.valueAsNumber, form.elements.to.valueAsNumber].sort((a, b) => a - b);
    const sizes = () => Array.from({ length: Math.min(to - from + 1, 10_000) }, (_, step) => ({ n: `${from + step}`, range: 0, rules: posed.problem.rules }));
    const lists = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, chosen(name)]));
    return { task: "compare", problems: form.elements.boards.value === "puzzle" ? [posed.problem] : sizes(), goal: form.elements.goal.value, timeout: "2s", runs: "3", ...lists };
  }

  /** @param {string} format */
  const report = (format) => ({ task: "report", input: { text: { name: "the race", text: last.json } }, format });

  /** A race takes time, so its report is only folded away when the settings change. */
  function showReport() {
    if (!last?.html) return runner.show([]);
    const save = (format) => helper.run(async (ask) => download(`race.${format}`, (await ask(report(format), "Saving")).text));
    const buttons = ["html", "csv", "json"].map((format) => element("button", { onclick: () => save(format) }, `Save as ${format.toUpperCase()}`));
    const stopped = element("p", { className: "card verdict" }, element("b", {}, "Stopped. "), "The race is not finished. These are its results so far, and the last rows may have had fewer runs.");
    const nodes = [
      ...(last.isFinished ? [] : [stopped]),
      element("p", { className: "soft lead" }, "Timed in a browser, with a limit of 2 s for each run."),
      element("div", { innerHTML: last.html }),
      element("div", { className: "row" }, ...buttons),
    ];
    if (posed && JSON.stringify(last.asked) === JSON.stringify(request())) runner.show(nodes, last.command);
    else runner.show([element("details", {}, element("summary", {}, "Show the last race, which had other settings"), ...nodes)]);
  }

  /** @param {Ask} ask */
  async function drawReport(ask) {
    last.html ??= (await ask(report("table"), "Drawing the results")).html;
    showReport();
  }

  function race() {
    if (!posed) return;
    const asked = request();
    const rows = [];
    const known = {};
    const keep = (json, isFinished) => remembered("race", (last = { asked, command: known.command, json, isFinished }));
    const onNews = (news) => {
      Object.assign(known, news);
      if (!news.row) return;
      rows[news.position] = news.row;
      keep(`{"schema":1,"environment":${JSON.stringify(known.environment)},"results":[${rows.join()}],"agree":true,"finished":false}`, false);
    };
    runner.run(
      async (ask) => {
        if (asked.engines.length === 0) throw { kind: "input", message: "Tick at least one engine." };
        const { text, html } = await ask({ ...asked, format: "json" }, "Starting", onNews);
        keep(text, true);
        last.html = html;
        showReport();
      },
      () => rows.length > 0 && runner.run(drawReport),
    );
  }

  const fields = [...form.querySelectorAll("input")];
  restoreFields("race settings", fields);
  form.addEventListener("input", ({ target }) => {
    if (target.type === "number") form.elements.boards.value = "sizes";
    if (posed) adjust();
    rememberFields("race settings", fields);
    if (!runner.job) showReport();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    rememberFields("race settings", fields);
    race();
    runner.reveal();
  });
  let hasRaced = last !== null;
  return {
    update() {
      posed = null;
      if (!runner.job) showReport();
      helper.run(async (ask) => {
        posed = await puzzle.poseWithScene(ask);
        // `groups` supports every problem, so a race always has two engines.
        if (DEFAULTS.engines.some((name) => !posed.scene.engines.includes(name))) form.querySelector("[value=groups]").checked = true;
        adjust();
        if (!hasRaced) race();
        else if (last && !runner.job) runner.run(drawReport);
        hasRaced = true;
      });
    },
  };
}
