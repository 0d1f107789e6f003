// From an invitation to a seat: the code, unless a link was scanned, and then a name.

import { h } from "./dom.js";
import { cat, trophyCard } from "./pieces.js";
import { post } from "./requests.js";

const LOGO = [
  { colour: "red", number: 3, name: "red 3" },
  { colour: "blue", number: 7, name: "blue 7" },
];

export class Joining {
  #page;
  /** What the laptop said of the invitation, once it has accepted the link or the code. */
  #offer = null;
  #problem;
  #busy = false;

  constructor(page, problem = "") {
    this.#page = page;
    this.#problem = problem;
  }

  /** `proof` is `{link}` or `{code}`. Asking takes no seat. */
  open(proof) {
    return this.#attempt(async () => {
      this.#offer = await (await post("/invitation", proof)).json();
    });
  }

  #sit(name) {
    return this.#attempt(async () => {
      const { token } = await (await post("/seat", { link: this.#offer.link, name })).json();
      if (!this.#offer.name) this.#page.set("name", name);
      this.#page.connect(token);
    });
  }

  async #attempt(job) {
    if (this.#busy) return;
    this.#busy = true;
    this.#problem = "";
    try {
      await job();
    } catch (error) {
      this.#problem = error.message;
    }
    this.#busy = false;
    this.#page.draw();
  }

  draw() {
    const offer = this.#offer;
    const [left, right] = LOGO.map(trophyCard);
    return h(
      "main.column.centred",
      { "data-key": "join" },
      h(
        "div.hero",
        h("div.fan", { "aria-hidden": "true" }, left, cat(offer ? "glad" : "calm"), right),
        h("h1", offer ? offer.title : "p2pcats"),
        h("p", offer ? offer.welcome : "Two cat card games, with nothing to install."),
      ),
      offer ? this.#nameForm(offer) : this.#codeForm(),
      offer && h("p.small", offer.trust),
    );
  }

  #codeForm() {
    const field = { inputmode: "numeric", autocomplete: "off", maxlength: 20 };
    return this.#form("code", "The code on the laptop's screen", field, "Go on", (code) =>
      this.open({ code }),
    );
  }

  #nameForm({ name, longest_name }) {
    const field = !name && {
      value: this.#page.settings.name,
      autocomplete: "given-name",
      maxlength: longest_name,
    };
    const button = name ? `I am ${name}` : "Sit down";
    return this.#form("name", "Your name", field, button, (typed) => this.#sit(name ?? typed));
  }

  #form(id, label, field, button, submit) {
    const onsubmit = (event) => {
      event.preventDefault();
      submit(document.getElementById(id)?.value);
    };
    return h(
      "form.join",
      { "data-key": id, onsubmit },
      field && [h("label", { for: id }, label), h("input", { id, enterkeyhint: "go", ...field })],
      h("p.problem", { role: "alert" }, this.#problem),
      h("button.primary", button),
    );
  }
}
