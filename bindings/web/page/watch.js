// The player of `queens trace`, for one engine or two.
/* global Runner, byId, element, fillSelect, offer, puzzle */
/* exported watchPanel */

function watchPanel({ engines, models, parts }) {
  const [form, runner] = [document.querySelector("#watch form"), new Runner(document.querySelector("#watch .runner"))];
  const { first, second, model, all } = form.elements;
  const traceable = engines.filter((engine) => engine.traces);
  fillSelect(first, traceable, "recursive");
  second.append(element("option", { value: "" }, "no other"));
  fillSelect(second, traceable, "mrv");
  fillSelect(model, models);
  const choices = ["inference", "variable", "value", "restarts"].map((name) => {
    const select = element("select", { name });
    fillSelect(select, parts[name]);
    byId("watch-parts").append(element("label", {}, `${name} `, select));
    return select;
  });

  /** @param {Ask} ask */
  async function work(ask) {
    const { problem, about, scene } = await puzzle.pose(ask);
    offer(first, about.engines, about.engines.includes("csp") ? "csp" : "groups");
    offer(second, ["", ...about.engines], "cdcl");
    offer(model, scene.models, "direct");
    const chosen = [first.value, second.value].filter(Boolean);
    const [hasFormula, hasParts] = [traceable.some((engine) => engine.sat && chosen.includes(engine.name)), chosen.includes("csp")];
    [byId("watch-model").hidden, byId("watch-parts").hidden] = [!hasFormula, !hasParts];
    const changed = choices.filter((select) => hasParts && select.selectedIndex > 0).map(({ name, value }) => [name, [value]]);
    const request = { task: "trace", problems: [problem], engines: chosen, models: hasFormula ? [model.value] : [], parts: Object.fromEntries(changed), all: all.checked, format: "html" };
    const { html, command } = await ask(request, "Recording the search");
    runner.show([element("iframe", { title: "The player", sandbox: "allow-scripts", srcdoc: html })], command);
  }

  const update = () => runner.run(work);
  form.addEventListener("change", update);
  return { update, drop: () => runner.clear() };
}
