/** The draft: its text in a plain textarea, its notes and dismissals, and its copy in the browser. */

import { kept } from "./page.js";
import { changeBetween, dismissalOf, matchDismissals, moved, moveNote } from "./tracking.js";

// Browsers insert line by line, so beyond this a replacement skips their undo history.
const MOST_UNDOABLE_LINES = 300;
const MOST_DISMISSALS = 1000;

export const phraseOf = (note) => note.text.toLowerCase().replace(/\s+/g, " ");

export class Draft {
  #store = kept("localStorage", "draft");
  #field;
  #onChange;
  id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  text = "";
  markdown = false;
  sensitivity = null;
  dismissals = [];
  notes = [];
  isSaved = true;

  constructor(field, onChange) {
    this.#field = field;
    this.#onChange = onChange;
    this.#load();
    field.addEventListener("input", () => this.#changed());
    // Two tabs show the same draft, so that neither writes over the other's work.
    addEventListener("storage", ({ key }) => {
      if (key !== this.#store.key) return;
      this.#load();
      onChange();
    });
  }

  save() {
    const { id, text, markdown, sensitivity, dismissals } = this;
    this.isSaved = this.#store.write({ id, text, markdown, sensitivity, dismissals });
  }

  /** Edits as typing would, so that the browser's own undo takes it back. */
  replace(start, end, words) {
    const field = this.#field;
    field.focus({ preventScroll: true });
    field.setSelectionRange(start, end);
    if (start === end && !words) return;
    const undoable = words.split("\n").length <= MOST_UNDOABLE_LINES;
    if (!undoable || !document.execCommand(words ? "insertText" : "delete", false, words)) {
      field.setRangeText(words, start, end, "end");
    }
    // A phone would raise its keyboard over the change.
    if (matchMedia("(pointer: coarse)").matches) field.blur();
    this.#changed();
  }

  /** Starts anew with another text, and returns a function that brings this one back. */
  swap({ text, markdown = false, dismissals = [] }) {
    const before = { text: this.text, markdown: this.markdown, dismissals: this.dismissals };
    Object.assign(this, { markdown, notes: [], dismissals: [] });
    this.replace(0, this.text.length, text.replace(/\r\n?/g, "\n"));
    this.#field.setSelectionRange(0, 0);
    this.dismissals = dismissals;
    this.save();
    this.#onChange();
    return () => this.swap(before);
  }

  /** A note that is unchanged stays the same object, so that its card stays as it is. */
  take(notes) {
    const look = ({ start, text, about, edits }) =>
      JSON.stringify([start, text, about, edits.map((e) => e?.replacement)]);
    const old = new Map(this.notes.map((note) => [look(note), note]));
    this.notes = notes.map((note) => Object.assign(old.get(look(note)) ?? {}, note));
  }

  dismiss(note) {
    const dismissal = dismissalOf(note);
    this.dismissals = [...this.dismissals, dismissal].slice(-MOST_DISMISSALS);
    this.save();
    return dismissal;
  }

  restore(dismissal) {
    this.dismissals = this.dismissals.filter((other) => other !== dismissal);
    this.save();
  }

  /** A map from each dismissed note to its dismissal. */
  get dismissed() {
    return matchDismissals(this.notes, this.dismissals);
  }

  #load() {
    const { version, ...stored } = this.#store.read() ?? {};
    this.#field.value = stored.text ?? "";
    this.#follow();
    Object.assign(this, stored);
  }

  #changed() {
    if (this.#field.value === this.text) return;
    this.#follow();
    this.save();
    this.#onChange();
  }

  #follow() {
    const change = changeBetween(this.text, this.#field.value, this.#field.selectionEnd);
    this.text = change.after;
    this.notes = this.notes.filter((note) => moveNote(note, change));
    for (const dismissal of this.dismissals) dismissal.place &&= moved(dismissal.place, change);
  }
}
