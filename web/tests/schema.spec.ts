// Checks the schema with the validator that Visual Studio Code uses, which shares no code with the engine.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import service from "vscode-json-languageservice";

const read = (path: string) => readFileSync(`../${path}`, "utf8");

async function mistakesIn(text: string): Promise<string[]> {
  const validator = service.getLanguageService({});
  const document = service.TextDocument.create("map.json", "jsonc", 0, text);
  const settings = { comments: "ignore", trailingCommas: "ignore" } as const;
  const schema = JSON.parse(read("maps/map.schema.json"));
  const found = await validator.doValidation(document, validator.parseJSONDocument(document), settings, schema);
  return found.map((mistake) => `line ${mistake.range.start.line + 1}: ${mistake.message}`);
}

test("every shipped or documented map matches the schema", async () => {
  const filesIn = (folder: string, type: RegExp) =>
    readdirSync(`../${folder}`).filter((name) => type.test(name)).map((name) => read(`${folder}/${name}`));
  const shipped = ["maps", "maps/demo"].flatMap((folder) => filesIn(folder, /(?<!schema)\.json$/));
  const pages = [read("README.md"), ...filesIn("docs", /\.md$/)];
  const documented = pages.flatMap((page) => page.split("```jsonc\n").slice(1).map((block) => block.split("```")[0] ?? ""));
  expect(shipped.length + documented.length).toBeGreaterThan(40);
  for (const text of [...shipped, ...documented]) expect(await mistakesIn(text), text).toEqual([]);
  expect(await mistakesIn('{ "sectors": [{ "outline": { "rect": [0, 0, 1, 1] }, "celing": 4 }] }')).toHaveLength(1);
});
