// Gathers the maps that the playground's menu offers, from the repository's maps and its tutorial.

import { readdirSync, readFileSync } from "node:fs";
import type { Example } from "../src/playground/project";

function read(path: string): string {
  return readFileSync(`../${path}`, "utf8").replaceAll("\r\n", "\n");
}

function textsIn(folder: string, prefix: string): [string, string][] {
  const names = readdirSync(`../${folder}`).filter((name) => name.endsWith(".json") && name !== "map.schema.json");
  return names.sort().map((name) => [prefix + name, read(`${folder}/${name}`)]);
}

function tutorialSteps(): Example[] {
  return [...read("docs/tutorial.md").matchAll(/^## (\d\. .*)\n[^]*?```jsonc\n([^]*?)```/gm)].map(([, title, text]) => ({
    group: "Tutorial",
    title: title ?? "",
    main: "home.json",
    texts: [["home.json", text ?? ""]],
  }));
}

export function examples(): Example[] {
  const maps = textsIn("maps", "").map(([name, text]): Example => {
    const included = name === "demo.json" ? textsIn("maps/demo", "demo/") : [];
    return { group: "Examples", title: name.replace(".json", ""), main: name, texts: [[name, text], ...included] };
  });
  const game = { group: "Examples", title: "starter game", main: "game.json", texts: textsIn("maps/starter-game", "") };
  return [...tutorialSteps(), ...maps, game];
}
