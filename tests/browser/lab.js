// Rules and regions in the playground.
"use strict";

const assert = require("node:assert/strict");
const { cell, centre, click, command, done, downloaded, fill, goTo, marked, regionsOn, text, texts } = require("./steps.js");
const { json, queens, read, write } = require("./terminal.js");

const MARKUP = "<img src=x onerror=alert(1)>";
const groupsOn = (page) => page.$$eval("#board [data-group]", (cells) => Object.values(Object.groupBy(cells, ({ dataset }) => dataset.group)).map((group) => group.map(({ square }) => square)));

async function builtInRules(page) {
  await goTo(page, "n=5", "puzzle");
  await page.click("#reveal");
  for (const { name } of json("queens rules").rules.filter((rules) => rules.name !== "regions")) {
    await page.select("[name=rules]", name);
    await done(page, "puzzle");
    const { count, pieces, bound } = json(`queens count 5 --rules ${name}`);
    assert.match(await text(page, "#answer"), new RegExp(`\\s${count === 0 ? "No" : count.toLocaleString("en")} solution`), name);
    assert.equal((await marked(page, "found")).length, count === 0 ? 0 : pieces, name);
    if (bound !== null) assert.match(await text(page, "#headline"), new RegExp(`^The (fewest|most) is ${pieces} `));
    const [, variables, clauses] = queens(`queens export 5 --rules ${name}${bound === null ? "" : ` --pieces ${pieces}`}`).match(/^p cnf (\d+) (\d+)/m);
    assert.equal((await text(page, "#cnf-size")).replace(/(\d),(\d)/g, "$1$2"), `As a CNF, the puzzle has ${variables} variables and ${clauses} clauses.`);
  }
}

async function ownRules(page) {
  await goTo(page, "n=5", "puzzle");
  await page.click("#edit-rules");
  const rules = `piece = "king"\nrules = [\n  { each = "row", exactly = 2 },\n  { each = "window", size = [2, 3], at-most = 2, name = "${MARKUP}" },\n]\n`;
  await fill(page, "[name=toml]", rules.replace("at-most", "at-mots"), "puzzle");
  await page.reload();
  await done(page, "puzzle");
  assert.equal(await text(page, "#verdict h2"), "The rules have a mistake in line 4");
  assert.deepEqual([await marked(page, "found"), await texts(page, "#rule-list button")], [[], []]);

  await fill(page, "[name=toml]", rules, "puzzle");
  await page.reload();
  await done(page, "puzzle");
  write("mine.toml", await page.$eval("[name=toml]", (area) => area.value));
  assert.equal(await text(page, "#headline"), `${json(await command(page, "puzzle")).count} solutions`);
  assert.deepEqual(await texts(page, "#rule-list button"), ["row", MARKUP]);

  await page.hover("#rule-list button:last-child");
  const seen = new Set();
  for (let press = 0; press < 12; press++) {
    (await groupsOn(page)).forEach((group) => seen.add(group.join(" ")));
    await page.click("#rule-list button:last-child");
  }
  assert.ok(seen.size === 12 && seen.has("2,2 2,3 2,4 3,2 3,3 3,4"), [...seen].join("; "));

  for (const [row, col] of [[1, 1], [1, 3], [2, 2]]) await click(page, cell(row, col), "puzzle");
  write("placed.txt", "a5 c5 b4");
  const [broken] = json("queens verify 5 placed.txt --rules mine.toml").conflicts.filter(({ rule }) => rule === MARKUP);
  assert.deepEqual([await text(page, "#verdict h2"), await marked(page, "broken"), await marked(page, "conflict")], ["A rule is broken", broken.group, broken.queens]);
  assert.ok((await text(page, "#verdict p")).includes(MARKUP));
  await click(page, "#undo", "puzzle");
  await click(page, "#tab-cnf", "cnf");
  assert.ok((await text(page, "#cnf [name=group]")).includes(MARKUP));
  assert.equal(await page.$("img"), null);
}

