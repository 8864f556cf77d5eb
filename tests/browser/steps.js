// Steps in the playground that wait for their work, and what it shows.
"use strict";

function done(page, tab) {
  const [finished, busy] = tab === "puzzle" ? ["#verdict-work", "#puzzle [aria-busy=true]"] : [`#${tab} .runner`, "#notice[aria-busy=true]"];
  return page.waitForFunction(`document.querySelector("${finished}[aria-busy=false]") && !document.querySelector("${busy}")`, { timeout: 120_000 });
}

const text = (page, selector) => page.$eval(selector, (one) => one.textContent);
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
const value = (page, selector) => page.$eval(selector, (field) => field.value);
const regionsOn = (page) => page.$$eval("#board [role=row]", (rows) => rows.map((row) => [...row.querySelectorAll("[role=gridcell]")].map(({ dataset }) => dataset.region)));
const isInView = (page, selector) => page.$eval(selector, (one) => (({ top, bottom }) => top >= -1 && bottom <= globalThis.innerHeight)(one.getBoundingClientRect()));
const marked = (page, mark) => page.$$eval(`#board [data-marks~=${mark}]`, (cells) => cells.map((cell) => cell.square));
const command = (page, tab) => text(page, `#${tab} .runner .command code`);
const cell = (row, col) => `#board [role=row]:nth-of-type(${row + 1}) [role=gridcell]:nth-of-type(${col})`;

const centre = (page, row, col) => page.$eval(cell(row, col), (own) => (({ x, y, width }) => [x + width / 2, y + width / 2])(own.getBoundingClientRect()));

/** As if it were pasted over all that the field had. */
async function fill(page, selector, value, tab) {
  await page.$eval(selector, (field, own) => Object.assign(field, { value: own }).dispatchEvent(new Event("input", { bubbles: true })), value);
  if (tab) await done(page, tab);
}

async function click(page, selector, tab) {
  await page.click(selector);
  if (tab) await done(page, tab);
}

async function goTo(page, address, tab) {
  await page.evaluate(`new Promise((resolve) => { addEventListener("hashchange", resolve, { once: true }); location.hash = "${address}"; })`);
  await page.waitForSelector("#notice[aria-busy=false]");
  if (tab) await done(page, tab);
}

async function reload(page, tab) {
  await page.reload();
  await done(page, tab);
}

/** Catches the next file that the page offers. */
async function downloaded(page, button) {
  await page.evaluate(`window.offered = new Promise((resolve) => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => (resolve(blob.text()), create(blob));
    HTMLAnchorElement.prototype.click = function () { window.offeredName = this.download; };
  }), null`);
  await page.click(button);
  return page.evaluate("window.offered");
}

module.exports = { cell, centre, click, command, done, downloaded, fill, goTo, isInView, marked, regionsOn, reload, text, texts, value };
