// Regions that are not painted: a new puzzle, or a pasted grid.
/* global Runner, byId, download, puzzle */
/* exported regionTools */

function regionTools() {
  const [place, runner] = [byId("regions"), new Runner(byId("regions-notice"))];

  /** @param {Ask} ask @param {string} text */
  async function take(ask, text) {
    const problem = { file: { text: { name: "the grid", text } }, rules: { name: "regions" } };
    const { n, regions, rules } = (await ask({ task: "problem", problems: [problem] }, "Reading the grid")).fields;
    // Only a title can tell the stars.
    puzzle.change({ n, regions, queens: [], blocks: [], stars: rules.stars > 1 ? rules.stars : puzzle.state.stars });
  }

  byId("new-puzzle").addEventListener("click", () => runner.run(async (ask) => {
    const request = { task: "generate", kind: "regions", size: `${puzzle.state.n}`, count: puzzle.state.stars, seeds: [1 + Math.floor(Math.random() * 1e6)] };
    const { text } = await ask(request, "Making a puzzle");
    byId("reveal").checked = false;
    await take(ask, text);
  }));
  byId("paste-grid").addEventListener("click", () => {
    [byId("paste-grid").ariaExpanded, byId("grid").hidden] = [byId("grid").hidden, !byId("grid").hidden];
    byId("grid").focus();
  });
  byId("grid").addEventListener("input", ({ target }) => (target.value.trim() ? runner.run((ask) => take(ask, target.value)) : runner.clear()));
  byId("save-grid").addEventListener("click", () => download("puzzle.txt", puzzle.grid().map((labels) => `${labels.join(",")}\n`).join("")));

  return {
    show: () => (place.hidden = !puzzle.about.has_regions),
    update: () => runner.clear(),
  };
}
