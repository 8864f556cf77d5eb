// The first panel: the count or the optimum, and a solution or the reason why there is none.
/* global Runner, byId, counted, puzzle, regionTools, rulesEditor, sentence */
/* exported solvePanel */

function solvePanel({ rules }) {
  const MOST_BROWSED = 200;
  const [runner, editor, regions] = [new Runner(document.querySelector("#puzzle .runner")), rulesEditor(rules), regionTools()];
  /** The solutions to browse, the one that is shown, and what to draw where none is. */
  let [solutions, position, marks] = [[], 0, []];

  /** @param {string} headline @param {string} detail @param {string} tone */
  function say(headline, detail, tone) {
    byId("headline").textContent = headline;
    byId("detail").textContent = detail;
    byId("headline").parentElement.className = `card answer ${tone}`;
  }

  function draw() {
    const isShown = solutions.length > 0 && byId("reveal").checked;
    [byId("browse").hidden, byId("earlier").hidden, byId("later").hidden] = [solutions.length === 0, !isShown || solutions.length < 2, !isShown || solutions.length < 2];
    byId("solution").textContent = "";
    if (byId("puzzle").hidden) return;
    if (!isShown) return puzzle.draw(...marks);
    const [solution, next] = [solutions[position], solutions[(position + 1) % solutions.length]];
    const found = puzzle.squaresOf(solution);
    const other = puzzle.about.has_regions ? without(puzzle.squaresOf(next), found) : [];
    const listed = solution.some(Array.isArray) ? found.map((square) => `(${square})`).join(" ") : `[${solution.join(", ")}]`;
    byId("solution").textContent = `${solutions.length > 1 ? `Number ${position + 1}` : "On the board"}: ${listed}${other.length > 0 ? ". Dashed: where the next one differs." : ""}`;
    puzzle.draw({ found, other });
  }

  /** @param {Square[]} squares @param {Square[]} others */
  function without(squares, others) {
    const known = new Set(others.map(String));
    return squares.filter((square) => !known.has(`${square}`));
  }

  /** @param {Posed} posed */
  function showBreaches({ scene: { breaches }, command }) {
    say("A rule is broken", breaches.slice(0, 3).map(({ words }) => sentence(words)).join(" "), "wrong");
    marks = [{ broken: breaches.flatMap(({ group }) => group ?? []) }, { conflict: breaches.flatMap(({ pieces }) => pieces) }];
    runner.show([], command);
  }

  /** @param {Ask} ask @param {Posed} posed */
  async function showReason(ask, { problem, about }) {
    say("No solution", "", "wrong");
    const { fields: { queens, blocks, minimal, sentence: why, rules: blamed }, command } = await ask({ task: "explain", problems: [problem] }, "Looking for the reason");
    const { ruled_out: out } = (await ask({ task: "scene", problems: [{ ...problem, queens: queens.map(String), blocks: [] }] }, "Looking for the reason")).fields;
    const parts = [[queens, about.piece], [blocks, "block"]].filter(([squares]) => squares.length > 0).map(([squares, noun]) => (squares.length > 1 ? counted(squares.length, noun) : noun));
    const words = [
      parts.length > 0 && `It is already impossible with the ${parts.join(" and ")} in red.`,
      why && sentence(why),
      blamed && `These rules alone allow none: ${blamed.map((name) => `'${name}'`).join(", ")}.`,
      minimal && queens.length + blocks.length > 1 && "Each of those in red is needed for that.",
      !why && "The reason takes several cases, which a search goes through.",
    ];
    say("No solution", words.filter(Boolean).join(" "), "wrong");
    byId("watch-fail").hidden = false;
    const reason = [...queens, ...blocks];
    marks = [{ out: without(out, queens) }, { idle: without([...puzzle.squares("queens"), ...puzzle.squares("blocks")], reason), conflict: reason }];
    runner.show([], command);
  }

  /** @param {Posed} posed @param {number | null} count Null while it is not known. */
  function showAnswer({ problem: { queens }, about, hasObjective }, count) {
    const counting = count === null ? "" : counted(count, queens.length > 0 ? "completion" : "solution");
    const rest = count > solutions.length ? `The first ${solutions.length} can be shown.` : "";
    if (hasObjective) {
      const given = queens.length > 0 ? `With the ${queens.length} given. ` : "";
      say(sentence(`${about.objective}: ${counted(solutions[0].length, about.piece)}`).slice(0, -1), `${given}${counting && `${counting}. `}${rest}`, "good");
    } else if (queens.length > 0 && solutions.some((solution) => solution.length === queens.length)) {
      say("Solved", `Your ${about.piece}s meet every rule.`, "good");
    } else if (about.has_regions && queens.length === 0 && (count === 1 || solutions.length > 1)) {
      say(count === 1 ? "Unique" : "Not unique", `${counting && `${counting}. `}${rest}`, count === 1 ? "good" : "");
    } else {
      say(counting || "Solvable", rest, "good");
    }
    draw();
  }

  /** A job that only adds to the answer may fail without harm. @param {Promise<object>} reply */
  const orNothing = (reply) => reply.catch((refusal) => (["timeout", "input"].includes(refusal.kind) ? null : Promise.reject(refusal)));

  /** @param {Ask} ask @param {Posed} posed */
  async function showSize(ask, posed) {
    const size = (await orNothing(ask({ task: "size", problems: [await puzzle.withoutObjective(ask, posed)] }, "Making the formula")))?.fields;
    byId("cnf-size").textContent = size ? `As a CNF: ${counted(size.variables, "variable")}, ${counted(size.clauses, "clause")}.` : "";
  }

  /** @param {Ask} ask */
  async function work(ask) {
    const posed = await puzzle.pose(ask);
    const problems = [posed.problem];
    editor.list(posed.scene.rules);
    if (posed.scene.breaches.length > 0) return showBreaches(posed);
    marks = [{ out: without(posed.scene.ruled_out, puzzle.squares("queens")) }];
    if (!posed.hasObjective) await showSize(ask, posed);
    const first = await ask({ task: "solve", problems, most: posed.about.has_regions ? 2 : 1 }, posed.hasObjective ? "Finding the optimum" : "Looking for a solution");
    solutions = first.fields;
    if (solutions.length === 0) return showReason(ask, posed);
    showAnswer(posed, first.is_exhaustive ? solutions.length : null);
    if (posed.hasObjective) await showSize(ask, Object.assign(posed, { optimum: solutions[0].length }));
    if (first.is_exhaustive) return runner.show([], first.command);

    const listed = await orNothing(ask({ task: "solve", problems: [await puzzle.withoutObjective(ask, posed)], most: MOST_BROWSED, timeout: "1s" }, "Listing solutions"));
    solutions = [...new Map([...solutions, ...(listed?.fields ?? [])].map((solution) => [`${puzzle.squaresOf(solution)}`, solution])).values()].slice(0, MOST_BROWSED);
    showAnswer(posed, null);
    const { fields, command } = await ask({ task: "count", problems }, "Counting");
    showAnswer(posed, fields.count);
    runner.show([], command);
  }

  /** @param {{kind: string, message: string, line?: number}} refusal */
  function showRefusal({ kind, message, line }) {
    if (byId("headline").textContent !== "Solving…") return;
    if (kind !== "input") return say("Not known", "", "");
    say(line ? `A mistake in line ${line}` : "Not a puzzle yet", sentence(line ? message.replace(/^.*?line \d+: /, "") : message), "wrong");
    editor.list([], line);
    runner.show([]);
  }

  /** @param {number} step */
  function browse(step) {
    position = (position + step + solutions.length) % solutions.length;
    draw();
  }

  byId("earlier").addEventListener("click", () => browse(-1));
  byId("later").addEventListener("click", () => browse(1));
  byId("reveal").addEventListener("change", draw);
  return {
    show() {
      editor.show();
      regions.show();
      draw();
    },
    update() {
      [solutions, position, marks, byId("watch-fail").hidden, byId("cnf-size").textContent] = [[], 0, [], true, ""];
      say("Solving…", "", "");
      editor.list(null);
      regions.update();
      runner.run((ask) => work(ask).then(draw), showRefusal);
    },
    /** Its answer is of no use for another puzzle. */
    drop: () => runner.clear(),
  };
}
