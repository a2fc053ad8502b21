// Serves a folder on this computer alone: serve.ts FOLDER [PORT]

import { context } from "esbuild";

const [servedir, wantedPort] = process.argv.slice(2);
const server = await context({});
const { port } = await server.serve({ servedir, host: "127.0.0.1", port: wantedPort ? Number(wantedPort) : undefined });
console.log(`Open http://127.0.0.1:${port}/ in a browser. Ctrl+C stops the server.`);
