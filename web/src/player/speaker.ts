// Plays the engine's samples, by queueing a short buffer after each frame.

const SAMPLE_RATE = 44_100;
/** The queue is as long as a few frames, within these limits, so that a slow frame leaves no gap. */
const QUEUED_FRAMES = 3;
const MIN_QUEUE_SECONDS = 0.09;
const MAX_QUEUE_SECONDS = 0.3;

export class Speaker {
  private context?: AudioContext;
  /** The position, in samples of the context's clock, at which the queue ends. */
  private end = 0;

  constructor() {
    // A browser plays nothing until the user has done something.
    for (const type of ["click", "keydown", "touchend"]) {
      addEventListener(type, () => {
        if (navigator.userActivation.isActive) void (this.context ??= new AudioContext({ sampleRate: SAMPLE_RATE })).resume();
      });
    }
  }

  /** Returns how many samples would fill the queue, while frames take some time each. */
  samplesWanted(frameSeconds: number): number {
    if (this.context?.state !== "running") return 0;
    const seconds = Math.min(Math.max(QUEUED_FRAMES * frameSeconds, MIN_QUEUE_SECONDS), MAX_QUEUE_SECONDS);
    const now = this.context.currentTime * SAMPLE_RATE;
    return Math.max(0, Math.ceil(now + seconds * SAMPLE_RATE - Math.max(this.end, now)));
  }

  play(samples: Float32Array): void {
    if (!this.context || samples.length === 0) return;
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate: SAMPLE_RATE });
    for (const ear of [0, 1]) {
      buffer.copyToChannel(samples.filter((_, index) => index % 2 === ear), ear);
    }
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    const start = Math.max(this.end, Math.ceil(this.context.currentTime * SAMPLE_RATE));
    source.start(start / SAMPLE_RATE);
    this.end = start + buffer.length;
  }
}
