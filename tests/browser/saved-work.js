// The playground never loses work: undo, redo, reloads, saved files and races.
/* global puzzle */
"use strict";

const assert = require("node:assert/strict");
const { cell, centre, click, command, done, downloaded, fill, goTo, marked, regionsOn, reload, text, texts, value } = require("./steps.js");
const { json, queens, write } = require("./terminal.js");

const RULES = 'rules = [{ each = "row", exactly = 1 }]\n';

async function typedRules(page) {
  await goTo(page, "n=4", "puzzle");
  await click(page, "#edit-rules");
  await fill(page, "[name=toml]", RULES, "puzzle");
  await page.type("[name=toml]", "# one two");
  await click(page, "#undo");
  assert.equal(await value(page, "[name=toml]"), `${RULES}# one`);
  await reload(page, "puzzle");
  await click(page, "#redo");
  assert.equal(await value(page, "[name=toml]"), `${RULES}# one two`);
  await page.focus("[name=toml]");
  await page.keyboard.down("Control");
  await page.keyboard.press("z");
  await page.keyboard.up("Control");
  assert.equal(await value(page, "[name=toml]"), `${RULES}# one`);

  await page.select("[name=rules]", "kings");
  await reload(page, "puzzle");
  await click(page, "#edit-rules");
  await page.type("[name=toml]", " ");
  assert.deepEqual((await texts(page, "[name=rules] option")).slice(-2), ["my rules", "my rules 2"]);
  await page.select("[name=rules]", "my rules");
  await done(page, "puzzle");
  assert.deepEqual([await value(page, "[name=toml]"), await text(page, "#headline")], [`${RULES}# one`, "256 solutions"]);
  assert.equal(await downloaded(page, "#save-rules"), `${RULES}# one`);

  await fill(page, "[name=toml]", 'rules = [\n  { each = "row", exactly = 1 },\n  { each = "column" exactly = 1 },\n]\n', "puzzle");
  assert.equal(await text(page, "#verdict h2"), "The rules have a mistake in line 3");
  assert.doesNotMatch(await text(page, "#mistake"), /built-in/);
  await click(page, "#go-to-mistake");
  assert.match(await page.$eval("[name=toml]", (area) => area.value.slice(area.selectionStart, area.selectionEnd)), /^ +\{ each = "column"/);
}

async function paintedRegions(page) {
  await goTo(page, "n=6&rules=regions", "puzzle");
  await click(page, "#paste-grid");
  await click(page, "#brushes label:nth-of-type(1)");
  await page.$eval("#board", (board) => board.scrollIntoView());
  await page.mouse.move(...(await centre(page, 1, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, 6, 1)));
  await page.mouse.up();
  assert.equal(await value(page, "#grid"), "AAAAAA\nABBBBB\nACCCCC\nADDDDD\nAEEEEE\nAFFFFF\n");
  await page.$eval("#grid", (area) => (area.focus(), area.setSelectionRange(5, 6)));
  await page.keyboard.press("B");
  assert.deepEqual((await regionsOn(page)).map((labels) => labels.join("")), ["AAAAAB", "ABBBBB", "ACCCCC", "ADDDDD", "AEEEEE", "AFFFFF"]);
  await click(page, "#undo");
  await click(page, "#undo");
  assert.equal(await value(page, "#grid"), "AAAAAA\nBBBBBB\nCCCCCC\nDDDDDD\nEEEEEE\nFFFFFF\n");

  const rows = queens("queens generate regions 8 --stars 2").split("\n").filter((line) => /^[A-H]{8}$/.test(line));
  await goTo(page, `regions=${rows.join(";")}&stars=2`, "puzzle");
  write("puzzle.txt", await downloaded(page, "#save-grid"));
  assert.equal(json("queens solve puzzle.txt").pieces, 16);
}

async function piecesStayWithTheirRules(page) {
  await click(page, cell(1, 5));
  await page.select("[name=rules]", "knights");
  assert.deepEqual([await marked(page, "given"), await marked(page, "queen")], [[], []]);
  await reload(page, "puzzle");
  await page.select("[name=rules]", "queens");
  assert.deepEqual([await marked(page, "given"), await marked(page, "queen")], [[[4, 4], [5, 2]], [[1, 5]]]);
}

async function races(page) {
  await goTo(page, "n=13&tab=race");
  await page.waitForSelector("#race .comparison");
  const cutOff = await page.$$eval("#race .scroll", (frames) => frames.filter((frame) => frame.scrollWidth > frame.clientWidth + 1).length);
  assert.equal(cutOff, 0);
  assert.match(await command(page, "race"), / --timeout 2s --runs 3\b/);
  const finished = await downloaded(page, "#race .result .row button:last-child");
  await page.reload();
  await page.waitForSelector("#race .result > div > .comparison");
  assert.equal(await downloaded(page, "#race .result .row button:last-child"), finished);

  // bitmask has its count long before the other engines have had their turns.
  await click(page, "#race [value=puzzle]");
  for (const end of [() => click(page, "#race .runner .stop"), () => page.reload()]) {
    await click(page, "#race .primary");
    await page.waitForFunction('document.querySelector("#race .runner .busy:not([hidden])")?.textContent.includes("cdcl on")');
    await end();
    await page.waitForSelector("#race .result > div > .comparison");
    assert.match(await text(page, "#race .runner .result"), /^Stopped.*not finished[^]*73712/);
  }
}

/** Runs in the page. It makes random edits through the controls, and returns the document after each step of the history. */
function editAtRandom(seed, edits) {
  const { document, InputEvent } = globalThis;
  const below = (bound) => ((seed = (seed * 48271) % 2147483647) % bound);
  const any = (selector) => ((all) => all[below(all.length)])(document.querySelectorAll(selector));
  const set = (field, value, type = "input") => Object.assign(field, { value }).dispatchEvent(new InputEvent(type, { bubbles: true }));
  const append = (selector) => set(any(selector), `${any(selector).value}${["x", " ", "<b>", "é&#"][below(4)]}`);
  const actions = [
    ...Array(5).fill(() => (any("[name=tool]").click(), any("[role=gridcell]").click())),
    () => any("#smaller, #larger, #clear").click(),
    () => set(any("#size input"), 2 + below(7)),
    () => set(any("[name=rules]"), any("[name=rules] option").value, "change"),
    () => set(any("[name=pieces]"), ["", "3", "..4", "any", "x"][below(5)]),
    () => set(any("[name=stars]"), 1 + below(2)),
    () => set(any("#grid"), ["AB\nBA", "AAB\nCBB\nCCC"][below(2)]),
    ...["[name=toml]", "[name=title]", "[name=instructions]"].map((selector) => () => append(selector)),
  ];
  const states = [JSON.stringify(puzzle.state)];
  while (states.length <= edits) {
    const takesBack = states.length > 1 && below(8) === 0;
    (takesBack ? () => any("#undo").click() : actions[below(actions.length)])();
    if (takesBack) states.pop();
    else if (JSON.stringify(puzzle.state) !== states.at(-1)) states.push(JSON.stringify(puzzle.state));
  }
  return states;
}

/** Runs in the page. It presses a button so many times, and returns the document before the first press and after each. */
function press(id, times) {
  const before = JSON.stringify(puzzle.state);
  return [before, ...Array.from({ length: times }, () => (globalThis.document.getElementById(id).click(), JSON.stringify(puzzle.state)))];
}

async function anyEditsCanBeUndone(page) {
  for (const seed of [1, 2]) {
    const states = await page.evaluate(editAtRandom, seed, 60);
    const screen = async () => [await marked(page, "queen"), await marked(page, "given"), await value(page, "[name=toml]"), await page.evaluate("location.hash")];
    await page.waitForFunction("location.hash === link.write('puzzle')");
    await done(page, "puzzle");
    const before = await screen();
    await reload(page, "puzzle");
    assert.deepEqual(await screen(), before, `seed ${seed}`);
    assert.deepEqual(await page.evaluate(press, "undo", 60), states.toReversed(), `seed ${seed}`);
    await reload(page, "puzzle");
    assert.deepEqual(await page.evaluate(press, "redo", 60), states, `seed ${seed}`);
  }
}

module.exports = [typedRules, paintedRegions, piecesStayWithTheirRules, races, anyEditsCanBeUndone];
