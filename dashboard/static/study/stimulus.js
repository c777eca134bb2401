// A task's picture: the player, its viewing times, and the record of what it showed.

import { element } from "../../render/dom.js";
import { createPlayer } from "../../render/player.js";

const MOST_CHANGES = 4000;

export class Stimulus {
  /** `earlier` is the log from before a reload. `obstacle()` says why the picture may not show, if so. */
  constructor(screen, { watch, earlier, loadScene, obstacle = () => null }) {
    Object.assign(this, { screen, watch, obstacle, player: null, bytes: null, failure: null });
    this.past = { frames: earlier?.frames ?? [], changes: earlier?.changes ?? [], frame_seconds: earlier?.frame_seconds };
    this.hasShown = earlier?.viewed_seconds > 0;
    this.cover = element("p", { class: "cover", role: "status" });
    this.picture = element("div", { class: "picture" }, this.cover);
    const caption = element("figcaption", { class: "quiet" }, screen.caption);
    this.element = element("figure", { class: "stimulus" }, this.picture, caption);
    loadScene(screen.network).then(
      (bytes) => (this.bytes = bytes),
      (refusal) => (this.failure = refusal.message),
    ).then(() => this.element.isConnected && this.tick());
  }

  /** Show or take away the picture, as the window and the viewing time now demand. */
  tick() {
    const isOver = this.watch.viewed >= (this.screen.viewing?.most_seconds ?? Infinity);
    if (isOver) this.watch.start();
    const reason = isOver
      ? "The viewing time is over. Please give your answer."
      : (this.failure ?? this.obstacle() ?? (this.bytes ? "" : "Loading the picture…"));
    if (this.cover.textContent !== reason) this.cover.textContent = reason;
    this.cover.hidden = !reason;
    if (reason) this.destroy();
    else if (!this.player && !document.hidden) this.play();
  }

  play() {
    // A picture that comes back has the settings that the participant had given it.
    const changed = this.past.changes.filter(({ control }) => control in this.screen.player);
    const settings = { ...this.screen.player, ...Object.fromEntries(changed.map(({ control, value }) => [control, value])) };
    settings.first_frame = this.past.frames.at(-1) ?? settings.first_frame;
    this.startedAt = null;
    const onFrame = () => {
      if (this.startedAt !== null) return;
      this.watch.start();
      this.watch.setShowing(true);
      this.hasShown = true;
      this.startedAt = this.watch.log().seconds;
    };
    this.player = createPlayer(this.picture, this.bytes, settings, { onFrame });
  }

  /** Why an answer is not taken yet, or "". */
  reasonToWait() {
    if (!this.hasShown) return "Waiting for the picture…";
    const left = Math.ceil((this.screen.viewing?.least_seconds ?? 0) - this.watch.viewed);
    return left > 0 ? `Please keep looking for ${left} s more.` : "";
  }

  log() {
    const { events = [], framesSeen = [], meanFrameMs = null } = this.player?.log() ?? {};
    const timed = ({ time, control, value }) => ({ seconds: Number((this.startedAt + time / 1000).toFixed(3)), control, value });
    const changes = [...this.past.changes, ...events.map(timed)];
    // The middle goes first: the last changes say which settings the answer was given with.
    changes.splice(MOST_CHANGES / 2, Math.max(0, changes.length - MOST_CHANGES));
    return {
      frames: [...new Set([...this.past.frames, ...framesSeen])],
      first_frame: this.screen.player.first_frame,
      frame_seconds: meanFrameMs === null ? this.past.frame_seconds : Number((meanFrameMs / 1000).toFixed(4)),
      changes,
    };
  }

  destroy() {
    if (!this.player) return;
    this.past = this.log();
    this.player.destroy();
    this.player = null;
    this.watch.setShowing(false);
  }
}
