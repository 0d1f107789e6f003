// A game in progress: the parts that every game shares, around its own drawing.

import { h, icon } from "./dom.js";
import * as happy from "./happy.js";
import { cardBack, cat, repeated } from "./pieces.js";
import * as trophy from "./trophy.js";
import * as words from "./words.js";

export const DRAWINGS = { happy, trophy, words };

export function game(page) {
  const { board } = page;
  const drawing = DRAWINGS[board.drawing];
  const selector = `main.game.${board.drawing}`;
  if (board.showdown) {
    const hands = h(
      "section.felt.showdown",
      { "data-key": "showdown" },
      drawing.showdown(board.showdown),
    );
    return h(selector, hands, dock(page, drawing));
  }
  const hand = drawing.hand(page);
  const lesson = page.guided && page.lesson;
  return h(
    selector,
    { states: { tipped: lesson } },
    lesson && tip(page, lesson),
    h("ul.seats", { "aria-label": "Players" }, drawing.seats(page)),
    h(
      "section.felt",
      hand || !board.playing.includes(board.seat) ? drawing.table(page) : shuffling(),
      h("p.latest", page.story.at(-1)),
    ),
    hand && h("section.hand", hand),
    dock(page, drawing),
  );
}

function shuffling() {
  const deck = repeated(3, () => cardBack("a card, being shuffled"));
  return h("div.shuffling", { "aria-hidden": "true" }, deck);
}

function tip(page, lesson) {
  const close = { "aria-label": "Hide the tips", onclick: () => page.guide(false) };
  return h("div.tip", cat("calm"), h("p", lesson), h("button.tool", close, icon("close")));
}

/** Whose turn it is, and the buttons, always in the same place under the thumb. */
function dock(page, drawing) {
  const { myTurn, board } = page;
  const preview = page.selection.choice?.preview;
  const words = myTurn
    ? [h("strong", "Your turn"), " ", preview || board.choosing.prompt]
    : preview || waiting(page);
  return h(
    "section.dock",
    { "aria-label": "Your move", states: { mine: myTurn } },
    h("div.status", cat(myTurn ? "glad" : "calm"), h("p", words)),
    h("div.actions", board.showdown ? goOn(page) : buttons(page, drawing)),
  );
}

function waiting(page) {
  if (page.board.showdown) return page.lesson;
  if (page.pending) return "Sending your move…";
  return page.pacer.caughtUp ? page.state.message : "Play goes on…";
}

function goOn(page) {
  return h("button.primary", { "data-key": "on", onclick: () => page.skip() }, "Go on");
}

function buttons(page, drawing) {
  const { myTurn, selection, state } = page;
  const ready = myTurn && selection.choice?.move;
  if (state.bot_plays) {
    const back = { "data-key": "back", onclick: () => page.letBotPlay(false) };
    return h("button.primary", back, "Take my seat back");
  }
  if (!page.pacer.caughtUp) {
    const skip = { "data-key": "skip", onclick: () => page.skip() };
    return [drawing.buttons?.(page), h("button.plain.wide", skip, "Skip ahead")];
  }
  let label = "Wait for your turn";
  if (myTurn) label = ready ? selection.choice.button : drawing.guidance(page);
  return [
    drawing.buttons?.(page),
    state.hints &&
      h(
        "button.plain",
        { "data-key": "hint", disabled: !myTurn, onclick: () => page.askHint() },
        "Hint",
      ),
    // Not `disabled`, which would throw away a keyboard's focus after every move.
    h(
      "button.primary",
      { "data-key": "move", "aria-disabled": String(!ready), onclick: () => ready && page.move() },
      label,
    ),
  ];
}
