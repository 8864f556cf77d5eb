// Races `bitmask` alone in the playground, and prints its row for each browser. The arguments are the page and n.
"use strict";

const { inEachBrowser } = require("../tests/browser/browsers.js");
const { click, done, downloaded, goTo } = require("../tests/browser/steps.js");

const [file, n] = process.argv.slice(2);

inEachBrowser((open, browser) =>
  open(file, 1280, async (page) => {
    await done(page, "puzzle");
    await goTo(page, `n=${n}&tab=race`);
    await done(page, "race");
    await page.click("#race [value=puzzle]");
    await page.$$eval("#race [name=engines]", (boxes) => boxes.forEach((box) => (box.checked = box.value === "bitmask")));
    await click(page, "#race .primary", "race");
    const saved = await downloaded(page, "#race .result .row button:last-child");
    console.log(JSON.stringify({ browser, ...JSON.parse(saved).results[0] }));
  }),
);
