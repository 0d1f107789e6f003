// What the page knows, and what it does when tapped. The other modules only draw it.

import { Connection } from "./connection.js";
import { Joining } from "./join.js";
import { Pacer } from "./pacer.js";
import { Selection } from "./selection.js";
import { loadSettings, saveSettings } from "./settings.js";

const TOAST_MS = 4000;
/** Most breaks are over sooner than this, and need no warning. */
const WARN_AFTER_MS = 1200;
/** A button that appears under the thumb ignores the second half of a double tap. */
const DOUBLE_TAP_MS = 350;
const LONGEST_STORY = 200;
/** Close codes, as in messages.py. */
const NO_SEAT = 4001;
export const OPEN_ELSEWHERE = 4002;

export class Page {
  settings = loadSettings();
  selection = new Selection();
  pacer = new Pacer(
    (moment) => this.#showMoment(moment),
    () => this.draw(),
  );
  /** The token of the invitation that was scanned. */
  link = null;
  /** Set until this phone has a seat. */
  joining = null;
  /** The latest from the laptop. `board` may be behind it, as moments are paced. */
  state = null;
  board = null;
  lesson = "";
  story = [];
  luck = [];
  /** A move that the laptop has yet to confirm. It is sent again after a break. */
  pending = null;
  connected = false;
  warning = false;
  /** Why the connection ended for good: `{code, reason}`. */
  ending = null;
  /** The address of the finished game's record, which is held in memory. */
  record = null;
  panel = null;
  toast = "";
  unread = 0;
  #connection = null;
  #timers = {};
  #skippedAt = 0;
  #drawDue = false;
  #view;

  /** `view` has `draw(page)` and `speak(words)`. */
  constructor(view) {
    this.#view = view;
  }

  /** Once, however many things have changed. */
  draw() {
    if (this.#drawDue) return;
    this.#drawDue = true;
    queueMicrotask(() => {
      this.#drawDue = false;
      this.#view.draw(this);
    });
  }

  /** Begin with the seat that this browser has, if any, and else with the link's invitation. */
  start(link) {
    this.link = link;
    if (this.settings.token) this.connect(this.settings.token);
    else this.#join();
  }

  #join(problem) {
    this.joining = new Joining(this, problem);
    if (this.link) this.joining.open({ link: this.link });
    else this.draw();
  }

