// Frame timing. Each frame is due a period after the last was due, so small delays never add up.

const HALF_A_REFRESH_MS = 8;

export class Clock {
  /** `advance(lateness)` shows the next frame; `between(share)` is called on the refreshes in between. */
  constructor(advance, between) {
    Object.assign(this, { advance, between });
  }

  start(period) {
    this.stop();
    this.period = period;
    this.due = performance.now() + period;
    this.request = requestAnimationFrame(this.tick);
  }

  /** Change speed without cutting the frame that is showing short. */
  retime(period) {
    this.due = Math.max(this.due + period - this.period, performance.now());
    this.period = period;
  }

  stop() {
    cancelAnimationFrame(this.request);
  }

  tick = () => {
    this.request = requestAnimationFrame(this.tick);
    const now = performance.now();
    const lateness = now - this.due;
    if (lateness < -HALF_A_REFRESH_MS) return this.between(1 + lateness / this.period);
    // After a stall, such as a hidden tab, go on at the usual pace rather than rush to catch up.
    this.due = (lateness > this.period / 2 ? now : this.due) + this.period;
    this.advance(lateness);
  };
}
