// The bar at the top, and what its buttons open: scores, chat, the rules and the fairness status.

import { h, icon, unseen } from "./dom.js";
import { DRAWINGS } from "./game.js";
import { recordLink } from "./room.js";
import { sheet } from "./sheet.js";

const PANELS = {
  scores: { title: "Scores", body: scores },
  chat: { title: "Chat", body: chat, footer: chatField },
  rules: { title: "How to play", body: rules },
  fair: { title: "Is it fair?", body: fairness },
};

export function header(page, heading) {
  const { game, fairness, me } = page.state;
  const tool = (name, label, picture = name, ...extra) =>
    h(
      `button.tool.${picture}`,
      { "data-key": name, "aria-haspopup": "dialog", onclick: () => page.show(name) },
      icon(picture),
      h("small", label),
      extra,
    );
  const unread = page.unread > 0 && h("span.unread", page.unread, unseen(" unread"));
  return h(
    "header",
    h("div.titles", h("h1.name", game.title), h("p.name", h("bdi", me), ` · ${heading}`)),
    h(
      "nav",
      page.board && tool("scores", "Scores"),
      tool("chat", "Chat", "chat", unread),
      tool("rules", "Help"),
      fairness.sound ? tool("fair", "Fair") : tool("fair", "Unfair", "unfair"),
    ),
  );
}

export function panel(page, name) {
  const { title, body, footer } = PANELS[name];
  return [
    h(
      "div.panel-bar",
      h("h2", { id: "panel-title" }, title),
      page.myTurn && h("span.note", "Your turn"),
      h("button.tool", { "aria-label": "Close", onclick: () => page.show(null) }, icon("close")),
    ),
    h("div.panel-body", { "data-key": name, tabindex: 0 }, body(page)),
    footer?.(page),
  ];
}

const paragraphs = (lines, selector = "p") => lines.map((line) => h(selector, line));

function scores({ board, state, story }) {
  if (!board) return h("p", "Nothing has been dealt yet.");
  const { notes, last_round } = board.sheet;
  const ending = last_round ?? board.showdown;
  return [
    sheet(board.sheet),
    h("div.quiet", paragraphs(notes)),
    ending && h("section.stack", DRAWINGS[board.drawing].showdown(ending)),
    state.standings && sheet(state.standings),
    h(
      "section.box",
      h("h3", "What happened, latest first"),
      h("ol.story", paragraphs([...story].reverse(), "li")),
    ),
  ];
}

function chat({ state }) {
  const lines = state.chat.map(({ number, name, text, mine }) =>
    h("li", { "data-key": number, states: { mine } }, h("bdi.name", name), h("bdi", text)),
  );
  return h("ol.messages", lines.length ? lines : h("li.nothing", "Nobody has said anything yet."));
}

function chatField(page) {
  const onsubmit = (event) => {
    event.preventDefault();
    const field = document.getElementById("say");
    if (field.value.trim() && page.send({ type: "chat", text: field.value })) field.value = "";
  };
  const field = {
    id: "say",
    "aria-label": "Message",
    placeholder: "Say something",
    autocomplete: "off",
    enterkeyhint: "send",
    maxlength: page.state.longest_chat,
  };
  return h("form.say", { onsubmit }, h("input", field), h("button.primary", "Send"));
}

function rules(page) {
  const { game, phase, bot_plays } = page.state;
  const tips = { onclick: () => page.guide(!page.guided) };
  return [
    h("button.plain", tips, `${page.guided ? "Hide" : "Show"} tips while I play`),
    phase === "game" &&
      !bot_plays &&
      h("button.plain", { onclick: () => page.letBotPlay(true) }, "Let a bot play for me"),
    game.house_rules && h("p", h("b", game.house_rules)),
    paragraphs(game.rulebook),
  ];
}

function fairness(page) {
  const { status, checked, sound } = page.state.fairness;
  const { words, why_fair } = page.state;
  const lines = checked.map((line) => h("li", icon("tick"), line));
  return [
    h("section.box", h(sound ? "p" : "p.problem", h("b", status)), h("ul.checked", lines)),
    recordLink(page),
    paragraphs(why_fair),
    page.luck.map(([title, lines]) => h("section.box", h("h3", title), paragraphs(lines))),
    words && h("p", "Table words: ", h("b", words)),
  ];
}
