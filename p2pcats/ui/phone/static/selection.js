// The pieces that are selected, and the move that they make. boards/choices.py has the format.

/** Tell equal pieces apart: two red balls become "ball:red" and "ball:red#1". */
export function numbered(names) {
  return names.map((name, place) => {
    const before = names.slice(0, place).filter((each) => each === name).length;
    return before ? `${name}#${before}` : name;
  });
}

const nameOf = (piece) => piece.split("#")[0];
const groupOf = (piece) => piece.split(":")[0];

export class Selection {
  #pieces = [];
  #choosing = null;

  /** Follow a new board. What was planned during another's turn stays if it can still be done. */
  follow(choosing) {
    this.#choosing = choosing;
    const offered = new Set(Object.keys(choosing?.choices ?? {}).flatMap((key) => key.split(" ")));
    this.#pieces = this.#pieces.filter((piece) => offered.has(nameOf(piece)));
  }

  /** Whether pieces of this group can be selected now. */
  offers(group) {
    return Boolean(this.#choosing?.limits[group]);
  }

  has(piece) {
    return this.#pieces.includes(piece);
  }

  count(group) {
    return this.#pieces.filter((piece) => groupOf(piece) === group).length;
  }

  toggle(piece) {
    this.#pieces = this.has(piece)
      ? this.#pieces.filter((each) => each !== piece)
      : this.#with(piece);
  }

  clear() {
    this.#pieces = [];
  }

  /** Select the pieces that make this move. */
  pointAt(move) {
    const [key] = Object.entries(this.#choosing.choices).find(([, each]) => each.move === move);
    this.#pieces = numbered(key.split(" "));
  }

  get choice() {
    return this.#choiceOf(this.#pieces);
  }

  /** The choice that tapping this piece would complete. */
  choiceWith(piece) {
    return this.has(piece) ? this.choice : this.#choiceOf(this.#with(piece));
  }

  /** Past a group's limit the oldest gives way. A piece with no limit is a move by itself. */
  #with(piece) {
    const group = groupOf(piece);
    if (!this.offers(group)) return [piece];
    const kept = this.#pieces.filter((each) => this.offers(groupOf(each)));
    const same = [...kept.filter((each) => groupOf(each) === group), piece];
    const others = kept.filter((each) => groupOf(each) !== group);
    return [...others, ...same.slice(-this.#choosing.limits[group])];
  }

  #choiceOf(pieces) {
    return this.#choosing?.choices[pieces.map(nameOf).sort().join(" ")];
  }
}
