// The browser's engine must give exactly the results of the native program.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { headless } from "../scripts/browser";
import { expect, native, open, test } from "./support";

test.beforeEach(async ({ page }) => {
  await page.addInitScript("requestAnimationFrame = () => 0");
  await open(page);
});

for (const [map, inputs] of [
  ["maps/demo.json", "tests/recordings/demo.json"],
  ["maps/arena.json", "web/tests/fight.json"],
] as const) {
  test(`a recording in ${map} ends in the same state as in the program`, async ({ page }) => {
    const save = test.info().outputPath("native.save");
    native("replay", map, inputs, "--save", save);
    const { world } = JSON.parse(await (await headless(page, map, inputs)).evaluate((engine) => engine.save()));
    expect(JSON.stringify(world).length).toBeGreaterThan(1000);
    expect(world).toEqual(JSON.parse(readFileSync(save, "utf8")).world);
  });
}

for (const name of ["demo", "lights", "slopes", "fog", "mirrors", "panels"]) {
  test(`maps/${name}.json has the same pixels as in the program`, async ({ page }) => {
    const image = test.info().outputPath("native.png");
    native("render", `maps/${name}.json`, "--size", "320x180", "-o", image);
    const expected = await page.evaluate(async (bytes) => {
      const context = new OffscreenCanvas(320, 180).getContext("2d");
      context?.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return context?.getImageData(0, 0, 320, 180).data ?? [];
    }, [...readFileSync(image)]);
    const pixels = await (await headless(page, `maps/${name}.json`)).evaluate((engine) => {
      engine.draw(0, 320, 180);
      return engine.pixels();
    });
    expect([pixels.length, pixels.filter((byte, index) => byte !== expected[index]).length]).toEqual([4 * 320 * 180, 0]);
  });
}

test("the site is under 4 MiB when it is compressed", () => {
  const files = readdirSync("../target/web/site", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map((file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(4 << 20);
});