async function regions(page) {
  await goTo(page, "n=7&rules=regions", "puzzle");
  assert.equal(await text(page, "#headline"), "The solution is not unique");
  await page.click("#reveal");
  assert.ok((await marked(page, "other")).length > 0);

  await page.click("#new-puzzle");
  await page.waitForFunction('document.getElementById("headline").textContent === "The solution is unique"');
  assert.deepEqual(await marked(page, "found"), []);
  await page.click("#reveal");
  write("puzzle.txt", await downloaded(page, "#save-grid"));
  const solved = json(await command(page, "puzzle"));
  assert.deepEqual([solved.only_solution, await marked(page, "found")], [true, solved.squares[0]]);
  for (const [row, col] of solved.squares[0]) await page.click(cell(row, col));
  await done(page, "puzzle");
  assert.equal(await text(page, "#verdict h2"), "Solved");

  await page.click("#paste-grid");
  await fill(page, "#grid", "Level 1\r\nred;red;blue;blue\r\nred;red;blue;blue\r\ntan;tan;sky;sky\r\ntan;tan;sky;sky\r\n");
  await page.waitForFunction('location.hash.startsWith("#n=4&regions=red,red,blue,blue;")');
  await page.click("#brushes label:nth-of-type(3)");
  await page.mouse.move(...(await centre(page, 1, 3)));
  await page.mouse.down();
  for (const [row, col] of [[1, 4], [2, 4], [2, 3]]) await page.mouse.move(...(await centre(page, row, col)));
  await page.mouse.up();
  await page.waitForFunction('location.hash.includes("red,red,sky,sky;red,red,sky,sky")');
  await page.reload();
  await done(page, "puzzle");
  assert.match(await text(page, "#verdict p"), /needs 4 regions, but this one has 3/);
  assert.deepEqual(await page.$eval(cell(2, 2), ({ dataset }) => dataset.borders), "right bottom");

  await goTo(page, `regions=${encodeURIComponent(MARKUP)},b;b,b`, "puzzle");
  assert.deepEqual(await regionsOn(page), [[MARKUP, "b"], ["b", "b"]]);
  await page.click("#brushes label:last-child");
  await click(page, cell(1, 1), "puzzle");
  await click(page, "#undo", "puzzle");
  assert.deepEqual([(await regionsOn(page))[0][0], await page.$("img")], [MARKUP, null]);
  await goTo(page, "regions=AAB;AB");
  assert.match(await text(page, "#notice"), /cannot be shown.*must be 2 rows of 2 labels/);
}

async function otherTabs(page) {
  write("puzzle.txt", queens("queens generate regions 8 --stars 2"));
  const rows = read("puzzle.txt").split("\n").filter((line) => /^[A-H]{8}$/.test(line));
  write("puzzle.txt", rows.join("\n"));
  for (const address of [`regions=${rows.join(";")}&stars=2`, "n=4&rules=domination", "n=5&rules=torus"]) {
    await goTo(page, `${address}&tab=watch`, "watch");
    if (address.includes("torus")) {
      await page.select("#watch [name=first]", "csp");
      await page.select("#watch [name=inference]", "alldifferent");
      await done(page, "watch");
      assert.match(await command(page, "watch"), /--inference alldifferent/);
    }
    queens(await command(page, "watch"));
    const steps = (html) => html.slice(html.indexOf("</h1>"));
    assert.equal(steps(await page.$eval("#watch iframe", (frame) => frame.srcdoc)), steps(read("trace.html")));

    await click(page, "#tab-cnf", "cnf");
    assert.equal(await downloaded(page, "#download"), queens(await command(page, "cnf")));

    await page.click("#tab-race");
    await page.waitForSelector("#race-notice[aria-busy=false]");
    await page.click("#race [value=puzzle]");
    await click(page, "#race .primary", "race");
    const counts = ({ results }) => results.map(({ contender, variant, count }) => [contender, variant, count]);
    const ours = counts(JSON.parse(await downloaded(page, "#race .result .row button:last-child")));
    assert.ok(ours.length > 1);
    assert.deepEqual(ours, counts(json((await command(page, "race")).replace("--runs 3", "--runs 1"))));

    await page.click("#tab-check");
    await page.click("#sample");
    await page.waitForSelector("#check .account");
    write("mine.cnf", await page.$eval("#for-check textarea", (area) => area.value));
    assert.ok((await text(page, "#check .verdict")).includes(json(await command(page, "check")).verdict));
  }
}

module.exports = [builtInRules, ownRules, regions, otherTabs];
