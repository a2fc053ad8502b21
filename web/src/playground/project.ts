// A project is a map or a game, with all of its files.

import { strToU8, zipSync } from "fflate";

export interface Project {
  /** The key in the browser's database. An example or a link has none until it is changed. */
  id?: string;
  title: string;
  /** The file that is opened. */
  main: string;
  /** The level of a game or a WAD to start in, instead of its title or its first level. */
  level?: string;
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

/** Returns a project's only file, or else a zip archive of all of them, with the main one first. */
export function asFile({ main, texts, assets }: Project): File {
  const encoded = [...texts].map(([name, text]) => [name, strToU8(text)] as const);
  const files = new Map([...encoded.filter(([name]) => name === main), ...encoded, ...assets]);
  const name = main.split("/").at(-1) ?? main;
  const only = files.size === 1 ? files.get(main) : undefined;
  const contents = only ?? zipSync(Object.fromEntries(files));
  return new File([contents as Uint8Array<ArrayBuffer>], only ? name : name.replace(/\.[^.]*$|$/, "-files.zip"));
}

/** Returns the path that a name in some file stands for. */
export function pathFrom(file: string, name: string): string {
  const parts = file.split("/").slice(0, -1);
  for (const part of name.split(/[/\\]+/)) {
    if (part === ".." && parts.length > 0) parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}
