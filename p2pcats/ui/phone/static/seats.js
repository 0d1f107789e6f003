// A player's place at the table: their name, and whether the game is waiting for them.

import { h, icon, unseen } from "./dom.js";

export function seatBox(page, seat, score, ...details) {
  const { board } = page;
  const player = page.state.players[seat];
  const left = !board.playing.includes(seat);
  const due = board.to_move.includes(seat) && !page.hasPicked(seat);
  const note = left ? "left" : player.note;
  return h(
    "li.seat",
    { "data-key": seat, states: { due, left } },
    h(
      "div.who",
      due && [icon("paw", "solid"), unseen("To move: ")],
      h("bdi.name", player.name),
      note && h("span.note", { states: { bad: player.away } }, note),
      !left && h("span.score", score),
    ),
    !left && h("div.details", details),
  );
}
