// Plays a recording as a chain of short stretches, which the server converts on demand.

import { Refusal, address, explain } from "../api.js";

export class Player {
  /** Seconds into the recording. */
  time = 0;
  isPlaying = false;
  /** Why there is no picture, if there is none. */
  note = "";

  #videos;
  #recording;
  #onChange;
  #number;
  #seeks = 0;
  #turn = Promise.resolve();

  /** One of the two `videos` is shown while the other loads what follows. */
  constructor(videos, onChange) {
    this.#videos = videos;
    this.#onChange = onChange;
    for (const video of videos) video.addEventListener("ended", () => this.#goOn(video));
  }

  get video() {
    return this.#videos[0];
  }

  get end() {
    return this.#recording.coverage?.reached_s ?? 0;
  }

  /** More can be played as the analysis goes on. */
  update(recording) {
    const hadVideo = this.#recording && this.end > 0;
    this.#recording = recording;
    if (!hadVideo || this.time > this.end) this.seek(this.time);
  }

  async seek(time, play = this.isPlaying) {
    const seek = ++this.#seeks;
    const isWanted = () => seek === this.#seeks;
    this.time = Math.max(Math.min(time, this.end - 0.01), 0);
    this.isPlaying = play && this.end > 0;
    this.video.pause();
    if (!this.end) return this.#say("There is no video to show until some has been analysed.");
    const number = Math.floor(this.time / this.#recording.stretch_s);
    try {
      if (!this.#videos.some((video) => this.#holds(video, number))) this.#say("Preparing the video…");
      if (!this.#holds(this.video, number)) {
        await this.#loadSpare(number, isWanted);
        if (!isWanted()) return;
        this.#videos.reverse().forEach((video, index) => (video.hidden = index > 0));
      }
      this.#number = number;
      this.video.currentTime = this.time - number * this.#recording.stretch_s;
      this.#say("");
      if (this.isPlaying) this.#play(isWanted);
    } catch (error) {
      if (!isWanted()) return;
      this.isPlaying = false;
      this.#say(explain(error));
    }
  }

  toggle() {
    this.seek(!this.isPlaying && this.time >= this.end - 0.1 ? 0 : this.time, !this.isPlaying);
  }

  #play(isWanted) {
    // A seek interrupts play() with an error that means nothing more.
    this.video.play().catch(() => {});
    const next = this.#number + 1;
    // If this fails, so will the seek to it, which says why.
    if (next * this.#recording.stretch_s < this.end) this.#loadSpare(next, isWanted).catch(() => {});
    const follow = () => {
      if (!isWanted() || !this.isPlaying) return;
      this.time = Math.min(this.#number * this.#recording.stretch_s + this.video.currentTime, this.end);
      this.#onChange();
      requestAnimationFrame(follow);
    };
    follow();
  }

  #goOn(video) {
    if (video !== this.video || !this.isPlaying) return;
    const until = Number(video.dataset.until);
    this.seek(until, until < this.end - 0.02);
  }

  #until(number) {
    return Math.min((number + 1) * this.#recording.stretch_s, this.end);
  }

  #holds({ dataset }, number) {
    return dataset.number === String(number) && dataset.until === String(this.#until(number));
  }

  /** One request at a time, so that dragging along the timeline ties up neither side. */
  #loadSpare(number, isWanted) {
    const loading = this.#turn.then(async () => {
      const spare = this.#videos[1];
      if (!isWanted() || this.#holds(spare, number)) return;
      const until = this.#until(number);
      delete spare.dataset.number;
      await load(spare, address(`recordings/${this.#recording.id}/stretches/${number}.mp4`, { until }));
      Object.assign(spare.dataset, { number, until });
    });
    this.#turn = loading.catch(() => {});
    return loading;
  }

  #say(note) {
    this.note = note;
    this.#onChange();
  }
}

async function load(video, url) {
  // A video element cannot tell why it was refused.
  const answer = await fetch(url, { headers: { Range: "bytes=0-0" } });
  if (!answer.ok) throw new Refusal(answer.status, (await answer.json()).error);
  await new Promise((resolve, reject) => {
    video.onloadedmetadata = resolve;
    video.onerror = () => reject(new Refusal(0, "This browser cannot play the video. It needs to support H.264."));
    video.src = url;
  });
}
