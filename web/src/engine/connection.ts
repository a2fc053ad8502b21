// The page's end of the engine's worker.

import { proxy, wrap, type Remote } from "comlink";
import { causeOf, showMessage } from "../page";
import type { OpenRequest, PageEvent, Pair, Report, Step } from "./protocol";
import type { EngineApi } from "./worker";

interface Started {
  worker: Worker;
  api: Remote<EngineApi>;
}

export class Connection {
  private started: Promise<Started>;
  private assets = new Map<string, Uint8Array>();

  constructor(private readonly code: WebAssembly.Module) {
    this.started = this.startWorker();
  }

  async setAssets(assets: Map<string, Uint8Array>): Promise<void> {
    this.assets = assets;
    await this.run((api) => api.setAssets(assets));
  }

  open(request: OpenRequest): Promise<Report> {
    return this.run((api) => api.open(request));
  }

  step(events: PageEvent[], seconds: number, size: Pair, samples: number): Promise<Step | undefined> {
    return this.run((api) => api.step(events, seconds, size, samples));
  }

  async schema(): Promise<string> {
    return (await this.started).api.schema();
  }

  async readText(bytes: Uint8Array): Promise<string> {
    return (await this.started).api.readText(bytes);
  }

  async unpack(archive: Uint8Array): Promise<Map<string, Uint8Array> | undefined> {
    return (await this.started).api.unpack(archive);
  }

  /** Calls the engine. If it fails, as it does when it runs out of memory, a new one with no map takes its place. */
  private async run<T>(call: (api: Remote<EngineApi>) => Promise<T>): Promise<T> {
    const started = this.started;
    const { worker, api } = await started;
    try {
      return await call(api);
    } catch (error) {
      if (this.started === started) {
        showMessage(`The engine has stopped: ${causeOf(error)}.`, "error");
        // Calls that are already on their way get their answers first.
        void api.schema().catch(() => undefined).then(() => worker.terminate());
        this.started = this.startWorker();
      }
      throw error;
    }
  }

  private async startWorker(): Promise<Started> {
    const worker = new Worker("worker.js", { type: "module" });
    const api = wrap<EngineApi>(worker);
    await new Promise((resolve, reject) => {
      worker.onerror = () => reject(new Error("worker.js cannot be run"));
      api.start(this.code, proxy((message: string) => showMessage(message, "error"))).then(resolve, reject);
    });
    await api.setAssets(this.assets);
    return { worker, api };
  }
}
