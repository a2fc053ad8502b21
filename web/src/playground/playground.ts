// The playground: it joins the code editor to the running map, and opens, stores and shares projects.

import type { Connection } from "../engine/connection";
import { causeOf, create, find, hideMessage, showMessage } from "../page";
import { Player } from "../player/player";
import { CodeEditor } from "./code_editor";
import { completionFrom } from "./completion";
import { projectAfterDrop } from "./dropping";
import { Library } from "./library";
import { linkTo, projectIn } from "./links";
import { asFile, pathFrom, projectOf, type Example, type Project } from "./project";

declare const EXAMPLES: [Example, ...Example[]];

const FIRST_EXAMPLE = EXAMPLES.find((example) => example.title.startsWith("5.")) ?? EXAMPLES[0];
/** The map is opened again once the user has stopped typing for this long. */
const TYPING_PAUSE_MILLISECONDS = 120;

/** Runs a task, and shows its failure as a sentence that begins with `failure`. */
async function attempt(failure: string, task: () => Promise<void>): Promise<void> {
  await task().catch((error: unknown) => showMessage(`${failure}: ${causeOf(error)}.`, "error"));
}

export class Playground {
  private project = projectOf(FIRST_EXAMPLE);
  private readonly editor: CodeEditor;
  private readonly player: Player;
  private readonly menu = find<HTMLSelectElement>("#open");
  private readonly levels = find<HTMLSelectElement>("#level");
  /** Counts the versions of the text, so that the report on an old one is not shown. */
  private version = 0;
  private hasErrors = false;

  private constructor(
    private readonly engine: Connection,
    private readonly library: Library,
  ) {
    this.editor = new CodeEditor(completionFrom(() => engine.schema()), (file, text) => this.edit(file, text));
    this.player = new Player(engine);
    this.player.onSelect = (place) => this.editor.select(place);
    this.editor.onChoose = (file) => this.runLevelIn(file);
    // Two tabs must not overwrite each other's work, so the next change here makes a copy.
    library.onChangeElsewhere = (id) => id === this.project.id && delete this.project.id;
    this.listenToButtons();
    this.listenToDrops();
    addEventListener("hashchange", () => void this.openLink());
  }

  /** Opens what this tab had before a refresh, or else the link's map, the latest project or the first example. */
  static async start(engine: Connection): Promise<void> {
    document.body.classList.add("playground");
    const playground = new Playground(engine, await Library.open());
    const earlier = typeof history.state === "string" ? await playground.named(history.state) : undefined;
    if (earlier || !(await playground.openLink())) await playground.show(earlier ?? (await playground.latest()));
    playground.player.focus();
    await playground.player.start();
  }

  /** Returns a stored project by its id, or an example by its title. */
  private async named(key: string): Promise<Project | undefined> {
    const example = EXAMPLES.find(({ title }) => title === key);
    return example ? projectOf(example) : this.library.load(key);
  }

  private async latest(): Promise<Project> {
    return (await this.named(this.library.list()[0]?.id ?? "")) ?? projectOf(FIRST_EXAMPLE);
  }

  private async openLink(): Promise<boolean> {
    let isOpen = false;
    if (location.hash) {
      await attempt("This link cannot be opened", async () => {
        await this.show(await projectIn(location.hash), true);
        isOpen = true;
      });
    }
    return isOpen;
  }

  private async show(project: Project, isLink = false): Promise<void> {
    this.project = project;
    this.levels.replaceChildren();
    this.editor.show(project, false);
    this.updateMenu(isLink);
    await this.engine.setAssets(project.assets);
    await this.run(false);
  }

  private edit(file: string, text: string): void {
    this.project.texts.set(file, text);
    this.store(false);
    const version = ++this.version;
    setTimeout(() => version === this.version && void this.run(true), TYPING_PAUSE_MILLISECONDS);
  }

  private store(hasNewAssets: boolean): void {
    const isNew = !this.project.id;
    this.library.save(this.project, hasNewAssets);
    if (isNew || location.hash) this.updateMenu(false);
  }

  /** Hands the project to the engine, and shows its problems. The connection reports a failure of the engine. */
  private async run(isEdit: boolean): Promise<void> {
    const version = ++this.version;
    const { main, level, bases, texts } = this.project;
    const report = await this.engine.open({ main, level, bases, texts: Object.fromEntries(texts), isEdit }).catch(() => undefined);
    if (!report || version !== this.version) return;
    this.editor.showProblems(report.problems);
    this.hasErrors = report.problems.some((problem) => problem.severity === "error");
    if (report.levels.length > 0) {
      const options = ["", ...report.levels].map((name) => new Option(name || "From the start", name, false, name === level));
      this.levels.replaceChildren(...options);
    }
    this.levels.hidden = this.levels.length <= 2;
  }

