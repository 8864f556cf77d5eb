// Drives the playground through each of its jobs, and holds its answers against the command line's.
// The arguments are the page, the `queens` program, and optionally the names of the tests to run.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const { inEachBrowser } = require("./browsers.js");
const { cell, click, command, done, downloaded, goTo, marked, text, texts } = require("./steps.js");
const { json, queens, read, write } = require("./terminal.js");

const file = path.resolve(process.argv[2]);
const chosen = process.argv.slice(4);
const AWKWARD_NAME = "<img src=x onerror=alert(1)> it's.cnf.gz";

async function solve(page) {
  await done(page, "puzzle");
  assert.equal(await text(page, "#headline"), "2 solutions");
  await click(page, "#reveal");
  const { solutions } = json("queens solve 8 --queen b4 --queen d5 --all");
  for (const solution of solutions) {
    assert.deepEqual((await marked(page, "found")).map(([, col]) => col), solution);
    await click(page, "#later");
  }

  await click(page, "#clear");
  await click(page, "#larger");
  await click(page, "label:has([value=queens])");
  await click(page, cell(1, 2));
  await click(page, "label:has([value=blocks])");
  await click(page, cell(3, 1));
  for (const key of ["ArrowDown", "ArrowRight", "b", "ArrowRight", "q", "Delete"]) await page.keyboard.press(key);
  await done(page, "puzzle");
  assert.equal(await page.evaluate("location.hash"), "#n=9&queens=1,2&blocks=3,1+4,2");
  assert.equal(await command(page, "puzzle"), "queens count 9 --queen 1,2 --block 3,1 --block 4,2");
  await page.reload();
  await done(page, "puzzle");
  assert.equal(await text(page, "#headline"), `${json(await command(page, "puzzle")).count} solutions`);

  await goTo(page, "n=8&queens=1,1+2,3+3,5&blocks=h1");
  await done(page, "puzzle");
  assert.equal(await text(page, "#headline"), "No solution");
  assert.deepEqual(await marked(page, "conflict"), json(await command(page, "puzzle")).queens);
}

async function limits(page) {
  await goTo(page, "n=18");
  await page.waitForSelector("#puzzle progress[value]", { visible: true });
  await click(page, "#solver .runner .stop", "puzzle");
  assert.equal(await text(page, "#puzzle .refusal"), "Stopped. On the command line, run:queens count 18");
  assert.equal(await text(page, "#headline"), "There is a solution");
  await click(page, "#larger", "puzzle");
  assert.match(await text(page, "#puzzle .refusal"), /too much for a browser.*queens count 19$/);

  await goTo(page, "n=500");
  assert.match(await text(page, "#notice .refusal"), /cannot be shown.*queens solve 500$/);
  await goTo(page, "n=8&queens=<b>9,9");
  assert.match(await text(page, "#notice .refusal"), /'<b>9,9' is not a square/);
  await goTo(page, "n=12");
  await done(page, "puzzle");
  assert.equal(await text(page, "#headline"), "14,200 solutions");
}

async function watch(page) {
  await goTo(page, "n=6&blocks=1,2&tab=watch");
  await page.select("#watch [name=second]", "cdcl");
  await done(page, "watch");
  queens(await command(page, "watch"));
  assert.equal(await page.$eval("#watch iframe", (frame) => frame.srcdoc), read("trace.html"));
  const player = await (await page.$("#watch iframe")).contentFrame();
  await player.waitForFunction('document.getElementById("position")?.textContent');
  await player.$eval("#forward", (button) => button.click());
  assert.equal((await texts(player, ".sentence"))[0], "Place a queen on (1,1).");
}

async function race(page) {
  await goTo(page, "n=7&blocks=1,2&tab=race");
  await page.waitForSelector("#race .comparison");
  assert.match(await text(page, "#race .verdict"), /All engines agree with each other and with the published counts/);
  assert.match(await text(page, "#race .runner .result"), /Timed in a browser/);
  assert.ok(await page.$("#race figure svg .series"));

  // Every engine and model, since here their words have 32 bits.
  await page.click("#race [value=puzzle]");
  await page.$$eval("#race :is([name=engines], [name=models]):enabled", (boxes) => boxes.forEach((box) => (box.checked = true)));
  await click(page, "#race .primary", "race");
  const rows = ({ results }) => results.map(({ contender, status, count, clauses }) => [contender, status, count, clauses]);
  const ours = JSON.parse(await downloaded(page, "#race .result .row button:last-child"));
  assert.ok(ours.results.length > 30);
  assert.deepEqual(rows(ours), rows(json((await command(page, "race")).replace("--runs 3", "--runs 1"))));

  await page.click("#race [value=sizes]");
  await click(page, "#race .primary");
  await page.waitForFunction('document.querySelector("#race .runner progress").value > 0.25 && !document.querySelector("#race .runner .busy").hidden', { timeout: 120_000 });
  await click(page, "#race .runner .stop");
  await page.waitForSelector("#race .comparison");
  assert.match(await text(page, "#race .runner .result"), /^Stopped.*not finished/);
}

