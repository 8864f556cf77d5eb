// The clauses of the puzzle's formula, each shown on the board when it is pointed at.
/* global Runner, byId, counted, download, element, fillSelect, moveFocus, puzzle */
/* exported cnfPanel */

function cnfPanel({ models, encodings }) {
  const PAGE = 200;
  const [form, list, runner] = [document.querySelector("#cnf form"), byId("clauses"), new Runner(document.querySelector("#cnf .runner"))];
  const { model, encoding, group } = form.elements;
  fillSelect(model, models);
  fillSelect(encoding, encodings);
  /** The clauses before this page, and the one that is pointed at. */
  let [skip, current] = [0, null];

  const formula = () => ({ problems: [puzzle.request()], models: [model.value], encodings: encoding.disabled ? [] : [encoding.value] });

  /** @param {Element | null} row */
  function point(row) {
    if (current) current.ariaSelected = "false";
    current = row;
    if (row) row.ariaSelected = "true";
    const { queens = [], gaps = [], context = [] } = row?.clause ?? {};
    if (!byId("cnf").hidden) puzzle.draw({ context }, { wanted: queens, unwanted: gaps });
  }

  async function work(ask) {
    const wanted = group.selectedOptions[0]?.dataset.name;
    const comment = (position) => ask({ task: "comment", ...formula(), group: position, skip, most: PAGE }, "Making the clauses");
    let reply = await comment(Math.max(0, group.selectedIndex));
    encoding.disabled = !reply.fields.uses_encoding;
    // Another puzzle or model has other groups. The first about rules is the one to start with.
    const { groups, variables } = reply.fields;
    const position = [wanted, groups.find(({ name }) => !/given|blocked/.test(name))?.name, groups[0]?.name].map((name) => groups.findIndex((own) => own.name === name)).find((found) => found >= 0);
    reply = await comment(position ?? 0);

    const [{ clauses }, total] = [reply.fields, groups.reduce((sum, own) => sum + own.clauses, 0)];
    byId("formula").textContent = `${counted(variables, "variable")}, ${counted(total, "clause")}. ${models[model.selectedIndex].summary}`;
    group.replaceChildren(...groups.map(({ name, clauses: size }, index) => {
      const option = element("option", { selected: index === position }, `${name} (${size.toLocaleString("en")})`);
      option.dataset.name = name;
      return option;
    }));
    const row = (clause, index) => element("div", { role: "option", tabIndex: index === 0 ? 0 : -1, clause }, element("code", {}, [...clause.literals, 0].join(" ")), element("span", {}, clause.words));
    list.replaceChildren(...clauses.map(row));
    list.scrollTop = 0;
    const size = groups[position]?.clauses ?? 0;
    byId("clauses-shown").textContent = `${Math.min(size, skip + 1)} to ${skip + clauses.length} of ${size.toLocaleString("en")}`;
    [byId("clauses-before").disabled, byId("clauses-after").disabled] = [skip === 0, skip + PAGE >= size];
    byId("clauses-shown").parentElement.hidden = size <= PAGE;
    point(list.firstElementChild);
    runner.show([], reply.command);
  }

  /** @param {number} first */
  function turnTo(first) {
    skip = first;
    runner.run(work);
  }

  form.addEventListener("change", () => turnTo(0));
  byId("clauses-before").addEventListener("click", () => turnTo(skip - PAGE));
  byId("clauses-after").addEventListener("click", () => turnTo(skip + PAGE));
  byId("download").addEventListener("click", () => runner.run(async (ask) => {
    download(`queens-${puzzle.n}-${model.value}.cnf`, (await ask({ task: "export", ...formula() }, "Writing the file")).text);
  }));
  for (const type of ["pointermove", "pointerdown", "focusin"]) list.addEventListener(type, ({ target }) => target !== list && point(target.closest("[role=option]")));
  list.addEventListener("keydown", (event) => {
    const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling, Home: list.firstElementChild, End: list.lastElementChild }[event.key];
    if (!next) return;
    event.preventDefault();
    moveFocus([...list.children], next);
  });
  return {
    show: () => point(current),
    update() {
      list.replaceChildren();
      point(null);
      turnTo(0);
    },
  };
}
