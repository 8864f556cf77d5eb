// The command line, in a scratch folder. The page's answers are held against it. It is the second argument.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "playground-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

/** Runs a command as the page shows it. */
function queens(command) {
  return spawnSync("sh", ["-c", command.replace(/^queens/, '"$0"'), path.resolve(process.argv[3])], { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
}

const json = (command) => JSON.parse(queens(`${command} --format json`));
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
const write = (name, content) => fs.writeFileSync(path.join(folder, name), content);

module.exports = { json, queens, read, write };
