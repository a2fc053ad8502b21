// Small helpers for the page's elements. Text always goes in as text, and never as markup.

const NOTE_MILLISECONDS = 8000;
let noteTimer = 0;

/** Returns the element of index.html that a selector finds. */
export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ""): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/** Shows a note for a while, or an error until it is closed. */
export function showMessage(text: string, kind: "note" | "error" = "note"): void {
  const box = find("#message");
  find("#message p").textContent = text;
  find("#message button").onclick = hideMessage;
  box.className = kind;
  box.hidden = false;
  clearTimeout(noteTimer);
  if (kind === "note") noteTimer = window.setTimeout(hideMessage, NOTE_MILLISECONDS);
}

export function hideMessage(): void {
  find("#message").hidden = true;
}

/** Returns a clause that says why something failed. */
export function causeOf(error: unknown): string {
  if (error instanceof DOMException && error.name === "QuotaExceededError") return "the browser's storage is full";
  return (error instanceof Error ? error.message || error.name : String(error)).replace(/\.$/, "");
}
