/** The control for spans, which may overlap and be in several pieces. See controls.js. */

import { announce, el, fill } from "/static/js/dom.js";
import { Offsets } from "/static/js/offsets.js";
import { group, keyAt, keyCap } from "./controls.js";

const TONES = 8;

export const wordsOf = (span, text) => {
  const offsets = new Offsets(text);
  return span.pieces.map(([start, end]) => offsets.slice(start, end)).join(" … ");
};

/** `passage` is { element, text, selection }, and `onChange` hears a change made by a button. */
export function spanControl(question, passage, onChange) {
  let spans = [];
  const toneOf = (label) => (question.options.indexOf(label) % TONES) + 1;
  const button = (attributes, act, ...children) =>
    el("button", { type: "button", ...attributes, onclick: () => (act(), focus(), onChange()) }, children);
  const list = el("ul", { class: "plain marked stack tight" });
  const labels = question.options.map((label, index) =>
    button({ class: `span-label tone-${toneOf(label)}` }, () => mark(label), label, keyCap(keyAt(index))),
  );
  const node = group(
    question,
    el("div", { class: "row" }, labels),
    list,
    el(
      "p",
      { class: "hint" },
      "Select words, then their label.",
      el("span", { class: "keys" }, " Arrows move, Shift extends. P adds a piece to the last span, and Backspace removes that span."),
    ),
  );

  function focus() {
    passage.element.focus({ preventScroll: true });
  }

  function takeSelection() {
    const picked = passage.selection.span;
    if (!picked) announce("Select some words first.");
    passage.selection.clear();
    return picked && [picked.start, picked.end];
  }

  /** The same label on the same words takes it off again. */
  function mark(label) {
    const piece = takeSelection();
    if (!piece) return;
    const same = spans.find((span) => span.label === label && String(span.pieces) === String(piece));
    if (same) return remove(same);
    spans.push({ label, pieces: [piece] });
    showList();
    announce(`Marked as ${label}.`);
  }

  function addPiece(span) {
    const piece = span && takeSelection();
    if (!piece) return;
    const merged = [];
    for (const [start, end] of [...span.pieces, piece].sort((a, b) => a[0] - b[0])) {
      const last = merged.at(-1);
      if (last && start < last[1]) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    span.pieces = merged;
    showList();
    announce(`Added to the ${span.label}.`);
  }

  function remove(span) {
    spans = spans.filter((other) => other !== span);
    showList();
    if (span) announce(`Removed the ${span.label}.`);
  }

  function showList() {
    const rows = spans.map((span) => {
      const words = wordsOf(span, passage.text);
      return el(
        "li",
        { class: "row" },
        el("span", { class: `badge tone-${toneOf(span.label)}` }, span.label),
        el("span", { class: "words" }, words),
        button({ class: "quiet small", "aria-label": `Add piece to ${words}` }, () => addPiece(span), "Add piece"),
        button({ class: "quiet small", "aria-label": `Remove ${words}` }, () => remove(span), "Remove"),
      );
    });
    fill(list, rows);
    list.hidden = !rows.length;
  }

  return {
    node,
    focus,
    read: () => (spans.length || question.required ? structuredClone(spans) : undefined),
    write(value) {
      spans = structuredClone(value ?? []);
      showList();
    },
    press(key) {
      const label = question.options.find((_, index) => keyAt(index) === key);
      if (label !== undefined) mark(label);
      else if (key === "p") addPiece(spans.at(-1));
      else if (key === "backspace" || key === "delete") remove(spans.at(-1));
      else return undefined;
      return "used";
    },
    drawn: () =>
      spans.flatMap(({ label, pieces }) => pieces.map(([start, end]) => ({ start, end, label, tone: toneOf(label) }))),
  };
}
