// A table of figures: a score sheet, or tonight's standings.

import { h } from "./dom.js";

export function sheet({ caption, columns, rows }) {
  const head = ["Player", ...columns].map((column) => h("th", { scope: "col" }, column));
  const body = rows.map(({ name, cells }) =>
    h(
      "tr",
      h("th", { scope: "row" }, h("bdi", name)),
      cells.map((cell) => h("td", cell ?? "left")),
    ),
  );
  return h(
    "div.box.scroll",
    { tabindex: 0, role: "group", "aria-label": caption },
    h("table", h("caption", caption), h("thead", h("tr", head)), h("tbody", body)),
  );
}
