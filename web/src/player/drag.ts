import type { InputQueue } from "./input_queue";

/** A press that moves further than this many pixels is a drag, and not a click. */
const THRESHOLD = 4;
/** A drag of one pixel turns the view as far as this many counts of a captured mouse. */
const COUNTS_PER_PIXEL = 2.5;

/** A finger or a free mouse that is down on the picture. Moving it looks around, and a click selects. */
export class Drag {
  private hasMoved = false;

  constructor(
    private readonly queue: InputQueue,
    private last: MouseEvent,
  ) {}

  move(event: MouseEvent): void {
    const [x, y] = [event.clientX - this.last.clientX, event.clientY - this.last.clientY];
    this.hasMoved ||= Math.hypot(x, y) > THRESHOLD;
    if (this.hasMoved) {
      this.last = event;
      this.queue.send({ look: [x * COUNTS_PER_PIXEL, y * COUNTS_PER_PIXEL] });
    }
  }

  end(): void {
    if (!this.hasMoved && !this.queue.status?.capturesMouse) this.queue.send({ select: this.queue.positionOf(this.last) });
  }
}