async function cnf(page) {
  await goTo(page, "n=5&blocks=1,1&tab=cnf");
  await done(page, "cnf");
  await page.hover("#clauses > :nth-child(2) > span");
  assert.equal(await text(page, "#clauses [aria-selected=true] > span"), "(2,1) or (2,2) or (2,3) or (2,4) or (2,5)");
  assert.deepEqual(await marked(page, "wanted"), [1, 2, 3, 4, 5].map((col) => [2, col]));
  await page.click("#clauses > :nth-child(2) > span");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await marked(page, "wanted"), [1, 2, 3, 4, 5].map((col) => [3, col]));

  for (const model of await texts(page, "#cnf [name=model] option:enabled")) {
    await page.select("#cnf [name=model]", model);
    await done(page, "cnf");
    const [exported, listed] = [queens(await command(page, "cnf")), []];
    for (const group of await texts(page, "#cnf [name=group] option")) {
      await page.select("#cnf [name=group]", group);
      await done(page, "cnf");
      listed.push(...(await texts(page, "#clauses code")));
    }
    assert.deepEqual(listed, exported.split("\n").filter((line) => /^[-\d]/.test(line)));
    assert.equal(await downloaded(page, "#download"), exported);
  }
}

/** The verdict on the page says all that its command prints, but for the boards, which it draws, and a flag. */
async function isAsPrinted(page, verdict) {
  await page.waitForSelector("#check .account");
  const [shown, printed] = [(await texts(page, "#check .account :is(p, pre)")).join(" "), queens(await command(page, "check"))];
  const words = (sentences) => sentences.split(/\s+/).filter(Boolean).sort();
  assert.deepEqual(words(shown), words(printed.replace(/^[ \d.Q#!]+$/gm, "").replace("--cnf FILE", "the formula")));
  assert.match(await text(page, "#check .verdict"), verdict);
}

async function check(page) {
  await goTo(page, "n=8&queens=5,2&tab=check");
  await page.click("#check [value=puzzle]");
  for (const [task, name, verdict] of [["verify", "placement.txt", /^Invalid/], ["decode", "output.txt", /^Invalid/], ["check", "mine.cnf", /too-loose/]]) {
    await page.click(`#check [value=${task}]`);
    await page.click("#sample");
    await page.waitForSelector("#check .account svg");
    write(name, await page.$eval(`#for-${task} textarea`, (area) => area.value));
    await isAsPrinted(page, verdict);
  }

  const packed = zlib.gzipSync(queens("queens export 8 --queen 5,2 --model log"));
  write(AWKWARD_NAME, packed);
  await page.click("#check [value=puzzle]");
  await page.evaluate(`{
    const drop = new Event("drop", { bubbles: true, cancelable: true });
    drop.dataTransfer = { types: ["Files"], files: [new File([Uint8Array.from([${[...packed]}])], ${JSON.stringify(AWKWARD_NAME)})] };
    document.querySelector("#for-check textarea").dispatchEvent(drop);
  }`);
  await isAsPrinted(page, /^<img.*: correct for n = 8$/);

  await page.type("#for-check textarea", "p cnf 1 1\n<i>1</i> 0");
  await click(page, "#check .primary", "check");
  assert.match(await text(page, "#check .refusal"), /^mine.cnf: line 2: .*<i>/);
  assert.equal(await page.$("#check :is(img, i)"), null);
}

async function fitsAPhone(page) {
  for (const tab of ["puzzle", "watch", "race", "cnf", "check"]) {
    await page.waitForSelector("#board [role=gridcell]");
    await page.tap(`#tab-${tab}`);
    await done(page, tab);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab);
  }
  await page.tap("#tab-cnf");
  await page.evaluate("scrollTo(0, document.body.scrollHeight)");
  await page.focus("#cnf [name=model]");
  assert.ok(await page.evaluate('document.activeElement.getBoundingClientRect().top >= document.querySelector("aside").getBoundingClientRect().bottom'));
  await page.evaluate("scrollTo(0, 0)");
  await page.tap("#tab-puzzle");
  await page.tap(cell(2, 1));
  await done(page, "puzzle");
  assert.equal(await text(page, "#headline"), "1 solution left");
}

assert.ok(fs.statSync(file).size < 3_500_000, "the page must stay under 3.5 MB");
inEachBrowser(async (open) => {
  const atBothWidths = [...require("./saved-work.js"), ...require("./exercises.js")];
  const byWidth = [
    [1366, [solve, limits, watch, race, cnf, check, ...require("./lab.js"), ...require("./fresh.js"), ...atBothWidths]],
    [390, [fitsAPhone, ...atBothWidths]],
  ];
  for (const [width, tests] of byWidth) {
    for (const drive of tests.filter(({ name }) => chosen.length === 0 || chosen.includes(name))) {
      await open(file, width, async (page) => {
        await done(page, "puzzle");
        await drive(page);
      });
    }
  }
}).then(() => console.log("the playground works"));
