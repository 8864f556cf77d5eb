// One engine's card: its board, counters, sentence, lists and picture.
/* global boardPicture, countUpTo, drawCurve, drawTree, escaped, graphPicture */
/* exported showCard */

const COUNTERS = { place: "placements", remove: "backtracks", reject: "rejected", revise: "revisions", match: "Hall sets", "dead-end": "dead ends", move: "moves", uphill: "worse moves", decide: "decisions", propagate: "propagations", conflict: "conflicts", learn: "learned", backjump: "jumps back", restart: "restarts", block: "blocking clauses", layer: "layers", merge: "merges", solution: "solutions" };
const LONGEST_LIST = 200;

/** What a run of propagation did, in one sentence. @param {Recording} recording @param {Step[]} run @param {string} piece */
function foldedSentence(recording, run, piece) {
  const queens = run.filter((step) => step.row && step.literals[0] > 0).map((step) => `(${step.row},${step.col})`);
  const struck = run.filter((step) => step.row && step.literals[0] < 0).length;
  const others = run.length - queens.length - struck;
  const parts = [
    struck > 0 && `rules out ${struck} square${struck > 1 ? "s" : ""}`,
    queens.length > 0 && `forces ${queens.length > 1 ? `${piece}s` : `a ${piece}`} on ${queens.join(" ")}`,
    others > 0 && `sets ${others > 3 ? `${others} ${others < run.length ? "other " : ""}variables` : run.filter((step) => !step.row).map((step) => recording.name(step.literals[0])).join(", ")}`,
  ];
  return `Unit propagation ${parts.filter(Boolean).join(" and ")}.`;
}

/** Draws a line for each level. Each literal links to the step that set it. @param {Recording} recording @param {number} time @param {number} since */
function trailList(recording, time, since) {
  const levels = [];
  recording.trail(time).forEach((link) => (levels[link.level] ??= []).push(link));
  const chip = (link) => {
    const why = link.kind === "propagate" ? `forced by ${recording.clause([link.literal, ...link.reason])}` : link.kind === "decide" ? "a decision" : "the opposite of a failed decision";
    const classes = [link.kind, link.literal > 0 ? "true" : "false", link.time > since ? "new" : ""].join(" ");
    return `<a class="${classes}" href="#" data-time="${link.time}" title="${escaped(why)}">${escaped(recording.name(link.literal))}</a>`;
  };
  const line = (links, level) => {
    // What a level has ruled out shows on the board, so only the current one lists it.
    const isShown = (link, index) => link.kind !== "propagate" || (level === levels.length - 1 ? index >= links.length - 24 : link.literal > 0 && index >= links.length - 24);
    const shown = links.filter(isShown);
    const more = shown.length < links.length ? `<span class="soft">+${links.length - shown.length}</span>` : "";
    return `<li><span class="level">${level}</span><span>${shown.map(chip).join(" ")} ${more}</span></li>`;
  };
  return `<h3>Trail, by level</h3><ul class="trail">${levels.map(line).join("")}</ul>`;
}

/** @param {Recording} recording @param {string} title @param {number[]} times @param {number} most @param {number} now */
function clauseList(recording, title, times, most, now) {
  const first = Math.max(times.length - most, 0);
  const item = (time, index) => `<li class="${time === now ? "new" : ""}"><span class="level">${first + index + 1}</span><span>${escaped(recording.clause(recording.steps[time - 1].literals))}</span></li>`;
  return `<h3>${title}</h3><ul class="clauses">${times.slice(first).map(item).join("")}</ul>`;
}

/** The attacking pairs at the start of this run, and after each move. @param {Puzzle} puzzle @param {Recording} recording @param {number} time */
function costs(puzzle, recording, time) {
  const nextRestart = recording.times.restart?.find((restart) => restart > time) ?? Infinity;
  const start = recording.timesOf("place", nextRestart).at(-1) ?? 0;
  const first = puzzle.groups.clashes(recording.queensAt(start)).length;
  return time < start ? [] : [first, ...recording.timesOf("move", time).filter((move) => move > start).map((move) => recording.steps[move - 1].cost)];
}

/** Keeps the graph's text legible. A graph that does not fit scrolls instead of shrinking. @param {SVGElement} graph @param {Recording} recording @param {number} time */
function showGraph(graph, recording, time) {
  const [room, isCut] = [graph.parentElement, recording.steps[time - 1].kind === "learn"];
  const [width, height] = [room.clientWidth, getComputedStyle(room).position === "static" ? room.clientWidth : room.clientHeight];
  const { viewBox, inside } = graphPicture(recording, isCut ? time - 1 : time, isCut, height / width);
  const scale = Math.min(1.6, Math.max(0.9, Math.min((width - 1) / viewBox[2], (height - 1) / viewBox[3])));
  graph.setAttribute("viewBox", viewBox.join(" "));
  Object.assign(graph.style, { width: `${scale * viewBox[2]}px`, height: `${scale * viewBox[3]}px` });
  graph.innerHTML = inside;
  room.scrollTo(room.scrollWidth, (room.scrollHeight - room.clientHeight) / 2);
  return room.scrollWidth > room.clientWidth || room.scrollHeight > room.clientHeight;
}

