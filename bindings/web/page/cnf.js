// The clauses of the puzzle's formula. A clause or a variable shows on the board when it is pointed at.
/* global Runner, byId, counted, download, element, fillSelect, moveFocus, offer, puzzle */
/* exported cnfPanel */

function cnfPanel({ models, encodings, cardinalities }) {
  const PAGE = 200;
  const [form, list] = [document.querySelector("#cnf form"), byId("clauses")];
  const [runner, saver] = [new Runner(document.querySelector("#cnf .runner")), new Runner(byId("cnf-notice"))];
  const { model, encoding, cardinality, group } = form.elements;
  fillSelect(model, models);
  fillSelect(encoding, encodings);
  fillSelect(cardinality, cardinalities);
  /** The clauses before this page; what the core says of this page; the name of its group; the clause and the literal pointed at. */
  let [skip, page, wanted, current] = [0, null, null, [null, null]];

  /** @param {Ask} ask */
  async function formula(ask) {
    const posed = await puzzle.poseWithScene(ask);
    offer(model, posed.scene.models, "direct");
    const problems = [await puzzle.withoutObjective(ask, posed)];
    const { fields } = await ask({ task: "comment", problems, models: [model.value] }, "Making the clauses");
    [encoding.disabled, cardinality.parentElement.hidden] = [!fields.uses_encoding, !fields.uses_cardinality];
    const request = { problems, models: [model.value], encodings: fields.uses_encoding ? [encoding.value] : [], cardinalities: fields.uses_cardinality ? [cardinality.value] : [] };
    return { request, posed };
  }

  /** @param {(number: number) => boolean} isMeant @param {string} words */
  function highlight(isMeant, words) {
    for (const span of list.querySelectorAll("code span")) span.classList.toggle("meant", isMeant(Math.abs(span.textContent)));
    byId("meaning").textContent = words;
  }

  /** @param {Element | null} row @param {Element | null} [literal] */
  function point(row, literal = null) {
    if (current[0]) current[0].ariaSelected = "false";
    if (row) row.ariaSelected = "true";
    current = [row, literal];
    const variable = literal && Math.abs(literal.textContent);
    const { queens = [], gaps = [], context = [], words } = page?.meanings[variable] ?? row?.clause ?? {};
    const meaning = `Variable ${variable}: ${words === `(${queens})` ? `a ${puzzle.about.piece} on ` : ""}${words}`;
    highlight((number) => number === variable, literal ? meaning : "Point at a clause, a number or a square.");
    if (!byId("cnf").hidden) puzzle.draw({ context }, { wanted: queens, unwanted: gaps });
  }

  /** @param {Square} square */
  function pointAtSquare(square) {
    const literals = page.squares.find(([own]) => `${own}` === `${square}`)?.[1] ?? [];
    highlight((number) => literals.some((literal) => Math.abs(literal) === number), `A ${puzzle.about.piece} on (${square}) is ${literals.join(" and ") || "no variable"}.`);
  }

  /** @param {Ask} ask */
  async function work(ask) {
    const { request, posed } = await formula(ask);
    const { groups, variables } = (await ask({ task: "comment", ...request }, "Making the clauses")).fields;
    // Another puzzle or model has other groups. The first about rules is the one to start with.
    const position = [wanted, groups.find(({ name }) => !/given|blocked/.test(name))?.name, groups[0]?.name].map((name) => groups.findIndex((own) => own.name === name)).find((found) => found >= 0);
    const reply = await ask({ task: "comment", ...request, group: position ?? 0, skip, most: PAGE }, "Making the clauses");
    page = reply.fields;

    const total = groups.reduce((sum, own) => sum + own.clauses, 0);
    const optimum = posed.hasObjective ? ` It asks for the best number of pieces, ${counted(posed.optimum, posed.about.piece)}.` : "";
    byId("formula").textContent = `${counted(variables, "variable")}, ${counted(total, "clause")}.${optimum} ${models[model.selectedIndex].summary}`;
    group.replaceChildren(...groups.map(({ name, clauses }, index) => element("option", { selected: index === position, own: name }, `${name} (${clauses.toLocaleString("en")})`)));
    const numbers = ({ literals }) => element("code", {}, ...literals.flatMap((literal) => [element("span", {}, `${literal}`), " "]), "0");
    list.replaceChildren(...page.clauses.map((clause, index) => element("div", { role: "option", tabIndex: index === 0 ? 0 : -1, clause }, numbers(clause), element("span", {}, clause.words))));
    const size = groups[position]?.clauses ?? 0;
    byId("clauses-shown").textContent = `${Math.min(size, skip + 1)} to ${skip + page.clauses.length} of ${size.toLocaleString("en")}`;
    [byId("clauses-before").ariaDisabled, byId("clauses-after").ariaDisabled] = [skip === 0, skip + PAGE >= size];
    byId("clauses-shown").parentElement.hidden = size <= PAGE;
    point(list.firstElementChild);
    runner.show([], reply.command);
  }

  /** @param {number} first */
  function turnTo(first) {
    [skip, page, byId("formula").textContent, byId("clauses-shown").textContent] = [first, null, "", ""];
    list.replaceChildren();
    point(null);
    runner.run(work);
  }

  form.addEventListener("change", () => {
    wanted = group.selectedOptions[0]?.own ?? wanted;
    turnTo(0);
  });
  for (const [id, step] of [["clauses-before", -PAGE], ["clauses-after", PAGE]]) byId(id).addEventListener("click", () => page && byId(id).ariaDisabled !== "true" && turnTo(skip + step));
  byId("download").addEventListener("click", () => saver.run(async (ask) => {
    const { request, posed } = await formula(ask);
    const name = [posed.about.name, posed.problem.n, ...request.models, ...request.encodings, ...request.cardinalities].join("-");
    download(`${name}.cnf`, (await ask({ task: "export", ...request }, "Writing the file")).text);
  }));
  for (const type of ["pointermove", "pointerdown", "focusin"]) {
    list.addEventListener(type, ({ target }) => {
      const [row, literal] = [target.closest("[role=option]"), target.closest("code span")];
      if (row && (row !== current[0] || (literal !== current[1] && type !== "focusin"))) point(row, literal);
    });
  }
  for (const type of ["pointerover", "pointerdown", "focusin"]) byId("board").addEventListener(type, ({ target }) => page && target.square && !byId("cnf").hidden && pointAtSquare(target.square));
  list.addEventListener("keydown", (event) => {
    const [row, literal] = [event.target, current[1]];
    const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling, Home: list.firstElementChild, End: list.lastElementChild }[event.key];
    if (next) moveFocus([...list.children], next);
    else if (event.key === "ArrowRight") point(row, literal ? literal.nextElementSibling : row.querySelector("code span"));
    else if (event.key === "ArrowLeft") point(row, literal?.previousElementSibling);
    else return;
    event.preventDefault();
  });
  return {
    show: () => point(...current),
    update() {
      group.replaceChildren();
      turnTo(0);
    },
    drop: () => [runner, saver].forEach((own) => own.clear()),
  };
}
