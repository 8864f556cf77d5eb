// Exercises in the playground: links, verdicts, reasons and hints.
"use strict";

const assert = require("node:assert/strict");
const { cell, click, command, fill, goTo, isInView, marked, regionsOn, reload, text, texts, value } = require("./steps.js");
const { json, queens } = require("./terminal.js");

const TITLE = "<img src=x onerror=alert(1)> 100% & more";
const verdict = async (page) => (await texts(page, "#verdict :is(h2, p)")).join(": ");
const isVisible = (page, selector) => page.$eval(selector, (one) => one.checkVisibility());

async function place(page, ...squares) {
  for (const [row, col] of squares) await click(page, cell(row, col), "puzzle");
}

async function sharedUnsolved(page) {
  await goTo(page, "n=4&queens=1,2", "puzzle");
  assert.deepEqual(await marked(page, "found"), []);
  await click(page, "#reveal");
  await place(page, [2, 4], [3, 1], [4, 3]);
  assert.match(await verdict(page), /^Solved/);
  await fill(page, "[name=title]", TITLE);
  await fill(page, "[name=instructions]", "Place three\u00a0more.");
  await reload(page, "puzzle");
  assert.deepEqual([(await marked(page, "queen")).length, await marked(page, "found")], [3, []]);

  // The recipient has nothing but the address.
  await page.evaluate("sessionStorage.clear()");
  await reload(page, "puzzle");
  assert.deepEqual([await text(page, "#title"), await text(page, "#instructions"), await page.$("img")], [TITLE, "Place three\u00a0more.", null]);
  assert.deepEqual([await marked(page, "queen"), await marked(page, "found"), await marked(page, "given")], [[], [], [[1, 2]]]);
  assert.deepEqual([await isVisible(page, "#headline"), await isVisible(page, "#smaller")], [false, false]);
  await place(page, [1, 2], [2, 3]);
  assert.deepEqual([await marked(page, "given"), await marked(page, "conflict")], [[[1, 2]], [[1, 2], [2, 3]]]);
  assert.equal(await verdict(page), "A rule is broken: (1,2) attacks (2,3) along a diagonal.");
  await page.evaluate("scrollTo(0, 0)");
  assert.ok((await isInView(page, "#verdict")) && (await isInView(page, "#board")));
  await click(page, "#clear");
  await click(page, "#solver summary", "puzzle");
  assert.deepEqual([await text(page, "#headline"), await marked(page, "found")], ["1 solution", []]);
  await click(page, "#leave-exercise");
  assert.ok(await isVisible(page, "#smaller"));
}

async function objectives(page) {
  await goTo(page, "n=4&rules=domination&title=Cover", "puzzle");
  await place(page, [1, 1]);
  assert.match(await verdict(page), /^Not finished yet.* 6 squares .* not covered/);
  assert.deepEqual(await marked(page, "uncovered"), [[2, 3], [2, 4], [3, 2], [3, 4], [4, 2], [4, 3]]);
  await place(page, [3, 3]);
  assert.match(await verdict(page), /^Solved.* 2 queens .* fewest possible/);
  await place(page, [1, 4]);
  assert.match(await verdict(page), /^Valid, but not the best.* 3 queens .* fewer/);

  await goTo(page, "n=3&rules=kings", "puzzle");
  await place(page, [2, 2]);
  assert.match(await verdict(page), /^Valid, but not the best.* more/);
  assert.match(await text(page, "#answer"), /No solution is left\s+With your pieces, the most is 1 king. Without them, it is 4/);
  await place(page, [2, 2], [1, 1], [1, 3], [3, 1], [3, 3]);
  assert.match(await verdict(page), /^Solved.* most possible/);
}

async function visibleReasons(page) {
  await goTo(page, "regions=AACCCC;BBCCCC;CCCCCC;DDDDDD;EEEEEE;FFFFFF", "puzzle");
  assert.equal(await text(page, "#detail"), "Region A and region B cannot both have a star, because no star may be next to another.");
  assert.deepEqual(await marked(page, "broken"), [[1, 1], [1, 2], [2, 1], [2, 2]]);
  await place(page, [3, 3]);
  const titles = await Promise.all([[2, 2], [3, 6], [1, 6]].map((square) => page.$eval(cell(...square), ({ title }) => title)));
  assert.deepEqual(titles, ["(2,2) is next to", "(3,6) is in the same row as", "(1,6) is in the same region as"].map((start) => `${start} the star on (3,3).`));
  await place(page, [4, 4]);
  assert.equal(await verdict(page), "A rule is broken: The star on (3,3) is next to the star on (4,4).");
  await click(page, "#tab-watch", "watch");
  assert.doesNotMatch(await page.$eval("#watch iframe", (frame) => frame.srcdoc), /by inference|rule 'window'/);
}

