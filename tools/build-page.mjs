// Bundles offchain/web/page into offchain/web/static, which is committed so that an installed
// package needs no Node. With --check it writes nothing, and fails if the bundle is stale.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = join(ROOT, "offchain/web/page");
const STATIC = join(ROOT, "offchain/web/static");

/** Each file of the bundle, by name. */
async function bundle() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["main.jsx", "index.html"].map((name) => join(SOURCES, name)),
    outdir: STATIC,
    assetNames: "[name]",
    loader: { ".html": "copy", ".woff2": "file" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["es2022", "safari16"],
    jsx: "automatic",
    jsxImportSource: "preact",
    legalComments: "none",
    preserveSymlinks: true,
    metafile: true,
    write: false,
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
  return files.set("licenses.txt", Buffer.from(licenses(metafile)));
}

/** The licences of the packages whose code or fonts are in the bundle. */
function licenses({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = inputs.map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const texts = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
    const file = readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(join(ROOT, folder, file), "utf8")
      .replaceAll("\r", "")
      .trim();
    return `== ${folder.split("node_modules/").at(-1)} ==\n\n${text}\n`;
  });
  return texts.join("\n");
}

function staleNames(files) {
  const present = readdirSync(STATIC);
  const isCurrent = (name) =>
    files.has(name) &&
    present.includes(name) &&
    readFileSync(join(STATIC, name)).equals(files.get(name));
  return [...new Set([...present, ...files.keys()])].filter((name) => !isCurrent(name));
}

const files = await bundle();
mkdirSync(STATIC, { recursive: true });
const stale = staleNames(files);
if (!process.argv.includes("--check")) {
  for (const name of stale) {
    if (files.has(name)) writeFileSync(join(STATIC, name), files.get(name));
    else rmSync(join(STATIC, name));
  }
} else if (stale.length) {
  console.error(`The page's bundle is stale (${stale.join(", ")}). Run \`npm run build\`.`);
  process.exitCode = 1;
}
