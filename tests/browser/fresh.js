// Nothing on the screen of the playground is out of date.
"use strict";

const assert = require("node:assert/strict");
const { cell, click, command, done, downloaded, fill, goTo, marked, text, texts } = require("./steps.js");
const { queens } = require("./terminal.js");

const focused = (page) => page.evaluate("document.activeElement.id || document.activeElement.className");

async function board(page) {
  const first = await marked(page, "given");
  await click(page, "#examples a:nth-child(2)");
  await page.waitForFunction('document.getElementById("headline").textContent === "No solution"');
  await page.evaluate("history.back()");
  await page.waitForFunction('document.getElementById("headline").textContent === "2 solutions"');
  assert.deepEqual(await marked(page, "given"), first);

  await page.click("#share");
  await page.waitForFunction('!document.getElementById("shared").textContent.startsWith("The link holds")');
  for (const button of [...Array(5).fill("#smaller"), ...Array(5).fill("#larger")]) await page.click(button);
  assert.deepEqual(await marked(page, "given"), first);
  assert.deepEqual((await texts(page, "#board .chess")).join(""), "87654321abcdefgh");

  // Safari limits how often the address may change.
  await page.click("label:has([value=queens])");
  await page.evaluate(`{
    const replace = history.replaceState.bind(history);
    window.replaced = 0;
    history.replaceState = (...values) => (window.replaced++, replace(...values));
    for (let tap = 0; tap < 301; tap++) document.querySelector("${cell(1, 1)}").click();
  }`);
  await page.waitForFunction('location.hash === "#n=8&queens=1,1+4,4+5,2"');
  assert.ok((await page.evaluate("replaced")) < 30);

  await goTo(page, "n=6&queens=1,1", "puzzle");
  await click(page, "#watch-fail", "watch");
  await page.click("#edit");
  assert.equal(await focused(page), "tab-puzzle");
  await goTo(page, "n=18");
  await page.waitForSelector("#puzzle progress[value]", { visible: true });
  await click(page, "#solver .runner .stop", "puzzle");
  assert.equal(await focused(page), "result");
}

async function verdicts(page) {
  const verdict = () => texts(page, "#check .verdict, #check .command:not([hidden]) code");
  await page.click("#tab-check");
  await page.type("[name=size-check]", "5");
  await fill(page, "#for-check textarea", queens("queens export 5"));
  await page.click("#check [value=verify]");
  await page.type("#for-verify textarea", "2 4 6 1 3 5");
  await click(page, "#check .primary", "check");
  assert.deepEqual(await verdict(), ["Valid: the placement solves the problem.", "queens verify 6 placement.txt"]);
  await page.type("#for-verify textarea", " ");
  assert.deepEqual(await verdict(), []);

  await page.click("#sample");
  await page.waitForSelector("#check .account");
  await page.reload();
  await done(page, "check");
  await page.click("#for-verify .back");
  assert.equal((await page.$eval("#for-verify textarea", (area) => area.value)).trim(), "2 4 6 1 3 5");

  await page.click("#check [value=check]");
  await page.click("#check [value=empty]");
  await click(page, "#check .primary", "check");
  assert.match((await verdict())[0], /correct for n = 5/);
  await goTo(page, "n=5&rules=rooks&tab=check", "check");
  assert.deepEqual(await verdict(), []);
}

async function formulas(page) {
  await goTo(page, "n=5&tab=cnf", "cnf");
  await page.hover("#clauses > :nth-child(2) code span:nth-child(3)");
  assert.deepEqual([await text(page, "#meaning"), await marked(page, "wanted")], ["Variable 8: a queen on (2,3)", [[2, 3]]]);
  await page.hover(cell(3, 1));
  assert.deepEqual([await text(page, "#meaning"), await texts(page, ".meant")], ["A queen on (3,1) is 11.", ["11"]]);

  await page.select("#cnf [name=encoding]", "sequential");
  const [, variables] = (await downloaded(page, "#download")).match(/^p cnf (\d+)/m);
  await done(page, "cnf");
  assert.ok((await text(page, "#formula")).startsWith(`${variables} variables`));
  assert.deepEqual([await page.evaluate("offeredName"), await command(page, "cnf")], ["queens-5-direct-sequential.cnf", "queens export 5 --model direct --encoding sequential"]);

  await page.click("#tab-race");
  await page.waitForSelector("#race .result > div > .comparison");
  await page.click("#race [value=first]");
  assert.ok((await page.$("#race .result > details:not([open]) .comparison")) && (await page.$("#race .runner .command[hidden]")));
}

module.exports = [board, verdicts, formulas];
