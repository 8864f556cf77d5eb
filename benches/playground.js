// Races `bitmask` alone in the playground, and prints its row for each browser. The arguments are the page and n.
"use strict";

const { inEachBrowser } = require("../tests/browser/browsers.js");

const [file, n] = process.argv.slice(2);

inEachBrowser((open, browser) =>
  open(file, 1280, async (page) => {
    const done = () => page.waitForSelector("#race .runner[aria-busy=false]", { timeout: 120_000 });
    await page.evaluate(`location.hash = "n=${n}&tab=race"`);
    await page.waitForSelector("#race .comparison", { timeout: 120_000 });
    await done();
    await page.click("#race [value=puzzle]");
    await page.$$eval("#race [name=engines]", (boxes) => boxes.forEach((box) => (box.checked = box.value === "bitmask")));
    await page.click("#race .primary");
    await done();
    const saved = page.evaluate(`new Promise((resolve) => {
      URL.createObjectURL = (blob) => (resolve(blob.text()), "");
      HTMLAnchorElement.prototype.click = () => {};
      document.querySelector("#race .result .row button:last-child").click();
    })`);
    console.log(JSON.stringify({ browser, ...JSON.parse(await saved).results[0] }));
  }),
);
