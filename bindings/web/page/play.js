// The Puzzle tab. It joins the editors, the verdict and the solver, and draws what they show on the board.
/* global byId, puzzle, regionTools, rulesEditor, solverCard, verdictCard */
/* exported playPanel */

function playPanel({ rules }) {
  const editor = rulesEditor(rules);
  const solver = solverCard(draw);
  const regions = regionTools(solver.hideSolutions);
  const verdict = verdictCard(editor, draw);
  /** The problem and the pieces that the verdict is about. */
  let judged = null;

  function draw() {
    if (byId("puzzle").hidden) return;
    const [own, solved] = [verdict.drawing(), solver.drawing()];
    const below = { ...own.below, ...solved.below, broken: [...(own.below.broken ?? []), ...(solved.below.broken ?? [])] };
    const conflict = [...own.conflict, ...solved.conflict];
    puzzle.draw(below, { queen: puzzle.squares("placed"), ...solved.above, conflict }, { reasons: own.reasons, shares: solved.shares });
  }

  return {
    hideSolutions: solver.hideSolutions,
    show() {
      editor.show();
      regions.show();
      const key = `${puzzle.key()} ${puzzle.squares("placed").join(" ")}`;
      if (key !== judged) {
        judged = key;
        verdict.update();
        solver.update();
      }
      draw();
    },
    drop() {
      judged = null;
      verdict.drop();
      solver.drop();
    },
  };
}
