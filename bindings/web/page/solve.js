// What the solver says about the solutions that contain the pieces on the board: their number, some of them,
// their share on each square, or the reason why there is none. A solution is shown only on request.
/* global Runner, byId, counted, puzzle, sentence, showCard, unlessTimeout */
/* exported solverCard */

/** @param {() => void} redraw */
function solverCard(redraw) {
  const MAX_BROWSED = 200;
  const [runner, sampler, shader] = ["#solver .runner", "#random-work", "#shade-work"].map((place) => new Runner(document.querySelector(place)));
  const say = (headline, detail = "", tone = "") => showCard(byId("answer"), headline, detail, tone);
  /** The problem with the player's pieces, once it is known to have a solution. */
  let remaining = null;
  /** The solutions to browse, the position among them, and a random solution that is shown in their place. */
  let [solutions, position, random] = [[], 0, null];
  /** @type {{groups: Square[], pieces: Square[], idle: Square[]}} The marks that explain why there is no solution. */
  let reason = { groups: [], pieces: [], idle: [] };
  /** @type {number[][] | null} */
  let shares = null;

  /** @param {Square[]} squares @param {Square[]} others */
  function without(squares, others) {
    const known = new Set(others.map(String));
    return squares.filter((square) => !known.has(`${square}`));
  }

  /** The solution that is shown, and in a puzzle with regions the squares where the next solution differs. */
  function shown() {
    if (!byId("reveal").checked || solutions.length === 0) return { found: [], other: [] };
    const found = puzzle.squaresOf(random ?? solutions[position]);
    const next = puzzle.squaresOf(solutions[(position + 1) % solutions.length]);
    return { found, other: puzzle.about.has_regions && !random ? without(next, found) : [] };
  }

  function show() {
    const { found, other } = shown();
    const isShown = byId("reveal").checked && solutions.length > 0;
    byId("browse").hidden = solutions.length === 0;
    for (const id of ["earlier", "later"]) byId(id).hidden = !isShown || solutions.length < 2;
    const name = random ? "A random solution" : `Solution ${position + 1}`;
    const difference = other.length > 0 ? " The dashed pieces show where the next solution differs." : "";
    byId("solution").textContent = isShown ? `${name}: ${found.map((square) => `(${square})`).join(" ") || "the empty board"}.${difference}` : "";
    redraw();
  }

  /** @param {Ask} ask @param {object} problem @param {string} headline */
  async function showReason(ask, problem, headline) {
    say(headline, "", "wrong");
    const { fields, command } = await ask({ task: "explain", problems: [problem] }, "Looking for the reason");
    const { queens, blocks, groups = [], sentence: why, rules } = fields;
    const parts = [[queens, puzzle.about.piece], [blocks, "blocked square"]].filter(([squares]) => squares.length > 0);
    const causes = parts.map(([squares, noun]) => (squares.length > 1 ? counted(squares.length, noun) : noun));
    const { scene } = await puzzle.poseWithScene(ask);
    const blamed = scene.rules.filter(({ name }) => rules?.includes(name)).map(({ words }) => words);
    const words = [
      causes.length > 0 && `It is already impossible with the ${causes.join(" and ")} marked in red.`,
      why && sentence(why),
      !why && blamed.length > 0 && `No placement satisfies all of these rules: ${blamed.join("; ")}.`,
      !why && "There is no short reason; a search has to try many cases.",
    ];
    say(headline, words.filter(Boolean).join(" "), "wrong");
    byId("watch-fail").hidden = puzzle.squares("placed").length > 0;
    const pieces = [...queens, ...blocks];
    reason = { groups: groups.flat(), pieces, idle: without([...puzzle.squares("queens"), ...puzzle.squares("blocks")], pieces) };
    runner.show([], command);
  }

  /** @param {Posed} posed @param {bigint | null} count It is null while it is not known. */
  function showAnswer({ problem, about, hasObjective }, count) {
    const hasPlaced = puzzle.squares("placed").length > 0;
    const number = count === null ? "" : `${counted(count, "solution")}${hasPlaced ? " left" : ""}`;
    const rest = count > solutions.length ? `You can step through the first ${solutions.length}.` : "";
    const details = [number && `${number}.`, rest].filter(Boolean).join(" ");
    if (hasObjective) {
      say(`The ${about.objective} is ${counted(solutions[0].length, about.piece)}`, details, "good");
    } else if (about.has_regions && problem.queens.length === 0 && !hasPlaced && (count === 1n || solutions.length > 1)) {
      say(count === 1n ? "The solution is unique" : "The solution is not unique", details, count === 1n ? "good" : "");
    } else {
      say(number || "There is a solution", rest, "good");
    }
    show();
  }

  /** @param {Ask} ask @param {Posed} posed */
  async function showSize(ask, posed) {
    const problems = [await puzzle.withoutObjective(ask, posed)];
    const reply = await ask({ task: "size", problems }, "Making the formula").catch((refusal) => (refusal.kind === "input" ? null : Promise.reject(refusal)));
    byId("cnf-size").textContent = reply ? `As a CNF, the puzzle has ${counted(reply.fields.variables, "variable")} and ${counted(reply.fields.clauses, "clause")}.` : "";
  }

  /** @param {Ask} ask */
  async function work(ask) {
    const placed = puzzle.squares("placed");
    const posed = await puzzle.pose(ask);
    const { about, hasObjective } = posed;
    const none = placed.length > 0 ? "No solution is left" : "No solution";
    const { broken } = (await ask({ task: "judge", problems: [posed.problem], placed }, "Checking your pieces")).fields;
    if (broken.length > 0) return say(none, "The pieces on the board break a rule.", "wrong");

    const problem = { ...posed.problem, queens: [...posed.problem.queens, ...placed.map(String)] };
    if (!hasObjective) await unlessTimeout(showSize(ask, posed));
    const first = await ask({ task: "solve", problems: [problem], most: about.has_regions ? 2 : 1 }, hasObjective ? "Finding the best number of pieces" : "Looking for a solution");
    if (first.fields.length === 0) return showReason(ask, problem, none);
    const pieces = first.fields[0].length;
    if (hasObjective) {
      if (placed.length === 0) posed.optimum = pieces;
      const optimum = await puzzle.optimum(ask, posed);
      if (optimum !== pieces) return say(none, `With your pieces, the ${about.objective} is ${counted(pieces, about.piece)}. Without them, it is ${optimum}.`, "wrong");
    }
    [solutions, remaining] = [first.fields, problem];
    showAnswer(posed, first.is_exhaustive ? BigInt(solutions.length) : null);
    shade();
    if (hasObjective) await unlessTimeout(showSize(ask, posed));
    if (first.is_exhaustive) return runner.show([], first.command);

    const problems = [hasObjective ? puzzle.withPieces(problem, pieces) : problem];
    const listed = await unlessTimeout(ask({ task: "solve", problems, most: MAX_BROWSED, timeout: "1s" }, "Listing solutions"));
    const distinct = new Map([...solutions, ...(listed?.fields ?? [])].map((solution) => [`${puzzle.squaresOf(solution)}`, solution]));
    solutions = [...distinct.values()].slice(0, MAX_BROWSED);
    showAnswer(posed, null);
    const { text, command } = await ask({ task: "count", problems: [problem] }, "Counting");
    showAnswer(posed, BigInt(text));
    runner.show([], command);
  }

  /** The verdict explains a mistake in the puzzle. @param {{kind: string}} refusal */
  function showRefusal({ kind }) {
    if (byId("headline").textContent !== "Solving…") return;
    say(kind === "input" ? "There is nothing to solve yet" : "It is not known whether there is a solution");
    if (kind === "input") runner.show([]);
  }

  function shade() {
    shader.clear();
    shares = null;
    redraw();
    if (!byId("shade").checked || !remaining) return;
    shader.run(async (ask) => {
      const { fields } = await ask({ task: "count", by: "square", problems: [remaining] }, "Counting for each square");
      shares = fields.by_square.map((row) => row.map((count) => count / fields.count));
      redraw();
    });
  }

  function drop() {
    [runner, sampler, shader].forEach((own) => own.clear());
    [remaining, solutions, position, random, shares] = [null, [], 0, null, null];
    reason = { groups: [], pieces: [], idle: [] };
    byId("watch-fail").hidden = true;
    byId("cnf-size").textContent = "";
    say("Solving…");
  }

  function update() {
    drop();
    show();
    if (byId("solver").open) runner.run((ask) => work(ask).then(show), showRefusal);
  }

  /** @param {number} step */
  function browse(step) {
    position = (position + step + solutions.length) % solutions.length;
    random = null;
    show();
  }

  byId("earlier").addEventListener("click", () => browse(-1));
  byId("later").addEventListener("click", () => browse(1));
  byId("reveal").addEventListener("change", show);
  byId("shade").addEventListener("change", shade);
  byId("random").addEventListener("click", () => sampler.run(async (ask) => {
    const request = { task: "solve", problems: [remaining], random: true, seeds: [Math.floor(Math.random() * 1e9)], most: 1 };
    [random] = (await ask(request, "Drawing a random solution")).fields;
    byId("reveal").checked = true;
    show();
  }));
  // A script that opens or folds the card updates it anyway, so only the user's click is followed.
  byId("solver").firstElementChild.addEventListener("click", (event) => {
    event.preventDefault();
    byId("solver").open = !byId("solver").open;
    update();
  });

  return {
    drawing: () => ({ below: { broken: reason.groups }, above: { idle: reason.idle, ...shown() }, conflict: reason.pieces, shares }),
    hideSolutions() {
      byId("reveal").checked = false;
      byId("shade").checked = false;
      shade();
    },
    update,
    drop,
  };
}
