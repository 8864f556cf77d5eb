// Steps in the playground that wait for their work.
"use strict";

const done = (page, tab) => page.waitForSelector(`#${tab} .runner[aria-busy=false]`, { timeout: 120_000 });

async function click(page, selector, tab) {
  await page.click(selector);
  if (tab) await done(page, tab);
}

async function goTo(page, address) {
  await page.evaluate(`new Promise((resolve) => { addEventListener("hashchange", resolve, { once: true }); location.hash = "${address}"; })`);
  await page.waitForSelector("#notice[aria-busy=false]");
}

/** Catches the next file that the page offers. */
async function downloaded(page, button) {
  await page.evaluate(`window.offered = new Promise((resolve) => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => (resolve(blob.text()), create(blob));
    HTMLAnchorElement.prototype.click = () => {};
  }), null`);
  await page.click(button);
  return page.evaluate("window.offered");
}

module.exports = { click, done, downloaded, goTo };
