// Starts the page, and keeps its tabs, its puzzle and its address in step.
/* global Runner, board, byId, cnfPanel, element, loadCore, markPanel, moveFocus, puzzle, racePanel, solvePanel, watchPanel */

/**
 * A panel may have `start`, for when it is first seen, `update`, for when it is seen with another
 * puzzle, and `show`, for whenever it is seen.
 * @type {Record<string, {start?: () => void, update?: () => void, show?: () => void, seen?: string}>}
 */
let panels;
let tab = "puzzle";
const tabs = [...document.querySelectorAll("[role=tab]")];
const nameOf = (button) => button.getAttribute("aria-controls");

function refresh() {
  document.body.dataset.tab = tab;
  for (const button of tabs) {
    const isOpen = nameOf(button) === tab;
    [button.ariaSelected, button.tabIndex, byId(nameOf(button)).hidden] = [isOpen, isOpen ? 0 : -1, !isOpen];
  }
  byId("size").textContent = `n = ${puzzle.n}`;
  [byId("smaller").ariaDisabled, byId("larger").ariaDisabled] = [puzzle.n === 1, puzzle.n === puzzle.LARGEST_N];
  for (const label of document.querySelectorAll(".your-puzzle")) label.textContent = `Your puzzle: ${puzzle.words()}`;
  const [panel, address] = [panels[tab], puzzle.address()];
  if (!panel.seen) panel.start?.();
  if (panel.seen !== address) panel.update?.();
  panel.seen = address;
  panel.show?.();
}

/** @param {() => void} change */
function act(change) {
  change();
  notices.show([]);
  refresh();
  history.replaceState(null, "", `#${puzzle.address()}${tab === "puzzle" ? "" : `&tab=${tab}`}`);
}

/** An address that cannot be read leaves the puzzle as it was, and says why. */
async function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  tab = tabs.map(nameOf).find((name) => name === address.get("tab")) ?? "puzzle";
  await notices.run(async (ask) => {
    if (!["n", "queens", "blocks"].some((name) => address.has(name))) return;
    const { fields } = await ask({ task: "problem", problems: [puzzle.requestIn(address)] }, "Reading the address");
    Object.assign(puzzle, fields);
  }, () => notices.result.firstChild.prepend("The puzzle in the address is not shown. "));
  refresh();
}

function listen() {
  board.listen((square, kind) => act(() => puzzle.toggle(square, kind)));
  byId("smaller").addEventListener("click", () => act(() => puzzle.resize(puzzle.n - 1)));
  byId("larger").addEventListener("click", () => act(() => puzzle.resize(puzzle.n + 1)));
  byId("clear").addEventListener("click", () => act(() => Object.assign(puzzle, { queens: [], blocks: [] })));
  tabs.forEach((button, index) => {
    button.addEventListener("click", () => act(() => (tab = nameOf(button))));
    button.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      moveFocus(tabs, tabs.at((index + step) % tabs.length));
      document.activeElement.click();
    });
  });
  window.addEventListener("hashchange", followAddress);
}

async function start() {
  await loadCore();
  await notices.run(async (ask) => {
    const { catalogue, crown } = (await ask({ task: "engines" }, "Starting")).fields;
    board.crown = crown;
    for (const place of document.querySelectorAll("[data-mark]")) place.innerHTML = board.picture([place.dataset.mark]);
    panels = { puzzle: solvePanel(), watch: watchPanel(catalogue), race: racePanel(catalogue), cnf: cnfPanel(catalogue), check: markPanel() };
  });
  if (!panels) return;
  listen();
  await followAddress();
}

const notices = new Runner(byId("notice"));
start().catch((error) => {
  notices.show([element("p", { className: "card verdict wrong" }, `The page cannot start (${error.message}). It needs a browser of 2023 or later, with WebAssembly.`)]);
});
