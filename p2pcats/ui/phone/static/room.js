// The waiting room, a game's result, and the page when there is no table to show.

import { h, icon, unseen } from "./dom.js";
import { cat, repeated } from "./pieces.js";
import { sheet } from "./sheet.js";

const KINDS = { phone: "on a phone", person: "at a laptop", bot: "a bot" };

export function room(page) {
  const { players, seats, message, words, standings, game } = page.state;
  const people = players.map((player) =>
    h(
      "li",
      icon(player.kind),
      h("bdi.name", player.name),
      unseen(KINDS[player.kind]),
      player.note && h("span.note", { states: { bad: player.note === "away" } }, player.note),
    ),
  );
  const free = repeated(Math.max(0, seats - players.length), () => h("li.empty", "A free seat"));
  return h(
    "main.column",
    { "data-key": "room" },
    h("div.hero", cat("sleepy"), h("h2", "You have a seat"), h("p", { role: "status" }, message)),
    h("section.box", h("h3", "At the table"), h("ul.rows", people, free)),
    standings && sheet(standings),
    h(
      "section.box",
      h("h3", "The goal"),
      h("p", game.goal),
      game.house_rules && h("p.quiet", game.house_rules),
    ),
    words && h("p.small", "Table words: ", h("b", words)),
    h("button.plain", { onclick: () => page.send({ type: "stand" }) }, "Give up my seat"),
  );
}

export function recordLink({ record, state }) {
  return (
    record && h("a.plain", { href: record, download: state.result.record }, "Download the record")
  );
}

export function result(page) {
  const { headline, lines, ranking, fair, won } = page.state.result;
  const rows = ranking.map(({ place, name, score, you }) =>
    h(
      "li",
      { states: { first: place === 1 } },
      h("span.place", unseen("Place "), place ?? "–"),
      h("bdi.name", name),
      you && h("span.note", "you"),
      h("span.points", score ?? "left"),
    ),
  );
  const picture = won ? h("span.cup", icon("cup", "solid")) : cat(fair ? "glad" : "cross");
  return h(
    "main.column.centred",
    { "data-key": "result" },
    h(
      "div.hero",
      picture,
      h("h2", headline),
      lines.map((line) => h("p", line)),
    ),
    rows.length > 0 && h("section.box", h("h3", "Final scores"), h("ol.rows", rows)),
    h(
      "div.stack",
      !page.ending &&
        h("button.primary", { onclick: () => page.leaveResult() }, "Back to the table"),
      recordLink(page),
    ),
  );
}

export function message(mood, headline, words, button) {
  return h(
    "main.column.centred",
    { "data-key": "message" },
    h("div.hero", cat(mood), h("h1", headline), h("p", { role: "status" }, words)),
    button && h("button.primary", { onclick: button.onclick }, button.label),
  );
}
