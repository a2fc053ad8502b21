import { execFileSync } from "node:child_process";
import { test as base, expect, type Page } from "@playwright/test";
import { firstPicture } from "../scripts/browser";

export { expect };

/** Every test fails on an error in the console, and on a request to any other server. */
export const test = base.extend<{ faults: string[] }>({
  faults: [
    async ({ context, baseURL }, use) => {
      const faults: string[] = [];
      context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      context.on("weberror", (error) => faults.push(String(error.error())));
      const origin = new URL(baseURL ?? "").origin;
      context.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export const TWO_ROOMS = `{
  // Zwölf 🧱
  "player": { "at": [1, 3] },
  "sectors": [
    { "id": "hall", "outline": { "rect": [0, 0, 4, 6] }, "walls": "#ff0000" },
    { "id": "yard", "outline": { "rect": [4, 0, 8, 6] }, "walls": "#ff0000" }
  ]
}`;

export function native(...words: string[]): string {
  return execFileSync("target/test/release/sectorcast", words, { cwd: "..", encoding: "utf8" });
}

export async function open(page: Page, address = "./") {
  await page.goto(address);
  await firstPicture(page);
}

export async function refresh(page: Page) {
  await page.reload();
  await firstPicture(page);
}

export async function drop(page: Page, files: Record<string, string | Uint8Array>) {
  const contents = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]] as const);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    contents.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
    return transfer;
  }, contents);
  await page.dispatchEvent("#view", "drop", { dataTransfer });
}

export async function openTwoRooms(page: Page) {
  await open(page);
  await drop(page, { "rooms.json": TWO_ROOMS });
  await expect.poll(() => colourAhead(page)).toBe("red");
}

export async function replaceText(page: Page, text: string) {
  await page.locator(".cm-content").press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function editorText(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Returns the name of the pure colour that is beside the middle of the picture, or "other". */
export function colourAhead(page: Page): Promise<string> {
  return page.locator("#view").evaluate((canvas: HTMLCanvasElement) => {
    const pixel = [...(canvas.getContext("2d")?.getImageData(0.55 * canvas.width, 0.48 * canvas.height, 1, 1).data ?? [])];
    const isLit = pixel.slice(0, 3).map((channel) => Number(channel > 20)).join("");
    return { "100": "red", "010": "green", "001": "blue" }[isLit] ?? "other";
  });
}

export async function position(page: Page): Promise<number[]> {
  return ((await page.getAttribute("#view", "data-position")) ?? "").split(",").map(Number);
}

/** Makes every write to the database fail as it does in a full storage. This has to run in the page or in its worker. */
export function fillStorage() {
  IDBObjectStore.prototype.put = () => {
    throw new DOMException("", "QuotaExceededError");
  };
}
