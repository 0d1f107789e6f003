// Happy Cats' table and hand.

import { h, icon, unseen } from "./dom.js";
import * as pieces from "./pieces.js";
import { seatBox } from "./seats.js";
import { numbered } from "./selection.js";

const { ball, happyCard, selectable, turned } = pieces;
/** With more cards than this, a hand is drawn smaller. */
const ROOMY_HAND = 9;

export function seats(page) {
  return page.board.seats.map((each, seat) =>
    seatBox(
      page,
      seat,
      [
        each.mouse && pieces.mouse(),
        each.points,
        each.secret && h("small", "+?"),
        unseen(" points"),
      ],
      Object.entries(each.balls).map(([colour, count]) =>
        h("span.count", { states: { none: !count } }, ball(colour), count),
      ),
      h("span.held", icon("cards"), each.cards, unseen(" cards")),
    ),
  );
}

export function table(page) {
  const { board } = page;
  const laidOut = (group, things, draw) =>
    numbered(things.map((thing) => `${group}:${thing}`)).map((piece, place) =>
      selectable(page, piece, draw(things[place])),
    );
  const offers = [
    laidOut("ball", board.balls, ball),
    laidOut("tile", board.tiles, pieces.tile),
    board.die === "basket" && h("p", "The basket! Only the highest card wins, blind from the bag."),
  ];
  return [
    h("h2.unseen", "The table"),
    h(
      "div.roll",
      pieces.die(board.die, board.roll),
      board.drawn.length
        ? h("div.drawn", h("p", "Your cat brought"), cards(page, "drawn"))
        : h("div.offers", { "data-key": board.roll }, offers),
    ),
    h(
      "ul.picks",
      board.playing.map((seat) => pick(page, seat)),
    ),
  ];
}

function pick(page, seat) {
  const { board } = page;
  const { pick, did } = board.seats[seat];
  const mine = seat === board.seat && board.picked;
  let card = pieces.cardGap("no card yet");
  if (pick) card = turned(happyCard(pick));
  else if (mine) card = happyCard(mine);
  else if (page.hasPicked(seat)) card = pieces.cardBack("has picked");
  return h(
    "li",
    { "data-key": seat },
    h("bdi.name", seat === board.seat ? "You" : page.state.players[seat].name),
    board.die !== "?" && card,
    h("span.did", did?.text, did?.balls.length > 0 && h("span.won", did.balls.map(ball))),
  );
}

function cards(page, group) {
  return page.board[group].map((card) => selectable(page, `${group}:${card.id}`, happyCard(card)));
}

export function hand(page) {
  const { board } = page;
  if (!board.colour) return null;
  const hidden = page.settings.hideColour;
  const secret = h(
    "button.piece",
    { "data-key": "colour", onclick: () => page.set("hideColour", !hidden) },
    unseen(hidden ? "Show " : "Hide your secret colour: "),
    hidden ? pieces.cardBack("your secret colour") : pieces.colourCard(board.colour),
  );
  return [
    h(
      "div.caption",
      h("h2", "Your hand"),
      h("span.total", `Tap your colour to ${hidden ? "see" : "hide"} it`),
    ),
    h(
      "div.cards",
      { states: { many: board.hand.length > ROOMY_HAND } },
      secret,
      cards(page, "hand"),
    ),
  ];
}

export function guidance({ board, selection }) {
  const balls = board.choosing?.limits.ball - selection.count("ball");
  if (balls)
    return `Tap ${balls} ${selection.count("ball") ? "more" : balls > 1 ? "balls" : "ball"}`;
  return selection.offers("tile") ? "Tap a tile" : "Tap a card";
}

export function showdown(rows) {
  const heap = (balls) =>
    Object.entries(balls).map(([colour, count]) => pieces.repeated(count, () => ball(colour)));
  const spoken = (balls) => Object.entries(balls).map(([colour, count]) => `${count} ${colour}`);
  return [
    h("h2", "The secret colours"),
    h(
      "ol.hands",
      rows.map((row) =>
        h(
          "li.collector",
          turned(pieces.colourCard(row.colour)),
          h(
            "div.sum",
            h("bdi.name", row.name),
            h(
              "div.heap",
              { role: "img", "aria-label": spoken(row.balls).join(", ") },
              heap(row.balls),
            ),
            h("p", row.working),
          ),
        ),
      ),
    ),
  ];
}
