// Completes keys and values from the map format's schema.

import { snippet, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { CompletionItemKind, getLanguageService, TextDocument, type CompletionItem } from "vscode-json-languageservice";

/** Rewrites a snippet of the language service for the code editor. The cursor ends up in its first field, or after it. */
function templateOf(text: string): string {
  return text.replace(/(?<!\\)\$(\d)/g, "${$1}").replaceAll("\\$", "$") + "${}";
}

export function completionFrom(schema: () => Promise<string>): CompletionSource {
  // Whatever a map's `$schema` says, it gets the engine's own, and nothing is fetched.
  const service = getLanguageService({ schemaRequestService: schema });
  service.configure({ allowComments: true, schemas: [{ uri: "engine:///map.schema.json", fileMatch: ["*"] }] });

  return async (context) => {
    if (!context.explicit && !context.matchBefore(/"[\w$-]*|[a-z]+/)) return null;
    const document = TextDocument.create("engine:///map.json", "jsonc", 0, context.state.doc.toString());
    const list = await service.doComplete(document, document.positionAt(context.pos), service.parseJSONDocument(document));
    let from = context.pos;
    const options = (list?.items ?? []).flatMap(({ label, filterText, textEdit, kind, documentation }: CompletionItem): Completion[] => {
      if (!textEdit || !("range" in textEdit)) return [];
      from = document.offsetAt(textEdit.range.start);
      const afterCursor = document.offsetAt(textEdit.range.end) - context.pos;
      const rest = context.state.sliceDoc(context.pos + afterCursor, context.pos + afterCursor + 20);
      const needsColon = kind === CompletionItemKind.Property && !textEdit.newText.includes(":") && !/^\s*:/.test(rest);
      const insert = snippet(templateOf(textEdit.newText + (needsColon ? ": " : "")));
      return [{
        label: filterText ?? label,
        displayLabel: label,
        info: typeof documentation === "object" ? documentation.value : documentation,
        apply: (view, completion, start, end) => insert(view, completion, start, end + afterCursor),
      }];
    });
    return { from, options };
  };
}
