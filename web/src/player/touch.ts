// The controls for a touch screen: a stick that walks, buttons, and the picture itself, which a finger turns.

import { find } from "../page";
import { Drag } from "./drag";
import type { Inbox } from "./inbox";

/** Pushing the stick this many times as far as its rim makes the player run. */
const RUN_DISTANCE = 1.3;

/** A swipe of this many pixels moves a menu's selection by one row. */
const PIXELS_PER_ROW = 28;

/** A finger that is down on a menu. Moving it scrolls, and a tap clicks. */
class MenuSwipe {
  private scrolledTo: number;
  private hasScrolled = false;

  constructor(
    private readonly inbox: Inbox,
    private readonly start: MouseEvent,
  ) {
    this.scrolledTo = start.clientY;
  }

  move(event: MouseEvent): void {
    if (Math.abs(event.clientY - this.scrolledTo) < PIXELS_PER_ROW) return;
    this.inbox.send({ wheel: Math.sign(event.clientY - this.scrolledTo) });
    this.scrolledTo = event.clientY;
    this.hasScrolled = true;
  }

  end(): void {
    const click = [true, false].map((isDown) => ({ button: { name: "Mouse Left", isDown } }));
    if (!this.hasScrolled) this.inbox.send({ point: this.inbox.positionOf(this.start) }, ...click);
  }
}

export class TouchControls {
  isInUse = matchMedia("(pointer: coarse)").matches;
  private readonly fingers = new Map<number, Drag | MenuSwipe>();

  constructor(private readonly inbox: Inbox) {
    addEventListener("pointerdown", (event) => (this.isInUse = event.pointerType === "touch"), { capture: true });
    this.listenToPicture();
    this.listenToStick();
    document.querySelectorAll<HTMLElement>("#touch [data-action]").forEach((button) => {
      const send = (isDown: boolean): void => inbox.send({ touch: { action: button.dataset.action ?? "", isDown } });
      button.onpointerdown = () => send(true);
      button.onpointerup = button.onpointercancel = () => send(false);
    });
  }

  private listenToPicture(): void {
    const { canvas } = this.inbox;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "touch") return;
      // This keeps the browser from imitating a mouse.
      event.preventDefault();
      this.fingers.set(event.pointerId, new (this.inbox.status?.isInMenu ? MenuSwipe : Drag)(this.inbox, event));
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
      this.inbox.send({ axis: ["LeftX", right] }, { axis: ["LeftY", down] }, { touch: run });
    };
    stick.onpointerdown = stick.onpointermove = (event) => {
      const { left, top, width } = stick.getBoundingClientRect();
      if (event.buttons) push(((event.clientX - left) * 2) / width - 1, ((event.clientY - top) * 2) / width - 1);
    };
    stick.onpointerup = stick.onpointercancel = () => push(0, 0);
  }
}
