// Starts the page, and keeps its tabs, its puzzle and its address in step.
/* global Runner, board, boardTools, byId, cnfPanel, element, link, loadCore, markPanel, moveFocus, puzzle, racePanel, setAddress, solvePanel, watchPanel */

/**
 * A panel has `update`, for when it is seen with another puzzle. It may have `drop`, for when the puzzle
 * that it shows is gone, and `show`, for whenever it is seen.
 * @type {Record<string, {update: () => void, drop?: () => void, show?: () => void, seen?: State}>}
 */
let panels;
let showTools;
/** @type {string[]} */
let builtInRules;
let tab = "puzzle";
/** While the address is followed, it is not written. */
let isFollowing = false;
const tabs = [...document.querySelectorAll("[role=tab]")];
const nameOf = (button) => button.getAttribute("aria-controls");

function refresh() {
  document.body.dataset.tab = tab;
  for (const button of tabs) {
    const isOpen = nameOf(button) === tab;
    [button.ariaSelected, button.tabIndex, byId(nameOf(button)).hidden] = [isOpen, isOpen ? 0 : -1, !isOpen];
  }
  for (const label of document.querySelectorAll(".your-puzzle")) label.textContent = `Your puzzle: ${puzzle.words()}`;
  showTools();
  for (const [name, panel] of Object.entries(panels).filter(([, { seen }]) => seen !== puzzle.state)) {
    panel.seen = name === tab ? puzzle.state : undefined;
    if (name === tab) panel.update();
    else panel.drop?.();
  }
  panels[tab].show?.();
}

/** What the address has, or stands for. */
let shared = null;

function changed() {
  if (link.write(tab) !== shared) {
    [shared, byId("shared").textContent] = [link.write(tab), "The address always holds your puzzle."];
    if (!isFollowing) {
      notices.clear();
      setAddress(shared);
    }
  }
  refresh();
}

/** An address that cannot be read leaves the puzzle as it was, and says why. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const follow = (state) => {
    [tab, isFollowing] = [tabs.map(nameOf).find((name) => name === address.get("tab")) ?? "puzzle", true];
    // At the start there is nothing to undo.
    if (shared === null) puzzle.state = state;
    puzzle.change(state);
    changed();
    isFollowing = false;
  };
  return notices.run(
    async (ask) => follow(await link.read(address, builtInRules, ask)),
    () => {
      notices.result.firstChild.prepend("The puzzle in the address is not shown. ");
      follow(puzzle.state);
    },
  );
}

/** @param {HTMLElement} button */
function openTab(button) {
  tab = nameOf(button);
  changed();
  moveFocus(tabs, button);
}

function listen() {
  tabs.forEach((button, index) => {
    button.addEventListener("click", () => openTab(button));
    button.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) openTab(tabs.at((index + step) % tabs.length));
    });
  });
  byId("edit").addEventListener("click", () => openTab(byId("tab-puzzle")));
  byId("watch-fail").addEventListener("click", () => openTab(byId("tab-watch")));
  byId("share").addEventListener("click", async () => {
    const isCopied = await navigator.clipboard?.writeText(new URL(shared, location.href).href).then(() => true, () => false);
    byId("shared").textContent = isCopied ? "Copied." : "Copy it from the address bar: it holds your puzzle.";
  });
  window.addEventListener("hashchange", followAddress);
  puzzle.onchange = changed;
}

async function start() {
  await loadCore();
  await notices.run(async (ask) => {
    const { catalogue, tints } = (await ask({ task: "engines" }, "Starting")).fields;
    Object.assign(puzzle, { state: puzzle.FIRST, about: (await ask({ task: "rules" }, "Starting")).fields });
    [board.tints, builtInRules, showTools] = [tints, catalogue.rules.map(({ name }) => name), boardTools()];
    panels = { puzzle: solvePanel(catalogue), watch: watchPanel(catalogue), race: racePanel(catalogue), cnf: cnfPanel(catalogue), check: markPanel() };
  });
  if (!panels) return;
  listen();
  await followAddress();
}

const notices = new Runner(byId("notice"));
start().catch((error) => {
  notices.show([element("p", { className: "card verdict wrong" }, `The page cannot start (${error.message}). It needs a browser of 2023 or later, with WebAssembly.`)]);
});
