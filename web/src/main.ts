// The page's start: it loads the engine, and becomes the game in game.zip if there is one, or else the playground.

import { download } from "./download";
import { Connection } from "./engine/connection";
import { causeOf, find, showMessage } from "./page";
import { Player } from "./player/player";

declare const ENGINE_BYTES: number;

const GAME = "game.zip";
/** The size of a zip archive with no files in it. */
const EMPTY_ARCHIVE_BYTES = 22;

async function playGame(engine: Connection, archive: Uint8Array): Promise<void> {
  await engine.setAssets(new Map([[GAME, archive]]));
  const { problems } = await engine.open({ main: GAME, bases: [], texts: {}, isEdit: false });
  const error = problems.find((problem) => problem.severity === "error");
  if (error) throw new Error(`${error.file}: ${error.message}; ${error.help}`);
  const player = new Player(engine);
  player.setsPageTitle = true;
  player.focus();
  await player.start();
}

async function start(): Promise<void> {
  find("#loading-note").textContent = "Loading…";
  const progress = { engine: 0, game: 0, gameTotal: 0 };
  const showProgress = (change: Partial<typeof progress>): void => {
    Object.assign(progress, change);
    find<HTMLProgressElement>("progress").value = (progress.engine + progress.game) / (ENGINE_BYTES + progress.gameTotal);
  };
  const [engine, content] = await Promise.all([
    download("sectorcast.wasm", (bytes) => showProgress({ engine: bytes })).then(async (code) => {
      if (!code) throw new Error("the server has no sectorcast.wasm");
      return new Connection(await WebAssembly.compile(code));
    }),
    download(GAME, (game, gameTotal) => showProgress({ game, gameTotal })).then(async (archive) =>
      archive && archive.length > EMPTY_ARCHIVE_BYTES ? archive : import("./playground/playground"),
    ),
  ]);
  await (content instanceof Uint8Array ? playGame(engine, content) : content.Playground.start(engine));
}

start()
  .catch((error: unknown) => showMessage(`This page cannot start: ${causeOf(error)}.`, "error"))
  .finally(() => find("#loading").remove());
