// The regions as text, as a new random puzzle, and as a file.
/* global Runner, byId, counted, download, puzzle, typingStroke */
/* exported regionTools */

/** @param {() => void} hideSolutions */
function regionTools(hideSolutions) {
  const box = byId("grid");
  const runner = new Runner(byId("regions-notice"));
  /** The grid that the text in the box stands for. While the text has a mistake, it is the last grid without one. */
  let shown = null;

  function gridAsText() {
    const grid = puzzle.grid();
    const separator = grid.flat().every((label) => [...label].length === 1) ? "" : ",";
    return grid.map((labels) => `${labels.join(separator)}\n`).join("");
  }

  /** Reads text in the form that the box shows. Unlike the core, it accepts any number of regions. @param {string} text */
  function plainGrid(text) {
    const rows = text.trim().split(/\r?\n/).map((line) => (line.includes(",") ? line.split(",").map((label) => label.trim()) : [...line.trim()]));
    const isGrid = rows.length <= puzzle.MAX_SIDE && rows.every((labels) => labels.length === rows.length && labels.every((label) => /^[^\s;|"'[\]]+$/.test(label)));
    return isGrid ? rows : null;
  }

  /** Lets the core read a grid in any form that the command line accepts. @param {Ask} ask @param {string} text */
  async function read(ask, text) {
    const problem = { file: { text: { name: "the grid", text } }, rules: { name: "regions" } };
    const { n, regions, rules } = (await ask({ task: "problem", problems: [problem] }, "Reading the grid")).fields;
    return { n, width: n, regions, stars: rules.stars > 1 ? rules.stars : puzzle.state.stars };
  }

  /** Changes the puzzle, and leaves the text in the box as it was typed. @param {Partial<State>} changes @param {object} stroke */
  function takeTyped(changes, stroke) {
    shown = JSON.stringify(changes.regions);
    puzzle.change(changes, stroke);
  }

  box.addEventListener("input", (event) => {
    const [regions, stroke] = [plainGrid(box.value), typingStroke(event)];
    runner.clear();
    if (regions) takeTyped({ n: regions.length, width: regions.length, regions }, stroke);
    else if (box.value.trim()) runner.run(async (ask) => takeTyped(await read(ask, box.value), stroke));
  });
  byId("new-puzzle").addEventListener("click", () => runner.run(async (ask) => {
    const request = { task: "generate", kind: "regions", size: `${puzzle.state.n}`, count: puzzle.state.stars, seeds: [1 + Math.floor(Math.random() * 1e6)] };
    const changes = await read(ask, (await ask(request, "Making a puzzle")).text);
    hideSolutions();
    puzzle.change({ ...changes, placed: [], queens: [], blocks: [], walls: [] });
  }));
  byId("paste-grid").addEventListener("click", () => {
    box.hidden = !box.hidden;
    byId("paste-grid").ariaExpanded = !box.hidden;
    box.focus();
  });
  byId("save-grid").addEventListener("click", () => {
    const stars = puzzle.about.has_stars ? `# ${counted(puzzle.state.stars, "star")}\n` : "";
    download("puzzle.txt", stars + puzzle.grid().map((labels) => `${labels.join(",")}\n`).join(""));
    // The file has no place for pieces, blocks and walls, so the command names them.
    runner.run(async (ask) => runner.show([], (await ask({ task: "scene", problems: [(await puzzle.pose(ask)).problem] }, "Saving")).command));
  });

  return {
    show() {
      byId("regions").hidden = !puzzle.about.has_regions;
      if (JSON.stringify(puzzle.grid()) === shown) return;
      shown = JSON.stringify(puzzle.grid());
      box.value = gridAsText();
      box.rows = Math.min(puzzle.state.n + 1, 12);
      runner.clear();
    },
  };
}
