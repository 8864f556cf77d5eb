// Drives the pages in the current folder. The argument is a name that they must show as text.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { inEachBrowser } = require("./browsers.js");
const { everyStep, clipped, collision, misleadingGraph } = require("./in-page.js");

const name = process.argv[2];
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
const position = (page) => page.$eval("#scrub", (scrub) => Number(scrub.value));

async function jump(page, address) {
  await page.evaluate(`location.hash = "${address}"`);
  await page.waitForFunction(`document.getElementById("position").textContent.startsWith("step ${address} ")`);
}

async function controls(page) {
  await page.click("#forward");
  assert.equal((await texts(page, ".sentence"))[0], "Place a queen on (1,1).");
  await page.keyboard.press("ArrowRight");
  assert.equal((await texts(page, ".sentence"))[0], "Reject (2,1): (1,1) attacks it along a column.");
  await page.waitForFunction('location.hash === "#2"');
  await page.keyboard.press("ArrowLeft");
  await page.click("#back");
  assert.deepEqual(await texts(page, ".queen"), []);

  await jump(page, 982);
  assert.equal((await texts(page, ".sentence"))[0], "Solution 1: [1,5,8,6,3,7,2,4].");
  assert.deepEqual(await texts(page, ".run:first-child dd"), ["113", "105", "763", "1"]);
  assert.equal(new Set(await page.$$eval("canvas", (all) => all.map((canvas) => canvas.dataset.columns))).size, 1);
  await page.click("#solution");
  await page.click("#previous");
  assert.equal(await position(page), 982);

  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".run:first-child dd"), ["2056", "2056", "13664", "92"]);
  assert.match((await texts(page, ".finished"))[1], /^finished after \d+ steps$/);

  await page.focus("#speed");
  await page.select("#speed", "150");
  await page.keyboard.press("Home");
  assert.equal(await position(page), 0);
  await page.click("#play");
  await page.waitForFunction("Number(document.getElementById('scrub').value) > 20");
  await page.keyboard.press(" ");
  const paused = await position(page);
  await new Promise((resolve) => setTimeout(resolve, 200));
  assert.equal(await position(page), paused);
}

async function folding(page) {
  await jump(page, 2);
  assert.equal((await texts(page, ".sentence"))[0], "Unit propagation rules out 15 squares.");
  await page.click(".open");
  assert.equal((await texts(page, ".sentence"))[0], "So no queen on (1,2): (1,1) attacks it.");
  await page.waitForFunction('location.hash === "#2.1"');
  await page.click("#conflict");
  assert.match((await texts(page, ".sentence"))[0], /^Conflict/);
  await page.click(".trail .decide");
  assert.equal(await position(page), 1);
  await page.focus("#first");
  await page.keyboard.press(" ");
  assert.deepEqual(await texts(page, "#play"), ["Pause"]);
  await page.keyboard.press("Enter");
  assert.deepEqual([await position(page), ...(await texts(page, "#play"))], [0, "Play"]);
}

/** The first star is on (1,1), and its region is named as no element may be. */
async function otherRules(page) {
  await jump(page, 2);
  const named = async (square) => (await texts(page, `.run:first-child [data-mark=out][data-square="${square}"] title`))[0];
  const expected = { "1,4": ["in the same row as", ""], "2,2": ["next to", ""], "3,2": ["in the same region as", " (rule '<b>area')"] };
  for (const [square, [relation, rule]] of Object.entries(expected)) assert.equal((await named(square)).replace(/the \w+ on/, "the piece on"), `(${square}) is ${relation} the piece on (1,1)${rule}.`);
  assert.deepEqual([(await texts(page, ".run:first-child .region")).length, await texts(page, "b")], [4, []]);
}

async function otherEngines(page) {
  assert.ok((await texts(page, "h1"))[0].includes(name));
  await page.click("#last");
  assert.equal((await texts(page, ".board .queen")).length, 4 * 6);
  (await texts(page, ".sentence")).forEach((sentence) => assert.match(sentence, /first solution/));
  assert.deepEqual(await texts(page, "b"), []);
  assert.ok((await texts(page, "#legend li")).includes("a blocked square"));
  assert.match((await texts(page, ".clauses li"))[0], /^1not \(1,\d\) or not \(2,\d\)/);
}

async function report(page) {
  const [shown] = await texts(page, "main");
  for (const expected of [name, "Time against board size", "varisat", "queens compare"]) assert.ok(shown.includes(expected), expected);
  assert.deepEqual(await texts(page, "b"), []);
  const drawn = await page.$$eval("figure", (figures) =>
    figures.map((figure) => [...figure.children].filter((plot) => plot.getBoundingClientRect().width > 0).length));
  assert.ok(drawn.length >= 3 && drawn.every((plots) => plots === 1), `${drawn}`);
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  const inView = await page.$$eval(".scroll:has(td.name)", ([frame]) => {
    frame.scrollLeft = frame.scrollWidth;
    return frame.querySelector("td.name").getBoundingClientRect().left >= frame.getBoundingClientRect().left;
  });
  assert.ok(inView, "the names stay in view");
}

/** Looks at the first steps one by one, and then at some further on. */
async function legible(page) {
  for (const key of [...Array(10).fill("ArrowRight"), "c", "ArrowRight", "PageDown", "c", "ArrowRight", "n", "End"]) {
    await page.keyboard.press(key);
    for (const check of [clipped, misleadingGraph]) assert.equal(await page.evaluate(check), null, `at step ${await position(page)}`);
  }
  assert.equal(await page.evaluate(collision), null);
}

/** Squares and their literals, from the manual's definitions. */
function numbering(n, model) {
  const bits = Math.ceil(Math.log2(n));
  const literals = {
    order: (row, col) => [col > 0 && row * (n - 1) + col, col < n - 1 && -(row * (n - 1) + col + 1)].filter(Boolean),
    log: (row, col) => Array.from({ length: bits }, (_, bit) => (row * bits + bit + 1) * ((col >> bit) & 1 ? 1 : -1)),
  }[model] ?? ((row, col) => [row * n + col + 1]);
  return Array.from({ length: n * n }, (_, index) => [Math.floor(index / n), index % n]).map(([row, col]) => [`${row + 1},${col + 1}`, literals(row, col)]);
}

/** Each step costs a layout, so one browser goes far into each trace, and the other only through its start. */
const MAX_STEPS = { chromium: 400, firefox: 60 };

inEachBrowser(async (open, browser) => {
  for (const width of [1024, 390]) {
    await open("pair.html", width, controls);
    await open("learning.html", width, folding);
    await open("others.html", width, otherEngines);
    await open("regions.html", width, otherRules);
    await open("report.html", width, report);
  }
  const traces = fs.readdirSync("traces").filter((file) => file.endsWith(".json"));
  assert.ok(traces.length > 10);
  for (const file of traces) {
    const { n, events, engines } = JSON.parse(fs.readFileSync(`traces/${file}`, "utf8"));
    const givens = file.includes("--queen") ? ["3,6"] : [];
    await open(`traces/${file.replace(".json", ".html")}`, 390, async (page) => {
      await legible(page);
      await page.keyboard.press("Home");
      assert.equal(await page.evaluate(everyStep, events.slice(0, MAX_STEPS[browser]), givens, numbering(n, engines[0].model)), null);
    });
  }
  for (const file of ["pair.html", "learning.html", "others.html"]) await open(file, 390, legible);
}).then(() => console.log("all pages work"));
