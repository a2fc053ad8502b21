// Sends the mouse's buttons and motion, and locks the pointer while the engine wants it.

import { Drag } from "./drag";
import type { InputQueue } from "./input_queue";

const BUTTONS = ["Mouse Left", "Mouse Middle", "Mouse Right"];
/** A touchpad scrolls a few pixels at a time, and this many count as one notch of a wheel. */
const PIXELS_PER_NOTCH = 100;

export class Mouse {
  private drag?: Drag;
  private scrolled = 0;

  constructor(private readonly queue: InputQueue) {
    const { canvas } = queue;
    canvas.addEventListener("mousedown", (event) => this.press(event));
    addEventListener("mouseup", (event) => this.release(event));
    addEventListener("mousemove", (event) => this.move(event));
    canvas.addEventListener("mouseleave", () => queue.send("pointerLeft"));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    document.addEventListener("pointerlockchange", () => queue.send({ captured: this.isLocked }));
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.queue.canvas;
  }

  /** Asks for the pointer. The browser may refuse, and then the next click asks again. */
  async lock(): Promise<void> {
    try {
      await this.queue.canvas.requestPointerLock();
    } catch {
      // The hint over the picture stays.
    }
  }

  private press(event: MouseEvent): void {
    const name = BUTTONS[event.button];
    if (!this.isLocked && this.queue.status?.capturesMouse) return void this.lock();
    if (!this.isLocked) this.queue.send({ point: this.queue.positionOf(event) });
    if (!this.isLocked && event.button === 0 && !this.queue.status?.isInMenu) this.drag = new Drag(this.queue, event);
    if (name) this.queue.send({ button: { name, isDown: true } });
  }

  private release(event: MouseEvent): void {
    const name = BUTTONS[event.button];
    this.drag?.end();
    this.drag = undefined;
    if (name) this.queue.send({ button: { name, isDown: false } });
  }

  private move(event: MouseEvent): void {
    if (this.isLocked) return this.queue.send({ look: [event.movementX, event.movementY] });
    if (event.target === this.queue.canvas) this.queue.send({ point: this.queue.positionOf(event) });
    this.drag?.move(event);
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    this.scrolled -= isInPixels ? event.deltaY / PIXELS_PER_NOTCH : Math.sign(event.deltaY);
    const notches = Math.trunc(this.scrolled);
    this.scrolled -= notches;
    if (notches !== 0) this.queue.send({ wheel: notches });
  }
}
