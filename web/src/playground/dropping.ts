// Decides what some dropped files are: more files for the present project, or a new one.

import type { Connection } from "../engine/connection";
import { causeOf } from "../page";
import { pathFrom, type Project } from "./project";

const MAX_BYTES = 512 << 20;
const JSON_FILE = /\.jsonc?(\.txt)?$/i;
/** The files that are played, and those that can supply an imported level's art. */
const LEVEL_FILE = /\.(i?wad|i?pk3|map|zip)$/i;
const BASE_FILE = /\.(i?wad|i?pk3|grp|art)$/i;
/** The files that a map can name. */
const ASSET_FILE = /\.(png|jpe?g|bmp|p[bgpn]m|tiff?|vox|wav|ogg|flac|ttf|otf|txt|csv|tsv|grid)$/i;
const ASSET_TYPES = "PNG, JPEG, BMP, TIFF, VOX, WAV, Ogg Vorbis, FLAC, TTF and OTF";
const IGNORED_FILE = /\.schema\.json$|(^|\/)(\.|__MACOSX\/)/i;

type Contents = Pick<Project, "texts" | "assets">;

function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/** Returns the paths that some JSON files seem to name. */
function pathsIn(texts: Iterable<[string, string]>): string[] {
  return [...texts].flatMap(([file, text]) =>
    [...text.matchAll(/"([^"\n]{1,250}\.\w{1,5})"/g)].map(([, name]) => pathFrom(file, name ?? "")),
  );
}

/** Reads files, and unpacks the archives among them that are not packed games. */
async function read(files: File[], engine: Connection): Promise<Contents> {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error(`the files are larger than the limit of ${MAX_BYTES >> 20} MiB`);
  }
  const contents: Contents = { texts: new Map(), assets: new Map() };
  for (const file of files) {
    let current = file.name;
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const unpacked = /\.zip$/i.test(file.name) ? await engine.unpack(bytes) : undefined;
      for (const [name, data] of unpacked ?? [[file.name, bytes] as const]) {
        current = name;
        if (IGNORED_FILE.test(name)) continue;
        if (JSON_FILE.test(name)) contents.texts.set(name, (await engine.readText(data)).replace(/\r\n?/g, "\n"));
        else if ([LEVEL_FILE, BASE_FILE, ASSET_FILE].some((type) => type.test(name))) contents.assets.set(name, data);
        else if (!unpacked) throw new Error(`this is not a map, a game, a WAD, or one of ${ASSET_TYPES}`);
      }
    } catch (error) {
      throw new Error(`${current}: ${causeOf(error)}`, { cause: error });
    }
  }
  return contents;
}

/** Adds files to a project. A dropped file has lost its folder, so it gets the path that a map calls it by. */
function withFiles(project: Project, added: Contents): Project {
  const named = pathsIn([...project.texts, ...added.texts]);
  const pathOf = (name: string): string => {
    if (name === project.main || name.includes("/") || named.includes(name)) return name;
    return named.find((path) => baseName(path) === name) ?? pathFrom(project.main, name);
  };
  const placed = <T>([name, contents]: [string, T]): [string, T] => [pathOf(name), contents];
  const texts = new Map([...project.texts, ...[...added.texts].map(placed)]);
  const assets = new Map([...project.assets, ...[...added.assets].map(placed)]);
  const bases = texts.has(project.main) ? [] : [...assets.keys()].filter((name) => BASE_FILE.test(name) && name !== project.main);
  return { ...project, texts, assets, bases };
}

/** Returns whether a WAD is a whole game, which other WADs take their art from. */
function isWholeGame([, bytes]: [string, Uint8Array]): boolean {
  return String.fromCharCode(...bytes.subarray(0, 4)) === "IWAD";
}

/** Returns the present project with more files, if it names the JSON files among them, or else a new project. */
export async function projectAfterDrop(
  present: Project,
  files: File[],
  engine: Connection,
): Promise<{ project: Project; isNew: boolean }> {
  const dropped = await read(files, engine);
  const inPresent = new Set(pathsIn(present.texts).map(baseName));
  const named = new Set(pathsIn(dropped.texts).map(baseName));
  const maps = [...dropped.texts.keys()];
  if (maps.length > 0 && maps.every((name) => inPresent.has(name))) return { project: withFiles(present, dropped), isNew: false };
  const levels = [...dropped.assets].filter(([name]) => LEVEL_FILE.test(name));
  const main =
    maps.find((name) => baseName(name) === "game.json") ??
    maps.find((name) => !named.has(baseName(name))) ??
    maps[0] ??
    (levels.findLast((level) => !isWholeGame(level)) ?? levels[0])?.[0];
  if (main === undefined) {
    if (dropped.texts.size + dropped.assets.size === 0) throw new Error("there is no map or game among these files");
    return { project: withFiles(present, dropped), isNew: false };
  }
  // A level for a game that is open, or is dropped with it, takes its art from that game.
  const needsBase = BASE_FILE.test(main) && !levels.some(isWholeGame);
  const wholeGames = [...(needsBase ? present.assets : dropped.assets)].filter(isWholeGame);
  const empty: Project = { title: baseName(main), main, bases: [], texts: new Map(), assets: new Map(wholeGames) };
  return { project: withFiles(empty, dropped), isNew: true };
}
