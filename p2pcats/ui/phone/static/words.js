// A game that has no drawing: the table in sentences, and a button for each move.

import { h } from "./dom.js";
import { selectable } from "./pieces.js";
import { seatBox } from "./seats.js";

export function seats(page) {
  return page.state.players.map((_, seat) => seatBox(page, seat, ""));
}

export function table({ board }) {
  return board.lines.map((line) => h("p", line));
}

export function hand(page) {
  const moves = page.board.moves.map((words, place) =>
    selectable(page, `move:${place}`, h("span.phrase", words)),
  );
  return h("div.cards", moves);
}

export function guidance() {
  return "Tap a move";
}
