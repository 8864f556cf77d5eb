// Judges the pieces that the player has placed.
/* global Runner, byId, counted, puzzle, sentence, showCard, unlessTimeout */
/* exported verdictCard */

/** @param {ReturnType<typeof rulesEditor>} editor @param {() => void} redraw */
function verdictCard(editor, redraw) {
  const MAX_SENTENCES = 3;
  const NOTHING = { broken: [], uncovered: [], needs: [], ruled_out: [] };
  const runner = new Runner(byId("verdict-work"));
  const say = (headline, detail, tone = "") => showCard(byId("verdict"), headline, detail, tone);
  let judgement = NOTHING;

  /** @param {string[]} clauses */
  function firstFew(clauses) {
    const rest = clauses.length - MAX_SENTENCES;
    return [...clauses.slice(0, MAX_SENTENCES).map(sentence), ...(rest > 0 ? [`There ${rest === 1 ? "is" : "are"} ${rest} more like this.`] : [])].join(" ");
  }

  /** Returns whether a placement with a better number of pieces exists, or null if that is not found in time. @param {Ask} ask @param {Posed} posed @param {number} pieces */
  async function canBeBeaten(ask, posed, pieces) {
    const wantsFewest = posed.about.objective === "fewest";
    if (wantsFewest && pieces === 0) return false;
    // A better placement is often found at once, even where the best number is out of reach.
    const problems = [puzzle.withPieces(posed.problem, wantsFewest ? `..${pieces - 1}` : `${pieces + 1}..`)];
    const quick = posed.optimum === undefined && (await unlessTimeout(ask({ task: "solve", problems, most: 1, timeout: "1s" }, "Looking for a better placement")));
    if (quick) return quick.fields.length > 0;
    const optimum = await unlessTimeout(puzzle.optimum(ask, posed));
    return optimum === null ? null : optimum !== pieces;
  }

  /** @param {Ask} ask @param {Posed} posed @param {number} pieces */
  async function judgeNumber(ask, posed, pieces) {
    const { objective, piece } = posed.about;
    const valid = `The placement has ${counted(pieces, piece)} and satisfies every rule`;
    // This stays if the search is stopped or runs out of time.
    say("Valid", `${valid}. It is not known yet whether that is the ${objective} possible.`);
    const isBeaten = await canBeBeaten(ask, posed, pieces);
    if (isBeaten) say("Valid, but not the best", `${valid}, but there is a placement with ${objective === "fewest" ? "fewer" : "more"}.`);
    else if (isBeaten === false) say("Solved", `${valid}. That is the ${objective} possible.`, "good");
    else say("Valid", `${valid}. The time ran out before the page could tell whether that is the ${objective} possible.`);
  }

  /** @param {Ask} ask */
  async function work(ask) {
    const placed = puzzle.squares("placed");
    const posed = await puzzle.pose(ask);
    const { piece } = posed.about;
    judgement = (await ask({ task: "judge", problems: [posed.problem], placed }, "Checking your pieces")).fields;
    redraw();
    const { broken, uncovered, needs } = judgement;
    const pieces = placed.length + posed.problem.queens.length;
    const isValid = broken.length + uncovered.length + needs.length === 0;
    const cover = uncovered.length > 0 ? `${counted(uncovered.length, "square")} with an orange dot ${uncovered.length === 1 ? "is" : "are"} not covered yet. ` : "";
    if (broken.length > 0) say("A rule is broken", `${firstFew(broken.map(({ words }) => words))} ${cover}`, "wrong");
    else if (placed.length === 0 && (pieces === 0 || !isValid)) say("Your turn", `Tap a square to place a ${piece}, and tap it again to take the ${piece} back. ${cover}`);
    else if (!isValid) say("Not finished yet", `No rule is broken so far. ${cover}${firstFew(needs)}`);
    else if (!posed.hasObjective) say("Solved", `The placement has ${counted(pieces, piece)} and satisfies every rule.`, "good");

    editor.list((await puzzle.poseWithScene(ask)).scene.rules);
    if (isValid && pieces > 0 && posed.hasObjective) await judgeNumber(ask, posed, pieces);
  }

  /** @param {{kind: string, message: string, line?: number}} refusal */
  function showRefusal({ kind, message, line }) {
    if (kind === "input") {
      const words = sentence(line ? message.replace(/^.*?line \d+: /, "") : message);
      say(line ? `The rules have a mistake in line ${line}` : "This is not a puzzle yet", words, "wrong");
      editor.list([], line && { line, words });
      runner.show([]);
    } else if (judgement === NOTHING) {
      say("Not checked", "");
    }
  }

  return {
    drawing: () => ({
      below: { out: judgement.ruled_out.map(([square]) => square), uncovered: judgement.uncovered, broken: judgement.broken.flatMap(({ group }) => group) },
      conflict: judgement.broken.flatMap(({ pieces }) => pieces),
      reasons: judgement.ruled_out.map(([square, reason]) => [square, `(${square}) is ${reason}.`]),
    }),
    update() {
      judgement = NOTHING;
      say("Checking…", "");
      editor.list(null);
      runner.run(work, showRefusal);
    },
    drop: () => runner.clear(),
  };
}
