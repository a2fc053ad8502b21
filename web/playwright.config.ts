import { defineConfig } from "@playwright/test";
import { LAUNCH_OPTIONS, PORT } from "./scripts/browser";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // The site is served from a subfolder, as many hosts do.
  webServer: { command: `npm run serve -- ../target/web ${PORT}`, port: PORT },
  use: { baseURL: `http://127.0.0.1:${PORT}/site/`, launchOptions: LAUNCH_OPTIONS, viewport: { width: 1280, height: 720 } },
});
