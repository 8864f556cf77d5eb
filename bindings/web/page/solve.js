// The first panel: the number of completions, and a solution or the reason why there is none.
/* global Runner, byId, counted, puzzle, sentence */
/* exported solvePanel */

function solvePanel() {
  const MOST_BROWSED = 200;
  const runner = new Runner(document.querySelector("#puzzle .runner"));
  /** The solutions to browse, the one that is shown, and what to draw on the board. */
  let [solutions, position, marks] = [[], 0, []];

  /** @param {string} headline @param {string} detail @param {string} tone */
  function say(headline, detail, tone) {
    byId("headline").textContent = headline;
    byId("detail").textContent = detail;
    byId("headline").parentElement.className = `card answer ${tone}`;
  }

  /** @param {Record<string, Square[]>[]} layers */
  function draw(...layers) {
    marks = layers;
    if (!byId("puzzle").hidden) puzzle.draw(...marks);
  }

  /** @param {number} next */
  function browse(next) {
    position = (next + solutions.length) % solutions.length;
    draw({ found: solutions[position].map((col, index) => [index + 1, col]) });
    byId("detail").textContent = `${solutions.length > 1 ? `Number ${position + 1}` : "On the board"}: [${solutions[position].join(", ")}]`;
    byId("browse").hidden = solutions.length < 2;
  }

  async function showReason(ask, { queens, blocks, minimal, sentence: why }) {
    const attacks = await ask({ task: "problem", problems: [{ n: `${puzzle.n}`, queens: queens.map(String) }], annotate: true }, "Looking for a solution");
    const parts = [[queens, "queen"], [blocks, "block"]].filter(([squares]) => squares.length > 0).map(([squares, noun]) => counted(squares.length, noun));
    const blame = parts.length === 0 ? [] : [`It is already impossible with the ${parts.join(" and ")} in red.`];
    const least = minimal && parts.length > 0 ? ["Each of them is needed for that."] : [];
    say("No solution", [...blame, ...(why ? [sentence(why)] : []), ...least].join(" "), "wrong");
    const reason = [...queens, ...blocks];
    const idle = [...puzzle.queens, ...puzzle.blocks].filter((square) => !reason.some((own) => `${own}` === `${square}`));
    draw({ out: attacks.fields.ruled_out }, { idle, conflict: reason });
  }

  async function work(ask) {
    const problems = [puzzle.request()];
    const explained = await ask({ task: "explain", problems }, "Looking for a solution");
    if (explained.fields.solvable === null) return say("Not known", explained.text, "");
    if (!explained.fields.solvable) {
      runner.show([], explained.command);
      return showReason(ask, explained.fields);
    }
    say("Solvable", "", "good");
    solutions = explained.fields.solutions;
    browse(0);
    const listed = await ask({ task: "solve", problems, most: MOST_BROWSED, timeout: "1s" }, "Listing solutions").catch((refusal) => {
      if (refusal.kind !== "timeout") throw refusal;
      return { fields: [] };
    });
    solutions.push(...listed.fields.filter((other) => `${other}` !== `${solutions[0]}`));
    browse(0);
    const { fields, command } = await ask({ task: "count", problems }, "Counting");
    byId("headline").textContent = counted(fields.count, puzzle.queens.length > 0 ? "completion" : "solution");
    byId("shown").textContent = fields.count > solutions.length ? `The first ${solutions.length} can be shown.` : "";
    runner.show([], command);
  }

  byId("earlier").addEventListener("click", () => browse(position - 1));
  byId("later").addEventListener("click", () => browse(position + 1));
  byId("share").addEventListener("click", async () => {
    const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    byId("shared").textContent = isCopied ? "Copied." : "Copy it from the address bar: it holds your puzzle.";
  });
  return {
    show: () => puzzle.draw(...marks),
    update() {
      say("Solving…", "", "");
      [byId("browse").hidden, byId("shown").textContent] = [true, ""];
      draw();
      runner.show([]);
      runner.run(work, () => byId("detail").textContent || say("Not known", "", ""));
    },
  };
}
