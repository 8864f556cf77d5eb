// The player of `queens trace`, for one engine or two.
/* global Runner, byId, element, fillSelect, puzzle */
/* exported watchPanel */

function watchPanel({ engines, models }) {
  const [form, runner] = [document.querySelector("#watch form"), new Runner(document.querySelector("#watch .runner"))];
  const { first, second, model, all } = form.elements;
  const traceable = engines.filter((engine) => engine.traces);
  fillSelect(first, traceable, "recursive");
  second.append(element("option", { value: "" }, "no other"));
  fillSelect(second, traceable, "mrv");
  fillSelect(model, models);

  function update() {
    const chosen = [first.value, second.value].filter(Boolean);
    const hasFormula = traceable.some((engine) => engine.sat && chosen.includes(engine.name));
    byId("watch-model").hidden = !hasFormula;
    runner.run(async (ask) => {
      const request = { task: "trace", problems: [puzzle.request()], engines: chosen, models: hasFormula ? [model.value] : [], all: all.checked, format: "html" };
      const { html, command } = await ask(request, "Recording the search");
      runner.show([element("iframe", { title: "The player", sandbox: "allow-scripts", srcdoc: html })], command);
    });
  }

  form.addEventListener("change", update);
  byId("edit").addEventListener("click", () => byId("tab-puzzle").click());
  return { update };
}
