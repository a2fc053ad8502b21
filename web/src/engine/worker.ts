// The engine runs in this worker, so that nothing that it does can freeze the page.

import { expose, transfer } from "comlink";
import init, { readText, Engine, Files, Headless, schema } from "../../generated/sectorcast";
import { causeOf } from "../page";
import type { OpenRequest, PageEvent, Pair, Report, Status, Step } from "./protocol";
import { BrowserStorage } from "./storage";

let engine: Engine;

function filesOf(contents: Map<string, Uint8Array>): Files {
  const files = new Files();
  contents.forEach((bytes, name) => files.add(name, bytes));
  return files;
}

const api = {
  schema,
  readText,

  async start(code: WebAssembly.Module, report: (message: string) => void): Promise<void> {
    const [storage] = await Promise.all([
      BrowserStorage.open((error) => {
        const message = `Not stored: ${causeOf(error)}. What you have just saved lasts only until this page is closed.`;
        engine.say(message);
        report(message);
      }),
      init({ module_or_path: code }),
    ]);
    engine = new Engine(storage);
  },

  setAssets(assets: Map<string, Uint8Array>): void {
    engine.setAssets(filesOf(assets));
  },

  open(request: OpenRequest): Report {
    return JSON.parse(engine.open(JSON.stringify(request))) as Report;
  },

  step(events: PageEvent[], seconds: number, [width, height]: Pair, samples: number): Step | undefined {
    const text = engine.step(JSON.stringify(events), seconds, width, height);
    if (text === undefined) return undefined;
    const status = JSON.parse(text) as Status;
    const step = { status, pixels: status.size ? engine.pixels() : new Uint8Array(), sound: engine.sound(samples) } as Step;
    return transfer(step, [step.pixels.buffer, step.sound.buffer]);
  },

  /** Returns the files in a zip archive, or `undefined` if it is a packed game. */
  unpack(archive: Uint8Array): Map<string, Uint8Array> | undefined {
    const files = Files.unpack(archive);
    const contents = files && new Map(files.names().map((name, index) => [name, files.take(index)]));
    files?.free();
    return contents;
  },
};

export type EngineApi = typeof api;
expose(api);

// The tests and the benchmark reach the engine through this, to compare it with the native program.
Object.assign(globalThis, { sectorcast: { Headless, filesOf } });
