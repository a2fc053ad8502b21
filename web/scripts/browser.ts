// What the tests and the benchmark share: how to start Chromium, and how to reach the engine in a page.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import type { JSHandle, Page } from "@playwright/test";
import type { Files, Headless } from "../generated/sectorcast";

export const PORT = 8217;
export const LAUNCH_OPTIONS = {
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
};

interface WorkerScope {
  sectorcast: { Headless: typeof Headless; filesOf(files: Map<string, Uint8Array>): Files };
}

/** Waits until a page shows its first picture. */
export async function firstPicture(page: Page): Promise<void> {
  await page.waitForSelector("#view[data-sector]");
  await page.waitForSelector("#loading", { state: "detached" });
}

/** Opens one of the repository's maps in a page's worker, and runs a file of inputs in it if one is named. */
export function headless(page: Page, map: string, inputs?: string): Promise<JSHandle<Headless>> {
  const maps = readdirSync("../maps", { recursive: true, encoding: "utf8" }).map((name) => `maps/${name}`);
  const names = [...maps.filter((name) => name.endsWith(".json")), ...(inputs ? [inputs] : [])];
  const texts = names.map((name) => [name, readFileSync(`../${name}`, "utf8")] as const);
  const [worker] = page.workers();
  if (!worker) throw new Error("the page has no worker");
  return worker.evaluateHandle(({ texts, map, inputs }) => {
    const { Headless, filesOf } = (globalThis as unknown as WorkerScope).sectorcast;
    const files = new Map(texts.map(([name, text]) => [name, new TextEncoder().encode(text)]));
    return new Headless(filesOf(files), map, inputs);
  }, { texts, map, inputs });
}
