// Keeps the user's projects in the browser's database.

import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import { causeOf, showMessage } from "../page";
import type { Project } from "./project";

/** A project's assets have a key of their own, so that typing does not write them again and again. */
const ASSETS = "assets of ";
const STORE = createStore("sectorcast-playground", "projects");

export type Entry = Omit<Project, "assets"> & { id: string; modified: number };

export class Library {
  /** Is told when another tab has changed a project. */
  onChangeElsewhere?: (id: string) => void;
  private readonly otherTabs = new BroadcastChannel("sectorcast-playground");
  /** The projects that could not be written. They stay here for as long as the page is open. */
  private readonly unstored = new Map<string, Project>();

  private constructor(private readonly entries: Map<string, Entry>) {
    addEventListener("beforeunload", (event) => this.unstored.size > 0 && event.preventDefault());
    this.otherTabs.onmessage = ({ data: entry }: MessageEvent<Entry>) => {
      entries.set(entry.id, entry);
      this.onChangeElsewhere?.(entry.id);
    };
  }

  static async open(): Promise<Library> {
    // A database that cannot be read cannot be written either, and that is reported at the first change.
    const entries = await keys<string>(STORE)
      .then((all) => getMany<Entry>(all.filter((key) => !key.startsWith(ASSETS)), STORE))
      .catch(() => []);
    return new Library(new Map(entries.flatMap((entry) => (entry ? [[entry.id, entry] as const] : []))));
  }

  /** Returns the projects, with the one that was changed last first. */
  list(): Entry[] {
    return [...this.entries.values()].sort((a, b) => b.modified - a.modified);
  }

  async load(id: string): Promise<Project | undefined> {
    const entry = this.entries.get(id);
    if (!entry) return undefined;
    return this.unstored.get(id) ?? { ...entry, assets: (await get<Project["assets"]>(ASSETS + id, STORE)) ?? new Map() };
  }

  /** Writes a project, and gives it an id if it has none. A failure is shown on the page. */
  save(project: Project, hasNewAssets: boolean): void {
    const isNew = !project.id;
    const id = (project.id ??= `${Date.now()}-${Math.random().toString(36).slice(2)}`);
    const { assets, ...rest } = project;
    const entry = { ...rest, id, modified: Date.now() };
    const records: [string, unknown][] = [[id, entry]];
    if (isNew || hasNewAssets || this.unstored.has(id)) records.push([ASSETS + id, assets]);
    this.entries.set(id, entry);
    this.otherTabs.postMessage(entry);
    setMany(records, STORE).then(
      () => records.length > 1 && this.unstored.delete(id),
      (error: unknown) => {
        this.unstored.set(id, project);
        const advice = "It is still on this page: download it, or delete another map to make room.";
        showMessage(`Your work could not be stored: ${causeOf(error)}. ${advice}`, "error");
      },
    );
  }

  async delete(id: string): Promise<void> {
    this.entries.delete(id);
    this.unstored.delete(id);
    await delMany([id, ASSETS + id], STORE);
  }
}
