// The text pane: a tab for each JSON file, the code editor, and the list of problems.

import { acceptCompletion, autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Place, Problem } from "../engine/protocol";
import { create, find } from "../page";
import type { Project } from "./project";

export class CodeEditor {
  /** Is told when the user chooses a file's tab. */
  onChoose?: (file: string) => void;
  private readonly view = new EditorView({ parent: find("#editor") });
  /** Each file's text, selection and undo history. */
  private states = new Map<string, EditorState>();
  private file = "";
  private problems: Problem[] = [];

  constructor(
    private readonly completion: CompletionSource,
    private readonly onChange: (file: string, text: string) => void,
  ) {}

  /** Shows a project's files. With `keepsHistory`, a change to a file that is open already can be undone. */
  show({ main, texts, assets }: Project, keepsHistory: boolean): void {
    const old = keepsHistory ? this.states : undefined;
    const stateOf = (name: string, insert: string): EditorState => {
      const state = old?.get(name) ?? this.newState(name, insert);
      return state.doc.toString() === insert ? state : state.update({ changes: { from: 0, to: state.doc.length, insert } }).state;
    };
    this.states = new Map([...texts].map(([name, text]) => [name, stateOf(name, text)]));
    const tabs = [...texts.keys()].map((name) => {
      const tab = create("button", name);
      tab.onclick = () => {
        this.showFile(name);
        this.onChoose?.(name);
      };
      return tab;
    });
    find("#tabs").replaceChildren(...tabs, ...[...assets.keys()].map((name) => create("span", name)));
    find("#editor").hidden = !texts.has(main);
    find("#no-text").hidden = texts.has(main);
    this.showProblems([]);
    this.showFile(keepsHistory ? this.file : main);
  }

  showProblems(problems: Problem[]): void {
    this.problems = problems;
    const rows = problems.map((problem) => {
      const button = create("button", `${problem.message} `);
      button.className = problem.severity;
      button.append(create("small", `${problem.help} (${problem.file}${problem.line ? `:${problem.line}` : ""})`));
      button.onclick = () => {
        this.select(problem);
        this.view.focus();
      };
      const row = create("li");
      row.append(button);
      return row;
    });
    find("#problems").replaceChildren(...rows);
    this.underlineProblems();
  }

  select({ file, range }: Place): void {
    if (!range || !this.states.has(file)) return;
    this.showFile(file);
    const [anchor, head] = [this.clamped(range[1]), this.clamped(range[0])];
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: "center" }) });
  }

  private showFile(name: string): void {
    const state = this.states.get(name);
    this.file = name;
    if (state && state !== this.view.state) this.view.setState(state);
    for (const tab of find("#tabs").children) tab.setAttribute("aria-current", String(tab.textContent === name));
    document.querySelector("#tabs [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.underlineProblems();
  }

  private underlineProblems(): void {
    const diagnostics = this.problems.flatMap(({ file, range, severity, message, help }): Diagnostic[] => {
      if (file !== this.file || !range) return [];
      const from = this.clamped(range[0]);
      // A value of many lines is underlined on its first alone.
      const to = Math.min(range[1], this.view.state.doc.lineAt(from).to);
      return [{ from, to: Math.max(from, to), severity, message: `${message}\n${help}` }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private clamped(offset: number): number {
    return Math.min(offset, this.view.state.doc.length);
  }

  private newState(name: string, text: string): EditorState {
    const isMap = !name.endsWith("game.json");
    return EditorState.create({
      doc: text,
      extensions: [
        basicSetup,
        keymap.of([{ key: "Tab", run: acceptCompletion }]),
        oneDark,
        StreamLanguage.define({ ...json, tokenTable: { property: tags.propertyName } }),
        lintGutter(),
        autocompletion({ override: isMap ? [this.completion] : [], icons: false }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": name }),
        EditorView.updateListener.of((update) => {
          // The view may still hold a file of the project before this one.
          if (this.states.get(name) !== update.startState) return;
          this.states.set(name, update.state);
          if (update.docChanged) this.onChange(name, update.state.doc.toString());
        }),
      ],
    });
  }
}
