import type { PageEvent, Pair, Status } from "../engine/protocol";

/** What the input devices share: the events for the next frame, and the status after the latest one. */
export class InputQueue {
  status?: Status;
  private events: PageEvent[] = [];

  constructor(readonly canvas: HTMLCanvasElement) {}

  send(...events: PageEvent[]): void {
    this.events.push(...events);
  }

  take(): PageEvent[] {
    return this.events.splice(0);
  }

  /** Returns where on the picture an event happened, as fractions of its width and height. */
  positionOf(event: MouseEvent): Pair {
    const area = this.canvas.getBoundingClientRect();
    return [(event.clientX - area.left) / Math.max(area.width, 1), (event.clientY - area.top) / Math.max(area.height, 1)];
  }
}
