// The frame loop: it gathers the input, steps the engine, and shows the frame.

import type { Connection } from "../engine/connection";
import type { Pair, Place, Status, Step } from "../engine/protocol";
import { find } from "../page";
import { Gamepads } from "./gamepad";
import { InputQueue } from "./input_queue";
import { listenToKeyboard } from "./keyboard";
import { Mouse } from "./mouse";
import { Speaker } from "./speaker";
import { TouchControls } from "./touch";

/** The engine has one thread here, so a larger picture is drawn with this many pixels and stretched. */
const MAX_PIXELS = 1280 * 720;

export class Player {
  setsPageTitle = false;
  onSelect?: (place: Place) => void;
  private readonly canvas = find<HTMLCanvasElement>("#view");
  private readonly queue = new InputQueue(this.canvas);
  private readonly mouse = new Mouse(this.queue);
  private readonly touch = new TouchControls(this.queue);
  private readonly gamepads = new Gamepads(this.queue);
  private readonly speaker = new Speaker();
  private previousTime = performance.now();

  constructor(private readonly engine: Connection) {
    listenToKeyboard(this.queue);
    find("#fullscreen").onclick = () => {
      this.setFullscreen(!document.fullscreenElement);
      this.focus();
    };
    document.addEventListener("fullscreenchange", () => this.queue.send({ fullscreen: !!document.fullscreenElement }));
  }

  /** Shows the first frame, and then keeps going by itself. */
  async start(): Promise<void> {
    const now = performance.now();
    const seconds = (now - this.previousTime) / 1000;
    this.previousTime = now;
    this.gamepads.poll();
    const samples = this.speaker.samplesWanted(seconds);
    // The connection reports a failure, after which no map is running.
    this.present(await this.engine.step(this.queue.take(), seconds, this.size(), samples).catch(() => undefined));
    requestAnimationFrame(() => void this.start());
  }

  focus(): void {
    this.canvas.focus();
  }

  /** Tells the engine to take the mouse, which it does as soon as no menu is open. */
  captureMouse(): void {
    this.focus();
    this.queue.send({ captured: true });
  }

  /** Does what a key of some action in the settings file would. */
  tap(action: string): void {
    this.queue.send({ touch: { action, isDown: true } }, { touch: { action, isDown: false } });
    this.focus();
  }

  private size(): Pair {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / Math.max(width * height, 1)));
    return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
  }

  private present(step: Step | undefined): void {
    const { canvas, queue } = this;
    const before = queue.status;
    queue.status = step?.status;
    this.updateControls();
    if (!step) return canvas.getContext("2d", { alpha: false })?.clearRect(0, 0, canvas.width, canvas.height);

    const { status, pixels, sound } = step;
    if (status.size) {
      const [width, height] = status.size;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
      canvas.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
    }
    this.speaker.play(sound);
    this.follow(status, before);
  }

  /** Does what the engine has asked for in this frame, and shows its state on the canvas for scripts and tests. */
  private follow(status: Status, before: Status | undefined): void {
    if (status.capturesMouse && !before?.capturesMouse && !this.touch.isInUse && navigator.userActivation.isActive) {
      void this.mouse.lock();
    }
    if (!status.capturesMouse && before?.capturesMouse) document.exitPointerLock?.();
    if (before && status.isFullscreen !== before.isFullscreen) this.setFullscreen(status.isFullscreen);
    if (status.selection) this.onSelect?.(status.selection);
    if (this.setsPageTitle && status.title !== before?.title) document.title = status.title;
    const { sector, position, isInMenu, isBaking } = status;
    Object.assign(this.canvas.dataset, { sector, position: position.join(), isInMenu, isBaking });
  }

  private updateControls(): void {
    const { status } = this.queue;
    const needsClick = status?.capturesMouse && !this.mouse.isLocked && !this.touch.isInUse;
    const hint = !status ? "Nothing is running." : needsClick ? "Click to look with the mouse." : "";
    Object.assign(find("#hint"), { textContent: hint, hidden: !hint });
    find("#touch").hidden = !this.touch.isInUse || !status;
    find("#stick").hidden = find("#actions").hidden = status?.isInMenu ?? false;
    const label = status?.isInMenu ? "Back" : "Menu";
    if (find("#menu").textContent !== label) find("#menu").textContent = label;
    find("#fullscreen").hidden = !document.fullscreenEnabled || this.mouse.isLocked;
  }

  private setFullscreen(isFull: boolean): void {
    if (isFull === !!document.fullscreenElement) return;
    const change = async (): Promise<void> => (isFull ? find("#stage").requestFullscreen() : document.exitFullscreen());
    change().catch(() => this.queue.send({ fullscreen: !isFull }));
  }
}