async function earlierLinks(page) {
  const links = {
    "n=8&queens=4,4+5,2&blocks=1,1": "queens count 8 --queen 4,4 --queen 5,2 --block 1,1",
    "queens=b4;d5&blocks=h1": "queens count 8 --queen 4,4 --queen 5,2 --block 8,8",
    "n=5&rules=Domination&pieces=3": "queens count 5 --rules domination --pieces 3",
    "n=3&toml=rules%20%3D%20%5B%7B%20each%20%3D%20%22row%22%2C%20exactly%20%3D%201%20%7D%5D": "queens count 3 --rules mine.toml",
    "n=4&stars=2&regions=red,red,b,b;red,red,b,b;c,c,d,d;c,c,d,d": "queens explain puzzle.txt --rules regions --stars 2",
  };
  for (const [address, expected] of Object.entries(links)) {
    await goTo(page, address, "puzzle");
    assert.equal(await command(page, "puzzle"), expected);
  }
  assert.deepEqual((await regionsOn(page))[0], ["red", "red", "b", "b"]);
}

async function boardsAndHints(page) {
  await goTo(page, "n=6&rules=kings", "puzzle");
  await fill(page, "#size [name=width]", "30");
  await fill(page, "[name=pieces]", "any");
  await click(page, "label:has([value=walls])");
  await click(page, cell(2, 3), "puzzle");
  assert.equal(await command(page, "puzzle"), "queens count 6x30 --rules kings --pieces any --wall 2,3");
  const count = BigInt(queens(await command(page, "puzzle")));
  assert.ok(count > 2n ** 64n);
  assert.equal(await text(page, "#headline"), `${count.toLocaleString("en")} solutions`);
  await page.evaluate("sessionStorage.clear()");
  await reload(page, "puzzle");
  assert.equal(await text(page, "#headline"), `${count.toLocaleString("en")} solutions`);

  await goTo(page, "n=4x5&rules=kings&pieces=2..3", "puzzle");
  await click(page, "#shade");
  for (const square of [[1, 1], [3, 3]]) {
    await place(page, square);
    const { by_square: rows, count: total } = json(`${await command(page, "puzzle")} --by square`);
    const shares = await page.$$eval("[role=gridcell]", (cells) => cells.map(({ dataset }) => Number(dataset.share)));
    assert.deepEqual(shares, rows.flat().map((own) => (own === total ? 0 : own / total)));
  }

  await goTo(page, "n=10&rules=kings", "puzzle");
  assert.equal(await page.$("[data-share]:not([data-share=''])"), null);
  const drawn = new Set();
  for (let press = 0; press < 2; press++) {
    await click(page, "#random", "puzzle");
    assert.equal((await marked(page, "found")).length, 25);
    drawn.add(await text(page, "#solution"));
  }
  assert.equal(drawn.size, 2);

  // The page takes a move while a long count is under way.
  await goTo(page, "n=30&rules=knights&pieces=any");
  await page.waitForSelector("#solver .runner .busy:not([hidden])");
  await click(page, cell(1, 1));
  await page.waitForFunction('document.querySelector("#verdict h2").textContent === "Solved"');
}

async function whatIsJudged(page) {
  await click(page, "#tab-check");
  await click(page, "#sample");
  await page.waitForSelector("#check .account");
  await fill(page, "#for-check textarea", queens("queens export 8"));
  await click(page, "#check .primary", "check");
  assert.match(await text(page, "#check .result"), /^Judged against an empty board[^]*correct for n = 8/);
  assert.ok(await isInView(page, "#check .verdict"));
  await click(page, "#check [value=puzzle]");
  assert.equal(await text(page, "#judged"), "Judged against your 8 × 8 puzzle, with pre-placed queens on (4,4) (5,2), under the rules “queens”.");
}

async function tapsAndKeys(page) {
  await goTo(page, "n=5&tab=cnf", "cnf");
  await page.tap(cell(2, 2));
  assert.deepEqual([await page.evaluate("location.hash"), await marked(page, "queen"), await text(page, "#meaning")], ["#n=5&tab=cnf", [], "A queen on (2,2) is 7."]);

  await click(page, "#tab-watch", "watch");
  const player = await (await page.$("#watch iframe")).contentFrame();
  const reaches = (test) => player.waitForFunction(`document.getElementById("position")?.textContent.startsWith("step") && ${test}`, { polling: 50 });
  await reaches("true");
  for (const [index, control] of ["#tab-watch", "#watch [name=first]", "#watch [name=all]"].entries()) {
    await page.focus(control);
    await page.keyboard.press("ArrowRight");
    await reaches(`document.getElementById("scrub").value === "${index + 1}"`);
  }
  await page.keyboard.press(" ");
  await reaches('document.getElementById("play").textContent === "Pause"');
  assert.deepEqual([await value(page, "#watch [name=first]"), await page.$("#watch [name=all]:checked")], ["recursive", null]);
}

module.exports = [sharedUnsolved, objectives, visibleReasons, earlierLinks, boardsAndHints, whatIsJudged, tapsAndKeys];
