// Answers each line of standard JSON with one line, so that solc is loaded and warmed up only once.
const readline = require("node:readline");
const solc = require("solc");

readline
  .createInterface({ input: process.stdin })
  .on("line", (request) => process.stdout.write(`${solc.compile(request)}\n`));
