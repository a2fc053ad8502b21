// The settings and the saved games, in the browser's database.

import { createStore, entries, set } from "idb-keyval";

interface StoredFile {
  text: string;
  modified: number;
}

const STORE = createStore("sectorcast-player", "files");

/** The engine cannot wait for the database, so it works on a copy, and each change is written behind it. */
export class BrowserStorage {
  private constructor(
    private readonly files: Map<string, StoredFile>,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  static async open(onFailure: (error: unknown) => void): Promise<BrowserStorage> {
    // A database that cannot be read cannot be written either, and that is reported when it matters.
    const stored = await entries<string, StoredFile>(STORE).catch(() => []);
    return new BrowserStorage(new Map(stored), onFailure);
  }

  modified(name: string): number | undefined {
    return this.files.get(name)?.modified;
  }

  get(name: string): string | undefined {
    return this.files.get(name)?.text;
  }

  set(name: string, text: string): void {
    const file = { text, modified: Date.now() };
    this.files.set(name, file);
    set(name, file, STORE).catch(this.onFailure);
  }
}
