// What is in the boxes, drawn. Every colour has a shape and a name as well.

import { h, icon } from "./dom.js";

const MOST_DOTS = 6;

export function cat(mood) {
  return h("span.cat", icon(mood, "solid"));
}

function picture(selector, name, attributes, ...parts) {
  return h(`span.${selector}`, { role: "img", "aria-label": name, ...attributes }, parts);
}

/** Wrap a drawing so that it can be selected, if its group is on offer. */
export function selectable(page, piece, drawing, ...extras) {
  const selected = page.selection.has(piece);
  return h(
    "button.piece",
    {
      "data-key": piece,
      "aria-pressed": String(selected),
      disabled: !page.selection.offers(piece.split(":")[0]),
      onclick: () => page.tap(piece),
    },
    drawing,
    selected && h("span.tick", icon("tick")),
    extras,
  );
}

export function trophyCard(card) {
  return picture(
    `card.painted.${card.colour}`,
    card.free ? `${card.name}, free` : card.name,
    { states: { new: card.new } },
    h("span.corner", icon(card.colour, "solid")),
    h("b", card.number),
    h("small", { states: { free: card.free } }, card.free ? "free" : card.colour),
  );
}

export function chip(card) {
  return picture(
    `chip.painted.${card.colour}`,
    card.name,
    {},
    card.number,
    icon(card.colour, "solid"),
  );
}

export function happyCard(card) {
  if (card.id === "cat")
    return picture("card.paper", card.name, {}, cat("glad"), h("small", "cat"));
  const dots =
    card.balls > MOST_DOTS ? [`${card.balls}×`, h("i")] : repeated(card.balls, () => h("i"));
  return picture("card.paper", card.name, {}, h("b", card.id), h("span.dots", dots));
}

export function colourCard(colour) {
  const face = [icon(colour, "solid"), h("small", colour), h("small", "× 2")];
  return picture(`card.secret.painted.${colour}`, `${colour}, worth double`, {}, face);
}

export function cardBack(name) {
  return picture("card.back", name, { "data-key": "back" }, icon("paw", "solid"));
}

export function cardGap(name) {
  return picture("card.gap", name, { "data-key": "gap" });
}

/** A card that turns face up when it first appears. */
export function turned(drawing) {
  return h("span.turned", h("span.card.back", icon("paw", "solid")), drawing);
}

export function ball(colour) {
  return picture(`ball.painted.${colour}`, `${colour} ball`, {}, icon(colour, "solid"));
}

/** `roll` numbers the throw, so that the die tumbles once for each. */
export function die(face, roll) {
  const pips = Number(face) > 0 && repeated(Number(face), () => h("i"));
  const sign = face === "basket" ? icon("basket") : h("b", face);
  const name = face ? `The die shows ${face === "?" ? "the question mark" : face}` : "The die";
  return picture("die", name, { "data-key": roll, "data-face": face }, pips || sign);
}

export function tile(kind) {
  return picture("tile", `${kind} tile`, {}, icon(kind), h("small", kind));
}

export function mouse() {
  return picture("mouse", "has the mouse", {}, icon("mouse", "solid"));
}

export function repeated(count, make) {
  return Array.from({ length: count }, (_, place) => make(place));
}
