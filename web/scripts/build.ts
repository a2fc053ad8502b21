// Writes the site to the folder that is named on the command line. `tools/web` builds the engine first.

import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Metafile } from "esbuild";
import { zipSync } from "fflate";
import { examples } from "./examples";

const ENGINE = "generated/sectorcast_bg.wasm";

/** Returns the licence of every package whose code is in the site, and what the engine itself holds. */
function licences(metafile: Metafile): string {
  const folders = Object.keys(metafile.inputs).flatMap((file) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const ofPackages = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.replace("node_modules/", "")}\n\n${readFileSync(join(folder, name), "utf8")}`),
  );
  const parts =
    "The engine holds the fonts DejaVu Sans (Bitstream Vera licence) and GNU Unifont (SIL Open Font License), the sound\n" +
    "decoder Symphonia (MPL-2.0, https://github.com/pdeljanov/Symphonia), and the other crates in its Cargo.lock.";
  return [`Sectorcast\n\n${readFileSync("../LICENSE-MIT", "utf8")}\n${parts}\n`, ...ofPackages].join("\n-----\n\n");
}

const site = process.argv[2] ?? "site";
const page = join(site, "index.html");
if (existsSync(page) && !readFileSync(page, "utf8").includes('<meta name="generator" content="Sectorcast"')) {
  console.error(`${page} is there already, and is not Sectorcast's. Choose another folder.`);
  process.exit(1);
}

// The parts are named by their contents, so those of an earlier build would pile up.
const partsFolder = join(site, "parts");
if (existsSync(page) && existsSync(partsFolder)) {
  readdirSync(partsFolder).filter((name) => /-\w{8}\.js$/.test(name)).forEach((name) => rmSync(join(partsFolder, name)));
}

const { metafile } = await build({
  entryPoints: { main: "src/main.ts", worker: "src/engine/worker.ts", style: "src/style.css" },
  outdir: site,
  chunkNames: "parts/[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
  mainFields: ["module", "browser", "main"],
  define: { ENGINE_BYTES: String(statSync(ENGINE).size), EXAMPLES: JSON.stringify(examples()) },
});
copyFileSync("src/index.html", page);
copyFileSync(ENGINE, join(site, "sectorcast.wasm"));
writeFileSync(join(site, "licences.txt"), licences(metafile));
// The page always asks for a game. An empty archive says that there is none, without an error in the browser's console.
if (!existsSync(join(site, "game.zip"))) {
  writeFileSync(join(site, "game.zip"), zipSync({}));
}
