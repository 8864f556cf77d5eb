// Prints a line for each browser: the row of `bitmask` in a race, what judging a puzzle takes, and the longest
// pause while rules are typed. The arguments are the page, n, and the rows of a two-star puzzle.
/* global Runner, document, requestAnimationFrame */
"use strict";

const { inEachBrowser } = require("../tests/browser/browsers.js");
const { click, done, downloaded, goTo } = require("../tests/browser/steps.js");

const [file, n, ...rows] = process.argv.slice(2);

/** From the request to the reply, as the page's panels ask it. A browser's clock is coarse, so 200 are timed together. */
async function judge(regions) {
  const [runner, times] = [new Runner(document.createElement("div")), []];
  const request = { task: "solve", most: 2, problems: [{ regions, rules: { stars: 2 } }] };
  await runner.run(async (ask) => {
    while (times.length < 5) {
      const started = performance.now();
      for (let call = 0; call < 200; call++) {
        const { fields, is_exhaustive: isAll } = await ask(request, "");
        if (fields.length !== 1 || !isAll) throw new Error("not unique");
      }
      times.push((performance.now() - started) / 200);
    }
  });
  return times.sort((a, b) => a - b)[2] / 1000;
}

/** The longest time between two frames, while a sign is typed in each. */
async function type() {
  const [area, pauses] = [document.querySelector("[name=toml]"), []];
  for (let last = performance.now(); pauses.length < 120; last = performance.now()) {
    area.value += " ";
    area.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    pauses.push(performance.now() - last);
  }
  return Math.max(...pauses) / 1000;
}

inEachBrowser((open, browser) =>
  open(file, 1280, async (page) => {
    await done(page, "puzzle");
    const judging = await page.evaluate(judge, rows.map((row) => [...row]));
    await goTo(page, "n=21&rules=domination");
    await page.click("#edit-rules");
    const pause = await page.evaluate(type);
    await goTo(page, `n=${n}`, "puzzle");
    await page.click("#tab-race");
    await page.waitForSelector("#race .comparison");
    await page.click("#race [value=puzzle]");
    await page.$$eval("#race [name=engines]", (boxes) => boxes.forEach((box) => (box.checked = box.value === "bitmask")));
    await click(page, "#race .primary", "race");
    const saved = await downloaded(page, "#race .result .row button:last-child");
    console.log(JSON.stringify({ browser, judging, pause, ...JSON.parse(saved).results[0] }));
  }),
);
