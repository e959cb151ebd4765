#!/usr/bin/env node
// Makes the npm build of solc answer the two calls that Ape sends to a native one.
const fs = require("node:fs");
const path = require("node:path");

// The compiler is a copy beside this file, because checkouts move and get deleted.
const home = path.join(__dirname, path.basename(__filename).replace("solc-", "js-"));

if (process.argv.includes("--version")) {
  process.stdout.write(fs.readFileSync(path.join(home, "version.txt")));
} else {
  const soljson = require(path.join(home, "soljson.js"));
  const compile = soljson.cwrap("solidity_compile", "string", ["string", "number", "number"]);
  process.stdout.write(compile(fs.readFileSync(0, "utf8"), 0, 0));
}
