import { HAS_ADDRESS, readAddress } from "#address.js";
import { byId, typed } from "#dom.js";
import { costliest } from "#drawings.js";

/** Where the viewer is in the game: play, pause, step and scrub. */
export class Transport {
  index = 0;
  /** @type {Frame[]} */
  frames = [];
  /** A replay inside another page waits, because the reader has yet to scroll to it. */
  playing = HAS_ADDRESS;
  /** Whether to stay on the latest move of a live game. */
  follows = false;
  hasEnded = false;
  scrubber = typed("scrubber", HTMLInputElement);
  speed = typed("speed", HTMLSelectElement);
  /** A move that the address asks for, which a live game may not have reached yet. */
  wanted = readAddress().move;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    for (let speed = 1; speed <= 1024; speed *= 2) this.speed.add(new Option(`${speed}/s`, String(speed)));
    const buttons = { first: "Home", back: "ArrowLeft", toggle: " ", forward: "ArrowRight", last: "End", live: "End", fault: "f" };
    for (const [id, key] of Object.entries(buttons)) byId(id).onclick = () => this.press(key);
    this.scrubber.oninput = () => this.seek(Number(this.scrubber.value));
    const chart = byId("chart");
    chart.onclick = ({ offsetX }) => byId("transport").hidden || this.pauseAt(Math.round((this.last * offsetX) / chart.clientWidth));
    byId("moves").onclick = ({ target }) => byId("transport").hidden || (target instanceof HTMLLIElement && this.pauseAt(target.value));
    // Pause when the person clicks or scrolls the details, because the next move would replace that text.
    byId("details").onpointerdown = byId("details").onwheel = () => void (byId("transport").hidden || this.pauseAt(this.index));
    let [before, owed] = [performance.now(), 0];
    setInterval(() => {
      const now = performance.now();
      owed = this.playing ? (owed % 1) + ((now - before) / 1000) * Number(this.speed.value) : 0;
      before = now;
      if (owed >= 1 && this.index < this.last) this.goTo(this.index + Math.floor(owed));
    }, 30);
  }

  get last() {
    return this.frames.length - 1;
  }

  /** @param {Feed} feed */
  update(feed) {
    if (this.frames.length === 0) this.setSpeed(feed.speed);
    // A review opens on the player's fault, or else on its costliest move.
    this.wanted ??= feed.review?.fault?.move ?? costliest(feed)[0]?.move ?? null;
    this.frames = feed.frames;
    const { hasEnded: hadEnded } = this;
    this.hasEnded = feed.ending !== null;
    // A person who is playing always sees the latest position.
    byId("transport").hidden = feed.seat !== null && !feed.ending;
    if (this.follows || (feed.seat && (!hadEnded || !feed.ending))) this.index = this.last;
    if (feed.seat && !feed.ending) this.wanted = null;
    if (this.wanted !== null && (this.wanted <= this.last || feed.ending)) {
      [this.index, this.playing, this.wanted] = [this.wanted, false, null];
    }
    this.goTo(this.index);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    const options = [...this.speed.options];
    const after = options.find((option) => Number(option.value) >= speed);
    if (Number(after?.value) !== speed) this.speed.add(new Option(`${speed}/s`, String(speed)), after);
    this.speed.value = String(speed);
  }

  /** @param {number} index */
  goTo(index) {
    this.index = Math.max(0, Math.min(index, this.last));
    if (this.hasEnded && this.index === this.last) this.playing = this.follows = false;
    Object.assign(this.scrubber, { max: this.last, value: this.index });
    byId("place").textContent = `${this.index} / ${this.last}`;
    byId("toggle").textContent = this.playing ? "Pause" : "Play";
    byId("fault").hidden = !this.frames.some((frame) => frame.fault);
    this.onChange();
  }

  /** @param {number} index */
  pauseAt(index) {
    this.playing = this.follows = false;
    this.goTo(index);
  }

  /**
   * Goes to a move. Going to the last move of a live game makes the page follow new moves.
   * @param {number} index
   */
  seek(index) {
    this.playing = this.follows = index >= this.last && !this.hasEnded;
    this.goTo(index);
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key is one of the transport's
   */
  press(key) {
    const faults = this.frames.flatMap((frame, index) => (frame.fault ? [index] : []));
    /** @type {Record<string, number | undefined>} */
    const targets = {
      Home: 0,
      ArrowLeft: this.index - 1,
      ArrowRight: this.index + 1,
      f: faults.find((index) => index > this.index) ?? faults[0],
    };
    const target = targets[key];
    if (key === "End") {
      this.seek(this.last);
    } else if (target !== undefined) {
      this.pauseAt(target);
    } else if (key === " ") {
      [this.playing, this.follows] = [!this.playing, false];
      this.goTo(this.playing && this.hasEnded && this.index === this.last ? 0 : this.index);
    } else if (key === "+" || key === "-") {
      const next = this.speed.selectedIndex + (key === "+" ? 1 : -1);
      this.speed.selectedIndex = Math.max(0, Math.min(next, this.speed.length - 1));
    } else {
      return false;
    }
    return true;
  }
}
