// Times the site beside the native program, in one run. `tools/web --bench` builds both first.

import { execFileSync } from "node:child_process";
import { chromium, type Browser } from "@playwright/test";
import { context } from "esbuild";
import { firstPicture, headless, LAUNCH_OPTIONS } from "./browser";

const MAPS = ["demo", "lights", "house", "slopes", "horde"];
const FRAMES = 24;
const ROUNDS = 3;
const SIZE = [1280, 720] as const;

function nativeMilliseconds(map: string): number {
  const flags = ["--threads", "1", "--frames", String(FRAMES), "--size", SIZE.join("x"), "--json"];
  const output = execFileSync("../target/release/sectorcast", ["bench", `../${map}`, ...flags], { encoding: "utf8" });
  return (JSON.parse(output) as { frame_ms: number[] }).frame_ms.reduce((sum, time) => sum + time) / FRAMES;
}

async function timeFrames(browser: Browser, site: string): Promise<void> {
  const page = await browser.newPage();
  // The page's own frames would compete with those that are timed.
  await page.addInitScript("requestAnimationFrame = () => 0");
  await page.goto(site);
  await firstPicture(page);
  for (const map of MAPS.map((name) => `maps/${name}.json`)) {
    const engine = await headless(page, map);
    const timeTurn = (): Promise<number> =>
      engine.evaluate((engine, [frames, width, height]) => {
        const start = performance.now();
        for (let frame = 0; frame < frames; frame++) engine.draw((360 * frame) / frames, width, height);
        return (performance.now() - start) / frames;
      }, [FRAMES, ...SIZE] as const);
    // The first turn bakes the light.
    await timeTurn();
    let [native, web] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      native = Math.min(native, nativeMilliseconds(map));
      web = Math.min(web, await timeTurn());
    }
    console.log(`${map}: native ${native.toFixed(2)} ms, browser ${web.toFixed(2)} ms, ratio ${(web / native).toFixed(2)}`);
  }
  await page.close();
}

async function timeLoading(browser: Browser, site: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(site);
  await firstPicture(page);
  const now = (): Promise<string> => page.evaluate("(performance.now() / 1000).toFixed(2)");
  console.log(`the first picture: ${await now()} s`);
  await page.evaluate(`longest = 0; previous = performance.now();
    setInterval(() => { longest = Math.max(longest, performance.now() - previous); previous = performance.now(); }, 4)`);
  await page.waitForSelector('#view[data-is-baking="false"]', { timeout: 300_000 });
  console.log(`the light has converged: ${await now()} s`);
  console.log(`the page's longest pause meanwhile: ${await page.evaluate("longest.toFixed(0)")} ms`);
  await page.close();
}

const server = await context({});
const { port } = await server.serve({ servedir: process.argv[2], host: "127.0.0.1" });
const browser = await chromium.launch(LAUNCH_OPTIONS);
await timeLoading(browser, `http://127.0.0.1:${port}/`);
await timeFrames(browser, `http://127.0.0.1:${port}/`);
await Promise.all([browser.close(), server.dispose()]);