  connect(token) {
    this.#connection?.close();
    this.#connection = new Connection(token, {
      message: (message) => this.#receive(message),
      lost: () => this.#lost(),
      ended: (code, reason) => this.#ended(code, reason),
    });
    this.joining = this.ending = null;
    this.connected = false;
    this.set("token", token);
  }

  // From the laptop.

  #receive(message) {
    if (message.type === "update") this.#update(message);
    else if (message.type === "hint") this.#hint(message);
    else if (message.type === "refused") this.#refused(message.reason);
    else if (message.type === "record") this.#keepRecord(message.data);
    else if (message.type === "luck") this.#keepLuck(message.sections);
  }

  #update({ state: changes, moments }) {
    const before = this.state;
    const state = { ...before, ...changes };
    const returned = !this.connected;
    this.state = state;
    this.connected = true;
    this.warning = false;
    if (this.link) this.#forgetLink();
    this.#cancel("warning");
    if (returned || state.game_id !== before.game_id) this.#forgetGame(before);
    if (this.pending?.turn !== state.turn) this.pending = null;
    else if (returned) this.send(this.pending);
    if (before) this.#hearChat(before.chat);
    for (const moment of moments) this.pacer.add(moment);
    if (state.result && !state.fairness.sound) this.pacer.clear();
    if (changes.result?.fair) this.guide(false);
    this.draw();
  }

  /** Not before there is a seat, so that a reload on the way to one keeps the invitation. */
  #forgetLink() {
    this.link = null;
    history.replaceState(null, "", "/");
  }

  #forgetGame(before) {
    if (this.state.game_id !== before?.game_id) this.selection.clear();
    URL.revokeObjectURL(this.record);
    this.record = null;
    this.board = null;
    this.story = [];
    this.luck = [];
    this.pacer.clear();
  }

  #hearChat(before) {
    const latest = before.at(-1)?.number ?? -1;
    const news = this.state.chat.filter((line) => line.number > latest && !line.mine);
    const line = news.at(-1);
    if (!line) return;
    const words = `${line.name}: ${line.text}`;
    if (this.panel === "chat") return this.#view.speak(words);
    this.unread += news.length;
    this.#flash(words);
  }

  #showMoment({ board, lines, lesson, paced }) {
    this.board = board;
    this.lesson = lesson;
    this.story = [...this.story, ...lines].slice(-LONGEST_STORY);
    this.selection.follow(board.choosing);
    if (paced) this.#view.speak(lines.join(" "));
  }

  #hint({ turn, move }) {
    if (turn !== this.state.turn || !this.myTurn) return;
    this.selection.pointAt(move);
    this.#flash(`Hint: ${this.selection.choice.button}. ${this.selection.choice.preview}`);
  }

  #keepRecord(data) {
    this.record = URL.createObjectURL(data);
    this.draw();
  }

  #keepLuck(sections) {
    this.luck = sections;
    this.draw();
  }

  #refused(reason) {
    this.pending = null;
    this.#flash(reason);
  }

  #lost() {
    this.connected = false;
    this.#timers.warning ??= setTimeout(() => {
      this.warning = true;
      this.draw();
    }, WARN_AFTER_MS);
  }

  #ended(code, reason) {
    this.connected = this.warning = false;
    this.panel = null;
    this.#cancel("warning");
    if (code === NO_SEAT) {
      const wasSeated = this.state !== null;
      this.state = this.board = this.settings.token = null;
      saveSettings({ token: null });
      this.#join(wasSeated || !this.link ? reason : "");
    } else {
      this.ending = { code, reason };
      this.draw();
    }
  }

  // What the drawings ask.

  get myTurn() {
    const waitedFor = this.state?.turn && this.board?.choosing && !this.pending;
    return Boolean(waitedFor) && this.pacer.caughtUp && !this.ending;
  }

  get guided() {
    return !this.settings[`taught ${this.state.game.name}`];
  }

  get showsResult() {
    return Boolean(this.state.result) && this.pacer.caughtUp;
  }

  /** While everyone picks at once. The state is newer than a board that is still catching up. */
  hasPicked(seat) {
    if (seat === this.board.seat && this.board.picked) return true;
    return this.pacer.caughtUp && this.state.players[seat].picked;
  }

  // What the player does.

  skip() {
    this.#skippedAt = Date.now();
    if (this.board.showdown) this.pacer.next();
    else this.pacer.skip();
  }

  get #doubleTapped() {
    return Date.now() - this.#skippedAt < DOUBLE_TAP_MS;
  }

  leaveResult() {
    if (!this.#doubleTapped) this.send({ type: "back" });
  }

  tap(piece) {
    this.#skippedAt = 0;
    this.selection.toggle(piece);
    this.#view.speak(this.selection.choice?.preview);
    this.draw();
  }

  move() {
    if (this.#doubleTapped) return;
    this.pending = { type: "move", turn: this.state.turn, move: this.selection.choice.move };
    this.#connection.send(this.pending);
    this.selection.clear();
    this.pacer.next();
  }

  askHint() {
    if (this.send({ type: "hint" })) this.#flash("Let me think…");
  }

  letBotPlay(wanted) {
    this.send({ type: "bot", wanted });
    this.show(null);
  }

  send(message) {
    const sent = this.#connection.send(message);
    if (!sent) this.#flash("That was not sent, as the laptop is out of reach.");
    return sent;
  }

  show(panel) {
    this.panel = panel;
    if (panel === "chat") this.unread = 0;
    if (panel === "fair") this.#connection.send({ type: "luck" });
    this.draw();
  }

  set(name, value) {
    this.settings[name] = value;
    saveSettings({ [name]: value });
    this.draw();
  }

  guide(wanted) {
    this.set(`taught ${this.state.game.name}`, !wanted);
  }

  #flash(words) {
    this.toast = words;
    this.#view.speak(words);
    this.#cancel("toast");
    this.#timers.toast = setTimeout(() => {
      this.toast = "";
      this.draw();
    }, TOAST_MS);
    this.draw();
  }

  #cancel(timer) {
    clearTimeout(this.#timers[timer]);
    this.#timers[timer] = null;
  }
}
