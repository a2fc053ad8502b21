// The controls for a touch screen: a stick that walks, buttons, and the picture itself, which a finger turns.

import { find } from "../page";
import { Drag } from "./drag";
import type { Inbox } from "./inbox";

/** Pushing the stick this many times as far as its rim makes the player run. */
const RUN_DISTANCE = 1.3;

export class TouchControls {
  isInUse = matchMedia("(pointer: coarse)").matches;
  private readonly drags = new Map<number, Drag>();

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
    const { inbox, drags } = this;
    inbox.canvas.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "touch") return;
      // This keeps the browser from imitating a mouse.
      event.preventDefault();
      if (inbox.status?.isInMenu) {
        const click = [true, false].map((isDown) => ({ button: { name: "Mouse Left", isDown } }));
        inbox.send({ point: inbox.positionOf(event) }, ...click);
      } else {
        drags.set(event.pointerId, new Drag(inbox, event));
      }
    });
    inbox.canvas.addEventListener("pointermove", (event) => drags.get(event.pointerId)?.move(event));
    inbox.canvas.addEventListener("pointerup", (event) => drags.get(event.pointerId)?.end());
    inbox.canvas.addEventListener("pointerleave", (event) => drags.delete(event.pointerId));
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
