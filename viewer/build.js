// Bundles the page into one file: node build.js NODE_MODULES OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [modules, output] = process.argv.slice(2);
const source = fileURLToPath(new URL("src", import.meta.url));
const esbuild = createRequire(join(modules, "_"))("esbuild");
const libraries = ["three", "uplot", "mediabunny"];

function bundle(entry) {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [join(source, entry)],
    absWorkingDir: join(modules, ".."),
    // An alias is looked up from the working folder, so the locked versions win over any beside the source.
    alias: Object.fromEntries(libraries.map((name) => [name, name])),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    write: false,
  });
  return outputFiles[0].text;
}

const notices = libraries.map((name) => {
  const { version, repository } = JSON.parse(readFileSync(join(modules, name, "package.json"), "utf8"));
  const home = repository.url.replace(/^git\+/, "");
  const licence = readFileSync(join(modules, name, "LICENSE"), "utf8");
  return `This page holds ${name} ${version}, whose source is at ${home}.\n\n${licence}`;
});
const style = bundle("style.css") + bundle("live/live.css");
const parts = { notices: notices.join("\n"), style, script: bundle("main.ts") };
const template = readFileSync(join(source, "page.html"), "utf8");
writeFileSync(
  output,
  template.replace(/\/\* (\w+) \*\//g, (_, name) => parts[name]),
);
