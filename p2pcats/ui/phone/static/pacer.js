// Shows a game's moments one at a time, slowly enough to follow. The game itself never waits.

/** Hands that are shown for scoring stay this long, unless the player goes on sooner. */
const READING_SECONDS = 12;
/** Further behind than this, we jump to the present. */
const FAR_BEHIND = 16;

export class Pacer {
  #queue = [];
  #timer = null;
  #show;
  #changed;
  /** Whether we are waiting for the player to finish reading. */
  #stopped = false;

  /** `show` is given each moment in turn, and `changed` is called when a pause ends. */
  constructor(show, changed) {
    this.#show = show;
    this.#changed = changed;
  }

  /** Whether the page shows the game as it stands. */
  get caughtUp() {
    return !this.#queue.length && !this.#stopped;
  }

  add(moment) {
    this.#queue.push(moment);
    if (document.hidden || this.#queue.length > FAR_BEHIND) this.skip();
    else if (this.#timer === null) this.next();
  }

  /** End the present pause. */
  next() {
    clearTimeout(this.#timer);
    const moment = this.#queue.shift();
    const paused = Boolean(moment?.paced);
    this.#stopped = paused && Boolean(moment.board.showdown);
    const seconds = this.#stopped ? READING_SECONDS : moment?.board.pause;
    this.#timer = paused ? setTimeout(() => this.next(), seconds * 1000) : null;
    if (moment) this.#show(moment);
    if (moment && !paused) this.next();
    else this.#changed();
  }

  /** Go to the present, or to the next thing that needs reading. */
  skip() {
    while (this.#queue.length > 1 && (document.hidden || !this.#queue[0].board.showdown)) {
      this.#show(this.#queue.shift());
    }
    this.next();
  }

  clear() {
    this.#queue = [];
    this.next();
  }
}
