// Drives the pages in the current folder in Chromium. The argument is a name that they must show as text.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const name = process.argv[2];

async function stepping(page) {
  const text = (selector) => page.locator(selector).first().textContent();
  const counters = (run) => page.locator(".run").nth(run).locator("dd").allTextContents();
  const position = async () => Number(await page.inputValue("#scrub"));

  await page.click("#forward");
  assert.equal(await text(".sentence"), "Place a queen on (1,1).");
  await page.keyboard.press("ArrowRight");
  assert.equal(await text(".sentence"), "Reject (2,1): (1,1) attacks it along a column.");
  await page.keyboard.press("ArrowLeft");
  await page.click("#back");
  assert.equal(await page.locator(".queen").count(), 0);

  await page.locator("#scrub").fill("982");
  assert.equal(await text(".sentence"), "Solution 1: [1,5,8,6,3,7,2,4].");
  assert.deepEqual(await counters(0), ["113", "105", "763", "1"]);
  assert.equal(await page.locator(".run").first().locator(".queen").count(), 8);

  await page.keyboard.press("Home");
  await page.keyboard.press("n");
  assert.match(await page.locator(".sentence").nth(1).textContent(), /^Solution 1/);
  await page.keyboard.press("End");
  assert.deepEqual(await counters(0), ["2056", "2056", "13664", "92"]);
  assert.equal((await counters(1)).at(-1), "92");

  await page.keyboard.press("Home");
  await page.selectOption("#speed", "150");
  await page.click("#play");
  await page.waitForFunction("Number(document.getElementById('scrub').value) > 20");
  await page.keyboard.press("Space");
  const paused = await position();
  await page.waitForTimeout(200);
  assert.equal(await position(), paused);
}

async function otherEngines(page) {
  assert.ok((await page.textContent("h1")).includes(name));
  for (let step = 0; step < 40; step++) await page.keyboard.press("ArrowRight");
  await page.click("#last");
  for (const run of await page.locator(".run").all()) {
    assert.equal(await run.locator(".queen").count(), 6);
    assert.match(await run.locator(".sentence").textContent(), /first solution/);
  }
}

async function report(page) {
  const shown = await page.innerText("main");
  for (const expected of [name, "Growth factor", "varisat", "queens compare"]) assert.ok(shown.includes(expected), expected);
  assert.equal(await page.locator("figure svg").count(), 3);
}

async function main() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  const browser = await chromium.launch({ executablePath });
  try {
    for (const [width, colorScheme] of [[1366, "light"], [375, "dark"]]) {
      for (const [file, drive] of [["pair.html", stepping], ["others.html", otherEngines], ["report.html", report]]) {
        const page = await browser.newPage({ viewport: { width, height: 768 }, colorScheme });
        const url = pathToFileURL(file).href;
        const complaints = [];
        page.on("console", (message) => complaints.push(message.text()));
        page.on("pageerror", (error) => complaints.push(error.message));
        page.on("request", (request) => request.url() === url || complaints.push(request.url()));
        await page.goto(url);
        await drive(page);
        assert.equal(await page.locator("b").count(), 0);
        assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), `${file} is wider than ${width}`);
        assert.deepEqual(complaints, []);
      }
    }
  } finally {
    await browser.close();
  }
  console.log("all pages work");
}

main();
