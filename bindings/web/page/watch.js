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
    const { problem, scene } = await puzzle.poseWithScene(ask);
    offer(first, scene.engines, scene.engines.includes("csp") ? "csp" : "groups");
    offer(second, ["", ...scene.engines], "cdcl");
    offer(model, scene.models, "direct");
    const chosen = [first.value, second.value].filter(Boolean);
    const [hasFormula, hasParts] = [traceable.some((engine) => engine.sat && chosen.includes(engine.name)), chosen.includes("csp")];
    [byId("watch-model").hidden, byId("watch-parts").hidden] = [!hasFormula, !hasParts];
    const changed = choices.filter((select) => hasParts && select.selectedIndex > 0).map(({ name, value }) => [name, [value]]);
    const request = { task: "trace", problems: [problem], engines: chosen, models: hasFormula ? [model.value] : [], parts: Object.fromEntries(changed), all: all.checked, format: "html" };
    const { html, command } = await ask(request, "Recording the search");
    runner.show([element("iframe", { title: "The player", sandbox: "allow-scripts", srcdoc: html })], command);
  }

  /** The player is in a frame, which would get no key while a control of this page has the focus. @param {KeyboardEvent} event */
  function passKey(event) {
    const player = document.querySelector("#watch:not([hidden]) iframe");
    const keys = event.target.matches("select") ? /^( |ArrowLeft|ArrowRight)$/ : /^([ npco]|ArrowLeft|ArrowRight|Home|End|PageUp|PageDown)$/;
    if (!player || !keys.test(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    // Firefox presses a button when Space is released, so that event is cancelled too.
    event.preventDefault();
    if (event.type === "keydown") player.contentWindow.postMessage({ key: event.key }, "*");
  }

  for (const type of ["keydown", "keyup"]) document.addEventListener(type, passKey);
  all.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    all.click();
  });
  const update = () => runner.run(work);
  form.addEventListener("change", update);
  return { update, drop: () => runner.clear() };
}
