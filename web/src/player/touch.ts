// The controls for a touch screen: a stick that walks, buttons, and the picture itself, which a finger turns.

import { find } from "../page";
import { Drag } from "./drag";
import type { InputQueue } from "./input_queue";

/** Pushing the stick this many times as far as its rim makes the player run. */
const RUN_DISTANCE = 1.3;

/** A swipe of this many pixels moves a menu's selection by one row. */
const PIXELS_PER_ROW = 28;

/** A finger that is down on a menu. Moving it scrolls, and a tap clicks. */
class MenuSwipe {
  private scrolledTo: number;
  private hasScrolled = false;

  constructor(
    private readonly queue: InputQueue,
    private readonly start: MouseEvent,
  ) {
    this.scrolledTo = start.clientY;
  }

  move(event: MouseEvent): void {
    if (Math.abs(event.clientY - this.scrolledTo) < PIXELS_PER_ROW) return;
    this.queue.send({ wheel: Math.sign(event.clientY - this.scrolledTo) });
    this.scrolledTo = event.clientY;
    this.hasScrolled = true;
  }

  end(): void {
    const click = [true, false].map((isDown) => ({ button: { name: "Mouse Left", isDown } }));
    if (!this.hasScrolled) this.queue.send({ point: this.queue.positionOf(this.start) }, ...click);
  }
}

export class TouchControls {
  isInUse = matchMedia("(pointer: coarse)").matches;
  private readonly fingers = new Map<number, Drag | MenuSwipe>();

  constructor(private readonly queue: InputQueue) {
    addEventListener("pointerdown", (event) => (this.isInUse = event.pointerType === "touch"), { capture: true });
    this.listenToView();
    this.listenToStick();
    document.querySelectorAll<HTMLElement>("#touch [data-action]").forEach((button) => {
      const send = (isDown: boolean): void => queue.send({ touch: { action: button.dataset.action ?? "", isDown } });
      button.onpointerdown = () => send(true);
      button.onpointerup = button.onpointercancel = () => send(false);
    });
  }

  private listenToView(): void {
    const { canvas } = this.queue;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "touch") return;
      // This keeps the browser from imitating a mouse.
      event.preventDefault();
      this.fingers.set(event.pointerId, new (this.queue.status?.isInMenu ? MenuSwipe : Drag)(this.queue, event));
    });
    canvas.addEventListener("pointermove", (event) => this.fingers.get(event.pointerId)?.move(event));
    canvas.addEventListener("pointerup", (event) => this.fingers.get(event.pointerId)?.end());
    canvas.addEventListener("pointerleave", (event) => this.fingers.delete(event.pointerId));
  }

  private listenToStick(): void {
    const stick = find("#stick");
    const push = (x: number, y: number): void => {
      const distance = Math.hypot(x, y);
      const [right, down] = [x / Math.max(distance, 1), y / Math.max(distance, 1)];
      find("#knob").style.translate = `${right * 70}% ${down * 70}%`;
      const run = { action: "run", isDown: distance > RUN_DISTANCE };
      this.queue.send({ axis: ["LeftX", right] }, { axis: ["LeftY", down] }, { touch: run });
    };
    stick.onpointerdown = stick.onpointermove = (event) => {
      const { left, top, width } = stick.getBoundingClientRect();
      if (event.buttons) push(((event.clientX - left) * 2) / width - 1, ((event.clientY - top) * 2) / width - 1);
    };
    stick.onpointerup = stick.onpointercancel = () => push(0, 0);
  }
}