  /** Runs the game's level that is in a file, if any is, so that its edits are seen and checked. */
  private runLevelIn(file: string): void {
    const level = [...this.levels.options].find(({ value }) => value && pathFrom(this.project.main, value) === file)?.value;
    if (level && level !== this.project.level) void this.runLevel(level);
  }

  private async runLevel(level: string): Promise<void> {
    this.project.level = level || undefined;
    if (this.project.id) this.store(false);
    await this.run(false);
  }

  private async restart(): Promise<void> {
    if (this.hasErrors) return showMessage("The map cannot start again until its errors are fixed.");
    await this.run(false);
    this.player.focus();
  }

  /** Lists the projects and the examples, and notes in this tab's history which one is open. */
  private updateMenu(isLink: boolean): void {
    const key = isLink ? "" : (this.project.id ?? this.project.title);
    const group = (label: string, options: HTMLOptionElement[]): HTMLOptGroupElement[] => {
      const element = Object.assign(create("optgroup"), { label });
      element.append(...options);
      return options.length > 0 ? [element] : [];
    };
    const dateOf = (time: number): string => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    this.menu.replaceChildren(
      ...group("From the link", isLink ? [new Option(this.project.title, "")] : []),
      ...group("Yours", this.library.list().map(({ id, title, modified }) => new Option(`${title} (${dateOf(modified)})`, id))),
      ...["Tutorial", "Examples"].flatMap((name) =>
        group(name, EXAMPLES.filter((example) => example.group === name).map(({ title }) => new Option(title, title))),
      ),
    );
    this.menu.value = key;
    find("#delete").hidden = !this.project.id;
    if (!isLink) history.replaceState(key, "", location.pathname + location.search);
  }

  private async add(files: File[]): Promise<void> {
    await attempt("Nothing was added", async () => {
      const { project, isNew } = await projectAfterDrop(this.project, files, this.engine);
      hideMessage();
      this.project = project;
      this.store(true);
      if (isNew) return this.show(project);
      showMessage(`Added ${files.map((file) => file.name).join(", ")}. A map uses a file by writing its name.`);
      this.editor.show(project, true);
      await this.engine.setAssets(project.assets);
      await this.run(project.bases.length === 0);
    });
  }

  private async share(): Promise<void> {
    const link = await linkTo(this.project);
    history.replaceState(history.state, "", link);
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    const leftOut = this.project.assets.size > 0 ? " It holds the JSON alone: to pass on the other files, download them." : "";
    showMessage(`The link to this map is in the address bar${isCopied ? ", and has been copied" : ""}.${leftOut}`);
  }

  private download(): void {
    const file = asFile(this.project);
    const link = Object.assign(create("a"), { href: URL.createObjectURL(file), download: file.name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  private async delete(): Promise<void> {
    if (!this.project.id || !confirm(`Delete “${this.project.title}” from this browser?`)) return;
    await this.library.delete(this.project.id);
    await this.show(await this.latest());
  }

  private listenToButtons(): void {
    const { player } = this;
    const chooser = find<HTMLInputElement>("#files");
    chooser.onchange = () => void this.add([...(chooser.files ?? [])]).then(() => (chooser.value = ""));
    this.menu.onchange = () =>
      attempt("This map cannot be opened", async () => this.show((await this.named(this.menu.value)) ?? this.project));
    this.levels.onchange = () => this.runLevel(this.levels.value);
    find("#restart").onclick = () => this.restart();
    find("#add").onclick = () => chooser.click();
    find("#share").onclick = () => attempt("There is no link", () => this.share());
    find("#download").onclick = () => this.download();
    find("#delete").onclick = () => attempt("It was not deleted", () => this.delete());
    find("#capture").onclick = () => player.captureMouse();
    document.querySelectorAll<HTMLElement>("#tools [data-action]").forEach((button) => {
      button.onclick = () => player.tap(button.dataset.action ?? "");
    });
  }

  /** Takes dropped files before the code editor can paste them into its text. */
  private listenToDrops(): void {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dragging", event.type === "dragover");
      if (event.type === "drop") void this.add([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
  }
}
