/** The server counts code points; JavaScript and the DOM count UTF-16 units. */

export class Offsets {
  #text;
  // Where each character that takes two units starts, in units.
  #pairs;

  constructor(text) {
    this.#text = text;
    this.#pairs = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
  }

  toUtf16(point) {
    return point + this.#pairsWhile((unit, index) => unit - index < point);
  }

  /** The middle of a character counts as its start. */
  fromUtf16(unit) {
    return unit - this.#pairsWhile((start) => start < unit);
  }

  /** The text between two code points. */
  slice(start, end) {
    return this.#text.slice(this.toUtf16(start), this.toUtf16(end));
  }

  #pairsWhile(holds) {
    let low = 0;
    let high = this.#pairs.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(this.#pairs[middle], middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
