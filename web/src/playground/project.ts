// A project is a map or a game, with all of its files.

import { strToU8, zipSync } from "fflate";

export interface Project {
  /** The key in the browser's database. An example or a link has none until it is changed. */
  id?: string;
  title: string;
  /** The file that is opened. */
  main: string;
  /** The files that supply the art of an imported level. */
  bases: string[];
  /** The JSON files, and all the others, by path. */
  texts: Map<string, string>;
  assets: Map<string, Uint8Array>;
}

export interface Example {
  group: string;
  title: string;
  main: string;
  texts: [string, string][];
}

export function projectOf({ title, main, texts }: Omit<Example, "group">): Project {
  return { title, main, bases: [], texts: new Map(texts), assets: new Map() };
}

/** Returns a project's only file, or else a zip archive of all of them. */
export function asFile({ main, texts, assets }: Project): File {
  const files = new Map([...assets, ...[...texts].map(([name, text]) => [name, strToU8(text)] as const)]);
  const name = main.split("/").at(-1) ?? main;
  const only = files.size === 1 ? files.get(main) : undefined;
  const contents = only ?? zipSync(Object.fromEntries(files));
  return new File([contents as Uint8Array<ArrayBuffer>], only ? name : name.replace(/\.[^.]*$|$/, "-files.zip"));
}
