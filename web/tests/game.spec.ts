import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { devices, type Page } from "@playwright/test";
import { expect, fillStorage, native, open, position, refresh, test } from "./support";

const SITE = resolve("../target/web/game-site");

test.beforeAll(() => {
  cpSync("../target/web/site", SITE, { recursive: true });
  native("pack", "maps/starter-game", "-o", `${SITE}/game.zip`);
});

async function expectMenu(page: Page, isOpen: boolean) {
  await expect(page.locator("#view")).toHaveAttribute("data-is-in-menu", String(isOpen));
}

/** Chooses the first row of the title screen, which is "Continue" if there is a saved game. */
async function play(page: Page) {
  await expectMenu(page, true);
  await page.keyboard.press("Enter");
  await expectMenu(page, false);
}

/** Waits until the player has walked a metre from where they are. */
async function expectWalking(page: Page, start: () => Promise<unknown>) {
  const [x = 0, y = 0] = await position(page);
  await start();
  await expect.poll(() => position(page).then(([newX = 0, newY = 0]) => Math.hypot(newX - x, newY - y))).toBeGreaterThan(1);
}

test("a packed game starts, makes sound, saves, and resumes after a refresh", async ({ page }) => {
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      if (this.buffer?.getChannelData(0).some((sample) => sample > 0.01)) document.body.dataset.hasSounded = "yes";
      start.call(this, when);
    };
  });
  await open(page, "../game-site/");
  await expect(page).toHaveTitle(JSON.parse(readFileSync("../maps/starter-game/game.json", "utf8").replace(/^\s*\/\/.*/gm, "")).title);
  await expect(page.locator("header")).toBeHidden();
  await play(page);
  await expectWalking(page, () => page.keyboard.down("w"));
  await page.keyboard.up("w");
  await expect(page.locator("body")).toHaveAttribute("data-has-sounded", "yes");
  await page.waitForTimeout(1500);
  await page.keyboard.press("F5");
  await page.keyboard.press("F10");
  await expectMenu(page, true);
  const saved = await position(page);
  await page.waitForTimeout(500);

  await refresh(page);
  expect(await position(page)).not.toEqual(saved);
  await play(page);
  (await position(page)).forEach((value, axis) => expect(value).toBeCloseTo(saved[axis] ?? NaN, 2));
});

test("the game locks the pointer and fills the screen, and losing the pointer opens the menu", async ({ page }) => {
  await open(page, "../game-site/");
  await page.click("#fullscreen");
  await page.waitForFunction(() => document.fullscreenElement?.id === "stage");
  await play(page);
  await page.waitForFunction(() => document.pointerLockElement?.id === "view");
  await page.evaluate(() => document.exitPointerLock());
  await expectMenu(page, true);
});

test("a gamepad that is plugged in late works in the menu and in play", async ({ page }) => {
  await open(page, "../game-site/");
  const setPad = (button: number, forward: number) =>
    page.evaluate(([pressed, forward]) => {
      const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === pressed, value: 0 }));
      navigator.getGamepads = () => [null, { index: 1, axes: [0, -forward, 0, 0], buttons } as unknown as Gamepad];
    }, [button, forward] as const);
  await setPad(0, 0);
  await expectMenu(page, false);
  await expectWalking(page, () => setPad(-1, 1));
});

test("a save that does not fit the storage gets a message", async ({ page }) => {
  await open(page, "../game-site/");
  await page.workers()[0]?.evaluate(fillStorage);
  await play(page);
  await expect(page.locator("#message")).toContainText("storage is full");
});

test("a damaged game gets a message", async ({ page }) => {
  cpSync(SITE, `${SITE}-damaged`, { recursive: true });
  writeFileSync(`${SITE}-damaged/game.zip`, readFileSync(`${SITE}/game.zip`).subarray(0, 500));
  await page.goto("../game-site-damaged/");
  await expect(page.locator("#message")).toContainText("not a whole zip archive");
});

test.describe("on a phone", () => {
  const { viewport, deviceScaleFactor, isMobile, hasTouch } = devices["Pixel 7 landscape"];
  test.use({ viewport, deviceScaleFactor, isMobile, hasTouch });

  test("the stick walks, and a button opens the menu", async ({ page }) => {
    await open(page, "../game-site/");
    await play(page);
    const stick = (await page.locator("#stick").boundingBox()) ?? { x: 0, y: 0, width: 0 };
    const session = await page.context().newCDPSession(page);
    const touchPoints = [{ x: stick.x + stick.width / 2, y: stick.y + 5 }];
    await expectWalking(page, () => session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints }));
    await page.screenshot({ path: test.info().outputPath("phone.png") });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.tap("#menu");
    await expectMenu(page, true);

    // The paused picture follows a turn of the phone, and the same button leads back.
    await page.waitForTimeout(1500);
    await page.setViewportSize({ width: 360, height: 720 });
    await page.waitForFunction(() => [...document.querySelectorAll("canvas")].every(({ width, height }) => height > width));
    await page.getByRole("button", { name: "Back" }).tap();
    await expectMenu(page, false);
  });
});
