// Builds elements, and updates the page in place so that focus, taps and animations survive.
// Text only ever becomes a text node: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "onsubmit"];

/** `h("p.quiet", {id: "x"}, "text")`. The attributes may be left out, and false is skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const { states = {}, ...plain } = attributes;
  classes.push(...Object.keys(states).filter((name) => states[name]));
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(plain)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...rest.flat(Infinity).filter(isShown));
  return element;
}

function isShown(value) {
  return value !== false && value !== null && value !== undefined;
}

/** A picture from index.html. `kind` is "line" for an outline, or "solid". */
export function icon(name, kind = "line") {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon ${kind}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#${name}`);
  return svg;
}

/** Words for a screen reader alone. */
export function unseen(text) {
  return h("span.unseen", text);
}

/** Make the children of `parent` match `nodes`. Only one with the same `data-key` is reused. */
export function update(parent, nodes) {
  const spare = [...parent.childNodes];
  const wanted = nodes.filter(isShown).map((node) => {
    const place = spare.findIndex((old) => identity(old) === identity(node));
    return place < 0 ? node : copyInto(spare.splice(place, 1)[0], node);
  });
  for (const old of spare) old.remove();
  wanted.forEach((node, place) => {
    const present = parent.childNodes[place] ?? null;
    if (present !== node) parent.insertBefore(node, present);
  });
}

function identity(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;
}

function copyInto(old, node) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = node[name];
  update(old, [...node.childNodes]);
  return old;
}
