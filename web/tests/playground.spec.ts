import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import {
  colourAhead, drop, editorText, expect, fillStorage, native, open, openTwoRooms, refresh, replaceText, test, TWO_ROOMS,
} from "./support";

const BLUE_ROOMS = TWO_ROOMS.replaceAll("#ff0000", "#0000ff");
const GREEN_IMAGE = Buffer.concat([Buffer.from("P6 1 1 255 "), Buffer.from([0, 255, 0])]);

test("the first map appears, and its light converges", async ({ page }) => {
  await open(page);
  await expect(page.locator("#view")).toHaveAttribute("data-is-baking", "false", { timeout: 100_000 });
  await expect(page.locator("#message")).toBeHidden();
  await page.screenshot({ path: test.info().outputPath("desktop.png") });
});

test("every example and every step of the tutorial runs", async ({ page }) => {
  await open(page);
  const titles = await page.locator("#open option").allTextContents();
  expect(titles).toEqual(expect.arrayContaining(["1. A room", "5. Light and things", "demo", "starter game"]));
  for (const title of titles) {
    await page.locator("#level").evaluate((levels: HTMLElement) => (levels.hidden = false));
    await page.selectOption("#open", title);
    await expect(page.locator("#level")).toBeVisible({ visible: title === "starter game" });
    await expect(page.locator("#problems li")).toHaveCount(0);
  }
});

test("keys walk the player into the next sector, but not while the text has the focus", async ({ page }) => {
  await openTwoRooms(page);
  await page.locator(".cm-content").press("ArrowUp", { delay: 1500 });
  await expect(page.locator("#view")).toHaveAttribute("data-position", "1,3,0");
  await page.focus("#view");
  await page.keyboard.down("w");
  await expect(page.locator("#view")).toHaveAttribute("data-sector", "yard");
});

test("an edit changes the picture, and survives a refresh and a look at an example", async ({ page }) => {
  await openTwoRooms(page);
  await replaceText(page, BLUE_ROOMS);
  await expect.poll(() => colourAhead(page)).toBe("blue");
  await refresh(page);
  expect(await editorText(page)).toBe(BLUE_ROOMS);
  await page.selectOption("#open", "house");
  await expect.poll(() => colourAhead(page)).toBe("other");
  await page.selectOption("#open", { index: 0 });
  await expect.poll(() => colourAhead(page)).toBe("blue");
});

test("a mistake is underlined where it is, while the last good map runs", async ({ page }) => {
  await openTwoRooms(page);
  await replaceText(page, TWO_ROOMS.replace('"yard",', '"yard", "celing": 4,'));
  await expect(page.locator(".cm-line").nth(5).locator(".cm-lintRange-error")).toHaveText('"celing"');
  await expect(page.locator("#problems")).toContainText('did you mean "ceiling"? (rooms.json:6)');
  await expect(page.locator("#view")).toHaveAttribute("data-sector", "hall");
  await replaceText(page, TWO_ROOMS);
  await expect(page.locator(".cm-lintRange-error, #problems li")).toHaveCount(0);
});

test("keys are completed from the schema", async ({ page }) => {
  await openTwoRooms(page);
  await replaceText(page, '{ "$schema": "https://example.com/other.json", "sectors": [{  }] }');
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowLeft");
  for (const [typed, option, next] of [['"encl', "enclosed", 'true, '], ['"outl', "outline", "7"]] as const) {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option, exact: true }).click();
    await page.keyboard.insertText(next);
  }
  expect(await editorText(page)).toContain('[{ "enclosed": true, "outline": 7 }]');
});

test("two tabs keep each other's work", async ({ page, context }) => {
  await openTwoRooms(page);
  const other = await context.newPage();
  await open(other);
  await replaceText(page, BLUE_ROOMS);
  await expect.poll(() => colourAhead(page)).toBe("blue");
  await replaceText(other, TWO_ROOMS.replaceAll("#ff0000", "#00ff00"));
  await expect.poll(() => colourAhead(other)).toBe("green");
  await refresh(page);
  expect(await editorText(page)).toBe(BLUE_ROOMS);
});

test("choosing a level's tab runs and checks that level", async ({ page }) => {
  await open(page);
  await page.selectOption("#open", "starter game");
  await expect(page.locator("#level")).toBeVisible();
  await page.getByRole("button", { name: "cellar.json" }).click();
  await replaceText(page, TWO_ROOMS.replace("player", "playr"));
  await expect(page.locator("#problems")).toContainText("cellar.json:3");
  // The broken level has no picture to wait for.
  await page.reload();
  await expect(page.locator("#problems")).toContainText("cellar.json:3");
  await expect(page.locator("#level")).toHaveValue("cellar.json");
  await expect(page.locator("#loading")).toBeHidden();
});

