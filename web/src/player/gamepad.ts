// Polls the gamepads, and sends what has changed.

import type { Axis, PageEvent } from "../engine/protocol";
import type { InputQueue } from "./input_queue";

/** The buttons in the order of the browser's standard layout. The two triggers count as axes. */
const BUTTONS = [
  "A", "B", "X", "Y", "Left Shoulder", "Right Shoulder", "", "", "Back", "Start", "Left Stick", "Right Stick",
  "Up", "Down", "Left", "Right",
];
const AXES: Axis[] = ["LeftX", "LeftY", "RightX", "RightY", "LeftTrigger", "RightTrigger"];

export class Gamepads {
  /** Each pad's latest values, by the pad's index and the name of the axis or the button. */
  private readonly values = new Map<string, number>();

  constructor(private readonly queue: InputQueue) {
    addEventListener("gamepaddisconnected", () => {
      this.values.clear();
      queue.send("padUnplugged");
    });
  }

  poll(): void {
    for (const pad of connectedPads()) {
      const update = (name: string, value: number, event: PageEvent): void => {
        if ((this.values.get(pad.index + name) ?? 0) !== value) this.queue.send(event);
        this.values.set(pad.index + name, value);
      };
      const positions = [...pad.axes.slice(0, 4), pad.buttons[6]?.value, pad.buttons[7]?.value];
      AXES.forEach((axis, index) => update(axis, positions[index] ?? 0, { axis: [axis, positions[index] ?? 0] }));
      BUTTONS.forEach((name, index) => {
        const isDown = pad.buttons[index]?.pressed ?? false;
        if (name) update(name, Number(isDown), { button: { name: `Pad ${name}`, isDown } });
      });
    }
  }
}

function connectedPads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // A page that is not secure, or whose frame forbids gamepads, has none.
    return [];
  }
}