/** @param {HTMLElement} card @param {Puzzle} puzzle @param {Recording} recording @param {number} time @param {{columns: number, levels: number}} scale */
function showPicture(card, puzzle, recording, time, scale) {
  const [figure, canvas, graph] = ["figure", "canvas", ".graph"].map((selector) => card.querySelector(selector));
  const kind = recording.steps[time - 1]?.kind;
  const isGraph = recording.style === "solver" && (kind === "conflict" || kind === "learn");
  figure.className = isGraph ? "shows-graph" : "";
  const captions = { tree: "Search tree", local: "Attacking pairs over time", solver: "Tree of decisions", layers: "States in each layer" };
  const cut = kind === "learn" ? ", cut at the first unique implication point" : "";
  card.querySelector("figcaption").textContent = isGraph ? `Implication graph${cut}` : captions[recording.style];
  if (isGraph) {
    if (showGraph(graph, recording, time)) card.querySelector("figcaption").append("; it scrolls");
  } else if (recording.style === "local") {
    drawCurve(canvas, costs(puzzle, recording, time), "moves");
  } else if (recording.style === "layers") {
    drawCurve(canvas, [1, ...recording.timesOf("layer", time).map((layer) => recording.steps[layer - 1].states)], "squares");
  } else if (recording.style !== "oracle") {
    drawTree(canvas, recording, time, scale);
  }
}

/**
 * @param {HTMLElement} card @param {Puzzle} puzzle @param {Recording} recording
 * @param {{time: number, since: number, fold: number, isOpen: boolean, isBehind: boolean, scale: {columns: number, levels: number}}} moment
 *   The events after `since` are this step's. `fold` is the length of its run of propagation.
 */
function showCard(card, puzzle, recording, { time, since, fold, isOpen, isBehind, scale }) {
  const side = Math.max(puzzle.n, puzzle.width);
  const isOver = time === recording.steps.length;
  const board = card.querySelector(".board");
  board.setAttribute("viewBox", `${-7 * side} ${-7 * side} ${100 * puzzle.width + 7.5 * side} ${100 * puzzle.n + 7.5 * side}`);
  board.innerHTML = boardPicture(puzzle, recording, time, since);

  const kinds = Object.keys(COUNTERS).filter((kind) => kind in recording.times && !(kind === "backjump" && recording.style === "solver"));
  const counter = (kind) => `<div><dt>${COUNTERS[kind]}</dt><dd data-kind="${kind}">${countUpTo(recording.times[kind], time)}</dd></div>`;
  card.querySelector(".counters").innerHTML = kinds.map(counter).join("");

  const text = time - since > 1 ? foldedSentence(recording, recording.steps.slice(since, time), puzzle.piece) : recording.steps[time - 1]?.text;
  card.querySelector(".sentence").textContent = [text ?? (isOver ? "" : "Nothing has been tried yet. Press Play or Step."), isOver ? recording.about.ending : ""].join(" ").trim();
  const steps = recording.stops.length - 1;
  const end = recording.about.truncated ? "cut off" : { complete: "finished", "gave-up": "gave up" }[recording.about.status] ?? "stopped";
  card.querySelector(".finished").classList.toggle("good", end === "finished");
  card.querySelector(".finished").textContent = isBehind ? `${end} after ${steps} step${steps === 1 ? "" : "s"}` : "";
  const opener = card.querySelector(".open");
  opener.hidden = fold < 2;
  opener.textContent = isOpen ? `Fold these ${fold} steps` : `Open these ${fold} steps`;

  const lists = card.querySelector(".lists");
  if (recording.style === "solver") {
    const learned = recording.timesOf("learn", time);
    lists.innerHTML = (learned.length > 0 && learned.at(-1) < time && card.matches(".alone *") ? clauseList(recording, "Last learned clause", learned, 1, time) : "") + trailList(recording, time, since);
  } else if (recording.style === "oracle") {
    const answer = isOver && recording.about.ending.includes("unsatisfiable") ? '<p class="answer">Last answer: unsatisfiable</p>' : "";
    lists.innerHTML = clauseList(recording, "Blocking clauses", recording.timesOf("block", time), LONGEST_LIST, time) + answer;
  }
  lists.scrollTop = lists.scrollHeight;
  showPicture(card, puzzle, recording, time, scale);
}
