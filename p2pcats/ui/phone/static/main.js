// Chooses the screen to show, and puts it in the document.

import { h, update } from "./dom.js";
import { game } from "./game.js";
import { OPEN_ELSEWHERE, Page } from "./page.js";
import { header, panel } from "./panels.js";
import { message, result, room } from "./room.js";

const SPOKEN_LINES = 8;
const BUZZ_MS = 80;
const OUT_OF_REACH = "The laptop is out of reach. Your seat is kept, and this page keeps trying.";

const root = document.getElementById("page");
const dialog = document.querySelector("dialog");
const spoken = document.getElementById("spoken");
let wasMyTurn = false;
let showedResult = false;

function screen(page) {
  const { state, ending, board } = page;
  if (page.joining) return [page.joining.draw()];
  if (ending?.code === OPEN_ELSEWHERE) {
    const button = { label: "Play here", onclick: () => page.connect(page.settings.token) };
    return [message("calm", "Open in another tab", ending.reason, button)];
  }
  if (!state)
    return [
      message("sleepy", "Finding your seat", ending?.reason ?? (page.warning && OUT_OF_REACH)),
    ];
  const notices = [ending?.reason, ...state.notices].filter(Boolean);
  const framed = (heading, main) => [
    header(page, heading),
    notices.length > 0 &&
      h(
        "aside.notice",
        { "aria-label": "Notices" },
        notices.map((line) => h("p", line)),
      ),
    main,
  ];
  if (page.showsResult) return framed("Game over", result(page));
  if (board) return framed(board.heading, game(page));
  if (ending) return [message("sleepy", "The table has closed", ending.reason)];
  if (state.phase !== "room") return [message("sleepy", "Getting the table ready", state.message)];
  return framed("Waiting room", room(page));
}

function toast(page) {
  if (page.warning && page.state) return h("p.toast.trouble", { role: "alert" }, OUT_OF_REACH);
  return Boolean(page.toast) && h("p.toast", { "data-key": page.toast }, page.toast);
}

function draw(page) {
  update(root, [screen(page), !page.panel && toast(page)]);
  drawPanel(page);
  announce(page);
}

/** Make it obvious that a turn has come, or that the game is over. */
function announce(page) {
  document.title = page.myTurn ? "Your turn! · p2pcats" : "p2pcats";
  if (page.myTurn && !wasMyTurn) {
    speak(`Your turn. ${page.board.choosing.prompt}`);
    root.querySelector(".hand")?.scrollIntoView({ block: "nearest" });
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  }
  wasMyTurn = page.myTurn;
  const showsResult = Boolean(page.state) && page.showsResult;
  if (showsResult && !showedResult) speak(page.state.result.headline);
  showedResult = showsResult;
}

function drawPanel(page) {
  if (!page.panel) return dialog.close();
  const lastLine = () => dialog.querySelector(".messages li:last-child");
  const before = dialog.open && lastLine();
  update(dialog.firstChild, [panel(page, page.panel), toast(page)]);
  if (!dialog.open) dialog.showModal();
  if (lastLine() !== before) lastLine()?.scrollIntoView();
}

/** Say something to a screen reader. */
function speak(words) {
  if (!words) return;
  // An open dialog makes all that is outside it silent.
  const parent = dialog.open ? dialog.querySelector("[role=log]") : spoken;
  parent.appendChild(document.createElement("p")).textContent = words;
  while (parent.childElementCount > SPOKEN_LINES) parent.firstChild.remove();
}

const page = new Page({ draw, speak });
dialog.addEventListener("close", () => dialog.open || page.show(null));
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
// Scanning a new invitation may reuse this tab, and then only the part after "#" changes.
window.addEventListener("hashchange", () => location.reload());
page.start(location.hash.slice(1));
