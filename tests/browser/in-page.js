// Checks that run inside a page. Each returns what is wrong.
/* global document, getComputedStyle, innerWidth, KeyboardEvent, NodeFilter */
"use strict";

/**
 * Steps through the trace of one engine with the keyboard, opening each run of propagation, and holds
 * the board against its own replay of the events that `trace --format json` gave.
 */
function everyStep(events, givens, numbering) {
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const marked = (...names) => [...document.querySelectorAll(names.map((name) => `.board [data-mark=${name}]`).join())].map((mark) => mark.dataset.square).sort();
  let [queens, trail] = [[], []];
  for (const [index, event] of events.entries()) {
    press("ArrowRight");
    const opener = document.querySelector(".open");
    if (!opener.hidden && opener.textContent.startsWith("Open")) press("o");

    const here = `${event.row},${event.col}`;
    if (["remove", "move"].includes(event.kind)) queens = queens.filter((queen) => queen !== String(event.from ?? here));
    if (["place", "move"].includes(event.kind)) queens.push(here);
    if (["ask", "optimum"].includes(event.kind)) queens = [];
    if (event.kind === "model") queens = event.squares.map(String);
    if (event.level !== undefined) {
      trail = trail.filter(([level]) => level <= event.level);
      if (["decide", "propagate", "backjump"].includes(event.kind) && event.literals) trail.push([event.level, event.literals[0]]);
      const holds = (literal) => trail.some(([, own]) => own === literal);
      queens = numbering.filter(([square, literals]) => literals.every(holds) && !givens.includes(square)).map(([square]) => square);
    }
    const expected = (event.kind === "solution" ? event.squares.map(String) : [...queens, ...givens]).sort();
    const graph = (selector) => [...document.querySelectorAll(`.shows-graph ${selector}`)].flatMap((box) => box.dataset.literals.split(",").map((literal) => -literal)).sort().join();
    const checks = {
      sentence: document.querySelector(".sentence").textContent.startsWith(event.text),
      queens: marked("queen", "decided", "forced", "solved", "given").join(" ") === expected.join(" "),
      rings: marked("given").join(" ") === givens.join(" "),
      rejected: marked("rejected").join() === (event.kind === "reject" ? here : ""),
      struck: !["strike", "revise"].includes(event.kind) || marked("struck").join(" ") === event.squares.map(String).sort().join(" "),
      implied: !(event.kind === "propagate" && event.row && event.literals[0] < 0) || marked("struck").join() === here,
      attacks: event.kind !== "move" || document.querySelectorAll(".board .attack").length === event.cost,
      cut: event.kind !== "learn" || graph(".on-cut") === [...event.literals].sort().join(),
    };
    const failed = Object.keys(checks).find((name) => !checks[name]);
    if (failed) return `event ${index + 1}, "${event.text}": ${failed}`;
  }
  return null;
}

/** Text that runs out of the window, or out of a box that hides the rest. */
function clipped() {
  if (document.documentElement.scrollWidth > innerWidth) return "the page is wider than the window";
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    if (text.width === 0 || texts.currentNode.data.trim() === "") continue;
    for (let box = texts.currentNode.parentElement; box !== document.body; box = box.parentElement) {
      if (box.matches(".scroller")) break;
      const frame = box.getBoundingClientRect();
      const hides = getComputedStyle(box).overflow !== "visible" || box.matches(".card");
      if (hides && (text.left < frame.left - 2 || text.right > frame.right + 2 || text.top < frame.top - 2 || text.bottom > frame.bottom + 2)) return texts.currentNode.data;
    }
  }
  return null;
}

/** Two labels of the board that overlap. */
function collision() {
  const labels = [...document.querySelectorAll(".board text")].map((label) => [label.textContent, label.getBoundingClientRect()]);
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + a.height / 4 < b.bottom && b.top + b.height / 4 < a.bottom;
  return labels.find(([, a], index) => labels.slice(0, index).some(([, b]) => overlap(a, b)))?.[0] ?? null;
}

/** What is wrong with the implication graph: words too small to read, or an arrow that runs through a box. */
function misleadingGraph() {
  const graph = document.querySelector(".shows-graph .graph");
  if (!graph) return null;
  if (graph.getBoundingClientRect().width < 0.85 * graph.viewBox.baseVal.width) return "its words are too small";
  const boxes = [...graph.querySelectorAll(".vertex rect")].map((box) => box.getBoundingClientRect());
  for (const arrow of graph.querySelectorAll(".arrow")) {
    const toScreen = arrow.getScreenCTM();
    for (let along = 0; along < arrow.getTotalLength(); along += 8) {
      const { x, y } = arrow.getPointAtLength(along).matrixTransform(toScreen);
      if (boxes.some((box) => x > box.left + 4 && x < box.right - 4 && y > box.top + 2 && y < box.bottom - 2)) return `the arrow ${arrow.getAttribute("d")} runs behind a box`;
    }
  }
  return null;
}

module.exports = { everyStep, clipped, collision, misleadingGraph };
