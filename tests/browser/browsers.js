// Opens pages of the current folder in Chromium and Firefox, and fails on any complaint or request.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

function onPath(...names) {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((name) => path.join(folder, name)));
  return candidates.find((file) => fs.existsSync(file));
}

const BROWSERS = {
  chromium: () => ({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: process.getuid?.() === 0 ? ["--no-sandbox"] : [] }),
  firefox: () => ({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") }),
};

/** Calls `work` for each browser, with a function that opens a file at a width and drives it, and its name. */
async function inEachBrowser(work) {
  for (const [name, options] of Object.entries(BROWSERS)) {
    const browser = await puppeteer.launch({ ...options(), protocolTimeout: 600_000 });
    try {
      await work(async (file, width, drive) => {
        const [page, url, complaints] = [await browser.newPage(), pathToFileURL(file).href, []];
        await page.setViewport({ width, height: 768 });
        page.on("console", (message) => complaints.push(message.text()));
        page.on("pageerror", (error) => complaints.push(error.message));
        page.on("request", (request) => request.url().startsWith(url) || /^(data|blob):/.test(request.url()) || complaints.push(request.url()));
        await page.goto(url);
        await drive(page).catch((error) => assert.fail(`${file} in ${name} at ${width} px: ${error.stack}`));
        assert.deepEqual(complaints, [], `${file} in ${name}`);
        await page.close();
      }, name);
    } finally {
      await browser.close();
    }
  }
}

module.exports = { inEachBrowser };
