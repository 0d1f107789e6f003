// Cat Ass Trophy's table and hand.

import { h, icon, unseen } from "./dom.js";
import { chip, repeated, selectable, trophyCard, turned } from "./pieces.js";
import { seatBox } from "./seats.js";

const KNOCK = "knock:knock";

export function seats(page) {
  return page.board.seats.map(
    ({ total, known, did }, seat) =>
      seat !== page.board.seat &&
      seatBox(
        page,
        seat,
        [unseen("total "), total],
        known.length
          ? [unseen("Known to hold "), known.map(chip)]
          : h("span.quiet", "no cards seen"),
        did === "knocked" && h("span.note", did),
      ),
  );
}

export function table(page) {
  const { pool, knocks } = page.board;
  const paws = repeated(2, (place) =>
    h("span.knock", { states: { made: place < knocks } }, icon("paw", "solid")),
  );
  return [
    h(
      "div.caption",
      h("h2", "Pool"),
      h("span.knocks", `Knocks: ${Math.min(knocks, 2)} of 2`, paws),
    ),
    h(
      "div.cards",
      pool.map((card) => offered(page, "pool", card)),
    ),
  ];
}

export function hand(page) {
  const { board } = page;
  if (!board.hand.length) return null;
  const byNumber = page.settings.byNumber;
  const cards = byNumber ? [...board.hand].sort((a, b) => a.number - b.number) : board.hand;
  const sort = h(
    "button.tool",
    { onclick: () => page.set("byNumber", !byNumber) },
    icon("sort"),
    h("small", `Sort by ${byNumber ? "colour" : "number"}`),
  );
  return [
    h(
      "div.caption",
      h("h2", "Your hand"),
      h("span.cost", "costs ", h("b", board.cost)),
      h("span.total", `Total ${board.seats[board.seat].total}`),
    ),
    h(
      "div.cards",
      cards.map((card) => offered(page, "hand", card)),
      sort,
    ),
  ];
}

/** Once one half of a swap is selected, each card of the other half shows the cost after it. */
function offered(page, group, card) {
  const piece = `${group}:${card.id}`;
  const { selection } = page;
  const shown = group === "pool" || !selection.count("hand");
  const choice = shown && selection.choiceWith(piece);
  const badge =
    choice &&
    h(
      "span.badge",
      { states: { better: choice.gain > 0 } },
      unseen(", would cost "),
      h("span.trend", { "aria-hidden": "true" }, ["↑", "=", "↓"][choice.gain + 1]),
      choice.score,
    );
  return selectable(page, piece, trophyCard(card), badge || null);
}

export function buttons(page) {
  return h(
    "button.plain",
    {
      "data-key": KNOCK,
      "aria-pressed": String(page.selection.has(KNOCK)),
      disabled: !page.myTurn,
      onclick: () => page.tap(KNOCK),
    },
    page.selection.has(KNOCK) ? "Cancel" : "Knock…",
  );
}

export function guidance({ selection }) {
  if (selection.count("hand")) return "Now the pool";
  return selection.count("pool") ? "Now your hand" : "Tap a card";
}

export function showdown({ title, rows }) {
  return [
    h("h2", title),
    h(
      "ol.hands",
      rows.map((row) =>
        h(
          "li",
          h(
            "div.caption",
            h("bdi.name", row.name),
            h("b", row.working),
            h("span.total", `Total ${row.total}`),
          ),
          h(
            "div.nine",
            row.hand.map((card) => turned(trophyCard(card))),
          ),
        ),
      ),
    ),
  ];
}
