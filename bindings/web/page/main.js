// Starts the page, and keeps its tabs, its puzzle, its address and its storage in step.
/* global EditHistory, Runner, board, boardTools, byId, cnfPanel, element, exercise, link, loadCore, markPanel, playPanel, puzzle, racePanel, remembered, setAddress, watchPanel */

/**
 * Each tab has a panel. `update` is called when the panel is shown with another problem than before, `drop` when
 * the problem changes while the panel is hidden, and `show` after every change while it is visible.
 * @type {Record<string, {update?: () => void, drop?: () => void, show?: () => void, seen?: string}>}
 */
let panels;
let showTools;
/** @type {string[]} */
let builtInRules;
let tab = "puzzle";
/** The address that the page wrote or followed last. */
let currentLink = null;
const tabs = [...document.querySelectorAll("[role=tab]")];
const nameOf = (button) => button.getAttribute("aria-controls");

function refresh() {
  document.body.dataset.tab = tab;
  for (const button of tabs) {
    button.ariaSelected = nameOf(button) === tab;
    byId(nameOf(button)).hidden = nameOf(button) !== tab;
  }
  for (const label of document.querySelectorAll(".your-puzzle")) label.textContent = `Your puzzle: ${puzzle.words()}`;
  exercise.show();
  showTools();
  const key = puzzle.key();
  for (const [name, panel] of Object.entries(panels).filter(([, { seen }]) => seen !== key)) {
    panel.seen = name === tab ? key : undefined;
    if (name === tab) panel.update?.();
    else panel.drop?.();
  }
  panels[tab].show?.();
}

/** Stores the document for a reload. If the storage is full, the oldest steps of the history are left out. */
function save() {
  const { state, earlier, later } = puzzle.history;
  const last = (steps, count) => steps.slice(Math.max(0, steps.length - count));
  for (const count of [EditHistory.MAX_STEPS, 50, 5, 0]) {
    if (remembered("document", { state, earlier: last(earlier, count), later: last(later, count), tab })) return;
  }
}

function changed() {
  if (link.write(tab) !== currentLink) {
    currentLink = link.write(tab);
    if (!notices.job) notices.clear();
    setAddress(currentLink);
  }
  save();
  refresh();
}

/** Opens the puzzle of the address, as a change that can be undone. @param {boolean} isFirst Whether the page has no document yet. */
function followAddress(isFirst) {
  const address = new URLSearchParams(location.hash.slice(1));
  remembered("address is new", true);
  const follow = (state) => {
    remembered("address is new", false);
    tab = tabs.map(nameOf).find((name) => name === address.get("tab")) ?? "puzzle";
    if (isFirst || link.write(tab, state) !== link.write(tab)) {
      if (isFirst) puzzle.history = new EditHistory({ state });
      else puzzle.history.change(state);
      exercise.open();
      panels.puzzle.hideSolutions();
    }
    currentLink = link.write(tab);
    changed();
  };
  return notices.run(
    async (ask) => follow(await link.read(address, builtInRules, ask)),
    () => {
      notices.result.firstChild.prepend("The puzzle in the address cannot be shown. ");
      follow(puzzle.state);
    },
  );
}

/** @param {HTMLElement} button */
function openTab(button) {
  tab = nameOf(button);
  changed();
  button.focus();
}

/** @param {KeyboardEvent} event */
function undoByKey(event) {
  const direction = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (tab !== "puzzle" || !direction || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  puzzle.step(direction);
}

function listen() {
  for (const button of tabs) button.addEventListener("click", () => openTab(button));
  byId("edit").addEventListener("click", () => openTab(byId("tab-puzzle")));
  byId("watch-fail").addEventListener("click", () => openTab(byId("tab-watch")));
  document.addEventListener("keydown", undoByKey);
  window.addEventListener("hashchange", () => followAddress(false));
  exercise.listen();
  puzzle.onchange = changed;
}

async function start() {
  await loadCore();
  const saved = remembered("document");
  puzzle.history = new EditHistory({ ...saved, state: { ...puzzle.FIRST, ...saved?.state } });
  await notices.run(async (ask) => {
    const { catalogue, tints } = (await ask({ task: "engines" }, "Starting")).fields;
    puzzle.about = (await ask({ task: "rules" }, "Starting")).fields;
    board.tints = tints;
    builtInRules = catalogue.rules.map(({ name }) => name);
    showTools = boardTools();
    panels = { puzzle: playPanel(catalogue), watch: watchPanel(catalogue), race: racePanel(catalogue), cnf: cnfPanel(catalogue), check: markPanel() };
  });
  if (!panels) return;
  listen();
  // After many quick changes the address lags behind, so a reload trusts the stored document.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (saved && isReload && !remembered("address is new")) {
    tab = saved.tab;
    changed();
  } else {
    await followAddress(!saved);
  }
}

const notices = new Runner(byId("notice"));
start().catch((error) => {
  notices.show([element("p", { className: "card verdict wrong" }, `The page cannot start (${error.message}). It needs a browser from 2023 or later, with WebAssembly.`)]);
});
