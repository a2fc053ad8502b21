// Sends the keys that are pressed while the picture has the focus.

import type { InputQueue } from "./input_queue";

/** The keys whose names in the settings file do not follow from the browser's codes. */
const NAMES: Record<string, string> = {
  Enter: "Return", Minus: "-", Equal: "=", BracketLeft: "[", BracketRight: "]", Backslash: "\\", Semicolon: ";",
  Quote: "'", Backquote: "`", Comma: ",", Period: ".", Slash: "/", ContextMenu: "Application",
  ShiftLeft: "Left Shift", ShiftRight: "Right Shift", ControlLeft: "Left Ctrl", ControlRight: "Right Ctrl",
  AltLeft: "Left Alt", AltRight: "Right Alt", NumpadAdd: "Keypad +", NumpadSubtract: "Keypad -",
  NumpadMultiply: "Keypad *", NumpadDivide: "Keypad /", NumpadDecimal: "Keypad .",
};

function nameOf(code: string): string {
  return NAMES[code] ?? code.replace(/^(Key|Digit|Arrow)/, "").replace(/^Numpad/, "Keypad ");
}

export function listenToKeyboard(queue: InputQueue): void {
  const held = new Set<string>();
  const onKey = (event: KeyboardEvent): void => {
    const isDown = event.type === "keydown";
    // The browser keeps its own shortcuts, and Shift+Tab leads out of the picture.
    if (isDown && (event.metaKey || event.code === "F12" || (event.shiftKey && event.code === "Tab"))) return;
    if (!event.ctrlKey) event.preventDefault();
    held[isDown ? "add" : "delete"](event.code);
    const sides = (key: string): [boolean, boolean] => [held.has(`${key}Left`), held.has(`${key}Right`)];
    const modifiers = { ctrl: sides("Control"), alt: sides("Alt") };
    queue.send({ button: { name: nameOf(event.code), isDown, modifiers, isRepeat: event.repeat } });
  };
  queue.canvas.addEventListener("keydown", onKey);
  queue.canvas.addEventListener("keyup", onKey);
  queue.canvas.addEventListener("blur", () => {
    held.clear();
    queue.send("focusLost");
  });
}
