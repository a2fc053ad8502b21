// The values that pass between the page and the engine. The matching Rust types are in src/platform/web.

export type Pair = [number, number];
export type Axis = "LeftX" | "LeftY" | "RightX" | "RightY" | "LeftTrigger" | "RightTrigger";

export interface Modifiers {
  ctrl: [boolean, boolean];
  alt: [boolean, boolean];
}

export type PageEvent =
  | { button: { name: string; isDown: boolean; modifiers?: Modifiers; isRepeat?: boolean } }
  | { touch: { action: string; isDown: boolean } }
  | { point: Pair }
  | { look: Pair }
  | { wheel: number }
  | { axis: [Axis, number] }
  | { captured: boolean }
  | { fullscreen: boolean }
  | { select: Pair }
  | "pointerLeft"
  | "padUnplugged"
  | "focusLost";

export interface OpenRequest {
  main: string;
  level?: string;
  bases: string[];
  texts: Record<string, string>;
  /** Whether this is a new version of what is running, in which the player stays where they are. */
  isEdit: boolean;
}

/** A part of a file's text. The range is `null` for a file that is not text. */
export interface Place {
  file: string;
  range: Pair | null;
}

export interface Problem extends Place {
  severity: "error" | "warning";
  message: string;
  help: string;
  line: number | null;
}

export interface Report {
  problems: Problem[];
  levels: string[];
}

export interface Status {
  /** The size of the new frame, if one was drawn. */
  size: Pair | null;
  title: string;
  sector: string;
  position: [number, number, number];
  capturesMouse: boolean;
  isInMenu: boolean;
  isFullscreen: boolean;
  isBaking: boolean;
  selection: Place | null;
}

export interface Step {
  status: Status;
  pixels: Uint8Array<ArrayBuffer>;
  /** Samples for the left and the right ear in turn. */
  sound: Float32Array<ArrayBuffer>;
}