test("a click on a wall selects its JSON, and the inspector opens", async ({ page }) => {
  await openTwoRooms(page);
  await page.click("#view");
  await expect(page.locator(".cm-activeLine")).toContainText('"id": "yard"');
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect.poll(() => colourAhead(page)).toBe("other");
  await page.getByRole("button", { name: "Inspect" }).click();
  await expect(page.locator("#view")).toBeFocused();
});

test("a share link restores the map in another browser", async ({ page, browser }) => {
  await openTwoRooms(page);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page).toHaveURL(/#map=/);
  const other = await browser.newPage();
  await open(other, page.url());
  expect([await editorText(other), await colourAhead(other)]).toEqual([TWO_ROOMS, "red"]);
  await other.close();
});

test("a released link still opens", async ({ page }) => {
  await open(page, `./${readFileSync("../tests/released/web/link.txt", "utf8").trim()}`);
  expect(await colourAhead(page)).toBe("green");
});

test("a bad link or a bad file gets a message, and the text stays", async ({ page }) => {
  await openTwoRooms(page);
  const link = (text: string | Buffer) => `#map=${deflateSync(text).toString("base64url")}`;
  const fragments = [
    [link(JSON.stringify({ main: "a.json", texts: [["a.json", BLUE_ROOMS]] })).slice(0, -9), "damaged"],
    [link(Buffer.alloc(17 << 20, " ")), "limit of 16 MiB"],
    [link('{ "main": "a.json", "texts": [["a.json", 7]] }'), "damaged"],
  ] as const;
  for (const [fragment, cause] of fragments) {
    await page.goto(`./${fragment}`);
    await expect(page.locator("#message")).toContainText(cause);
    await refresh(page);
    await expect(page.locator("#message")).toContainText(cause);
    expect(await editorText(page)).toBe(TWO_ROOMS);
  }
  const files = [
    ["notes.docx", "PK", "not a map"],
    ["game.zip", "PK\x03\x04", "not a whole zip archive"],
    ["latin.json", Buffer.from('{ "name": "é" }', "latin1"), "not UTF-8"],
  ] as const;
  for (const [name, contents, cause] of files) {
    await drop(page, { [name]: contents });
    await expect(page.locator("#message")).toContainText(new RegExp(`${name}: .*${cause}`));
    expect(await editorText(page)).toBe(TWO_ROOMS);
  }
  await drop(page, { "broken.wad": "PWAD" });
  await expect(page.locator("#problems")).toContainText("broken.wad");
  await page.selectOption("#open", { index: 1 });
  await expect.poll(() => editorText(page)).toBe(TWO_ROOMS);
});

test("a full storage gets a message, and the text can still be downloaded", async ({ page }) => {
  await openTwoRooms(page);
  await page.evaluate(fillStorage);
  await replaceText(page, BLUE_ROOMS);
  await expect(page.locator("#message")).toContainText("storage is full");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["rooms.json", BLUE_ROOMS]);
});

test("a file from Notepad reads like a clean one", async ({ page }) => {
  await open(page);
  await drop(page, { "rooms.JSON": Buffer.from(`\ufeff${TWO_ROOMS.replaceAll("\n", "\r\n")}`, "utf16le") });
  await expect.poll(() => editorText(page)).toBe(TWO_ROOMS);
});

test("a dropped image goes where the map names it, and comes back with the download", async ({ page }) => {
  await openTwoRooms(page);
  await replaceText(page, TWO_ROOMS.replaceAll("#ff0000", "art/green.ppm"));
  await expect(page.locator("#problems")).toContainText("green.ppm");
  await drop(page, { "green.ppm": GREEN_IMAGE });
  await expect.poll(() => colourAhead(page)).toBe("green");
  await refresh(page);
  expect(await colourAhead(page)).toBe("green");

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await page.selectOption("#open", "house");
  await expect.poll(() => colourAhead(page)).toBe("other");
  await drop(page, { [download.suggestedFilename()]: readFileSync(await download.path()) });
  await expect.poll(() => colourAhead(page)).toBe("green");
});

test("a dropped packed game shows its title", async ({ page }) => {
  const archive = test.info().outputPath("game.zip");
  native("pack", "maps/starter-game", "-o", archive);
  await open(page);
  await page.setInputFiles("#files", archive);
  await expect(page.locator("#view")).toHaveAttribute("data-is-in-menu", "true");
  await expect(page.locator("#editor")).toBeHidden();
});

test("a map's text is never taken for markup", async ({ page }) => {
  const markup = "<img src=x id=injected>";
  await open(page);
  await drop(page, { [`${markup}.json`]: TWO_ROOMS.replace('"player"', `"${markup}": 1, "player"`) });
  await expect(page.locator("#problems")).toContainText(markup);
  await page.hover(".cm-lintRange-error");
  await expect(page.locator(".cm-tooltip-lint")).toContainText(markup);
  await expect(page.locator("#tabs")).toHaveText(`${markup}.json`);
  await expect(page.locator("#injected")).toHaveCount(0);
});
