// Describes elements, and updates the page in place so that focus, taps and animations survive.
// Text only ever becomes a text node: nothing here parses HTML.

const SVG_TAGS = ["svg", "use"];

/** An element to be drawn or, with the tag "#text", some text. */
class Description {
  /** Set once it is on the page. */
  node = null;

  constructor(tag, attributes, children, kind) {
    this.tag = tag;
    this.attributes = attributes;
    this.children = children;
    this.identity = `${tag} ${attributes["data-key"] ?? kind}`;
  }
}

const isShown = (value) => value !== false && value !== null && value !== undefined;
const text = (data) => new Description("#text", { data }, []);

function described(children) {
  return children
    .flat(Infinity)
    .filter(isShown)
    .map((each) => (each instanceof Description ? each : text(each)));
}

/**
 * `h("p.quiet", {id: "x", states: {new: true}}, "text")`. The attributes may be left out, `states`
 * are classes that come and go, and whatever is false or null is skipped.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const { states = {}, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  const present = Object.keys(states).filter((name) => states[name]);
  attributes.class = [...classes, ...present].join(" ") || null;
  return new Description(tag, attributes, described(rest), classes[0]);
}

/** A picture from index.html. `kind` is "line" for an outline, or "solid". */
export function icon(name, kind = "line") {
  return h(`svg.icon.${kind}`, { "aria-hidden": "true" }, h("use", { href: `#${name}` }));
}

/** Words for a screen reader alone. */
export function unseen(words) {
  return h("span.unseen", words);
}

const drawn = new WeakMap();

/** Make `parent` hold these. A node is kept if its tag and its `data-key` or first class match. */
export function update(parent, children) {
  const wanted = described(children);
  updateChildren(parent, drawn.get(parent) ?? [], wanted);
  drawn.set(parent, wanted);
}

function updateChildren(parent, before, wanted) {
  const spare = [...before];
  for (const each of wanted) {
    const place = spare.findIndex((old) => old.identity === each.identity);
    updateNode(place < 0 ? null : spare.splice(place, 1)[0], each);
  }
  for (const old of spare) old.node.remove();
  let next = parent.firstChild;
  for (const { node } of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function updateNode(old, wanted) {
  const node = old?.node ?? create(wanted.tag);
  const before = old?.attributes ?? {};
  for (const name of Object.keys({ ...before, ...wanted.attributes })) {
    if (before[name] !== wanted.attributes[name]) set(node, name, wanted.attributes[name]);
  }
  wanted.node = node;
  updateChildren(node, old?.children ?? [], wanted.children);
}

function create(tag) {
  if (tag === "#text") return document.createTextNode("");
  if (SVG_TAGS.includes(tag)) return document.createElementNS("http://www.w3.org/2000/svg", tag);
  return document.createElement(tag);
}

function set(node, name, value) {
  if (name === "data" || name.startsWith("on")) node[name] = value;
  else if (isShown(value)) node.setAttribute(name, value === true ? "" : value);
  else node.removeAttribute(name);
}
