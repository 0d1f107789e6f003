// The socket to the laptop, which comes back by itself. The laptop then sends everything again.

const RETRY_MS = 1000;
const PING_MS = 2000;
/** A socket that lost its Wi-Fi says nothing, so silence has to count as its end. */
const SILENCE_MS = 6000;
/** The laptop closes with a code from this one up when trying again cannot help. */
const FIRST_FINAL_CODE = 4000;

export class Connection {
  #token;
  #listener;
  #socket = null;
  #heardAt = 0;
  #retry = null;
  #clock;
  #stop = new AbortController();

  /** `listener` has `message(data)`, `lost()` and `ended(code, reason)`. */
  constructor(token, listener) {
    this.#token = token;
    this.#listener = listener;
    this.#clock = setInterval(() => this.#check(), PING_MS);
    const options = { signal: this.#stop.signal };
    document.addEventListener("visibilitychange", () => this.#visibilityChanged(), options);
    window.addEventListener("online", () => this.#open(), options);
    window.addEventListener("offline", () => this.#lost(), options);
    this.#open();
  }

  /** Returns whether it was sent. Nothing is kept for later: the game may have moved on. */
  send(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  close() {
    this.#drop();
    this.#stop.abort();
    clearInterval(this.#clock);
  }

  /** A hidden page lets go, so that the table knows at once who is away. */
  #visibilityChanged() {
    if (document.hidden) this.#lost();
    else this.#open();
  }

  #open() {
    this.#drop();
    if (document.hidden) return;
    const socket = new WebSocket(`ws://${location.host}/socket`);
    this.#socket = socket;
    this.#heardAt = Date.now();
    socket.onopen = () => this.send({ type: "hello", token: this.#token });
    socket.onmessage = ({ data }) => {
      this.#heardAt = Date.now();
      this.#listener.message(data instanceof Blob ? { type: "record", data } : JSON.parse(data));
    };
    socket.onclose = ({ code, reason }) => {
      if (code < FIRST_FINAL_CODE) return this.#lost();
      this.close();
      this.#listener.ended(code, reason);
    };
  }

  #check() {
    if (this.#socket && Date.now() - this.#heardAt > SILENCE_MS) this.#lost();
    else this.send({ type: "ping" });
  }

  #lost() {
    this.#drop();
    this.#retry = setTimeout(() => this.#open(), RETRY_MS);
    this.#listener.lost();
  }

  #drop() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
