/** The list of findings beside the draft, and the card that each opens into. */

import { el, percent } from "../js/dom.js";
import { classOf } from "./highlights.js";
import { capitalised } from "./page.js";

const TYPES = {
  factive: "Presumes it is true",
  assertive: "Asserts or doubts",
  implicative: "Implies more",
  entailment: "Loaded verb",
  "report-verb": "Reporting verb",
  "strong-subjective": "Opinion",
  "weak-subjective": "Mild opinion",
  regular: "Loaded here",
};

export const typeName = (type) => TYPES[type] ?? capitalised(type.replaceAll("-", " "));

const items = new WeakMap();

/**
 * Brings `list` up to date with `notes`. An item that is still wanted is left alone, so that a new
 * check never takes the focus. `actions` has toggle, reveal, apply, dismiss and allow.
 */
export function listNotes(list, notes, open, actions) {
  const wanted = notes.map((note) => {
    if (!items.has(note)) items.set(note, item(note, actions));
    const node = items.get(note);
    if (node.classList.contains("open") !== (note === open)) {
      node.classList.toggle("open");
      node.firstChild.setAttribute("aria-expanded", note === open);
      if (note === open) node.append(card(note, actions));
      else node.lastChild.remove();
    }
    return node;
  });
  const staying = new Set(wanted);
  for (const node of [...list.children]) if (!staying.has(node)) node.remove();
  wanted.forEach(
    (node, index) =>
      list.children[index] === node || list.insertBefore(node, list.children[index] ?? null),
  );
}

export const itemOf = (note) => items.get(note);

function item(note, actions) {
  return el(
    "li",
    { class: `note ${classOf(note)}` },
    el(
      "button",
      { type: "button", "aria-expanded": false, onclick: () => actions.toggle(note) },
      el(
        "span",
        { class: "words" },
        note.about.kind === "stereotype" ? capitalised(note.about.stereotype.group) : note.text,
      ),
      el("span", { class: "kind" }, typeName(note.about.types[0])),
    ),
  );
}

function card(note, actions) {
  const { about } = note;
  const action = (name, onclick) =>
    el("button", { class: "quiet small", type: "button", onclick }, name);
  return el(
    "div",
    { class: "note-card", role: "group", "aria-label": `Finding: ${note.text}` },
    el(
      "p",
      { class: "certainty small muted" },
      `${percent(about.score)} certainty`,
      el("progress", { value: about.score, "aria-hidden": true }),
    ),
    el("p", {}, about.reason),
    suggestions(note, actions),
    el(
      "div",
      { class: "row actions" },
      action("Dismiss", () => actions.dismiss(note)),
      about.kind === "wording" && action(`Always allow “${note.text}”`, () => actions.allow(note)),
    ),
    el("details", { ontoggle: actions.reveal }, el("summary", {}, "Show details"), details(about)),
  );
}

function suggestions(note, actions) {
  if (note.about.quoted)
    return el(
      "p",
      { class: "small muted" },
      "These are the speaker's words, so no rewrite is offered.",
    );
  if (!note.edits.some(Boolean))
    return el("p", { class: "small muted" }, "No safe swap. Reword it yourself, or keep it.");
  const buttons = note.edits.map((edit, index) => {
    if (!edit) return null;
    const words = edit.replacement.trim();
    const removes =
      !words || edit.text.replace(note.text, "").toLowerCase().includes(words.toLowerCase());
    const attributes = {
      class: index ? "" : "primary",
      type: "button",
      "aria-label": removes ? `Delete “${note.text}”` : `Replace with “${words}”`,
      onclick: () => actions.apply(note, index),
    };
    return el("button", attributes, removes ? "Delete" : words);
  });
  return el(
    "div",
    { class: "row", role: "group", "aria-label": "Suggestions" },
    el("span", { class: "small muted" }, "Suggested"),
    buttons,
  );
}

function details({ kind, types, subject, matches = [], stereotype, injustice, reading }) {
  const entry = (name, ...content) => [el("dt", { class: "eyebrow" }, name), el("dd", {}, content)];
  const none = (words) => el("span", { class: "muted" }, words);
  const listed = [...new Set(matches.map((match) => `“${match.term}”`))].join(", ");
  const link = ({ title, url }) =>
    el("li", {}, el("a", { href: url, target: "_blank", rel: "noreferrer" }, title));
  return el(
    "dl",
    {},
    kind === "wording" &&
      entry(
        "Types",
        el(
          "div",
          { class: "row" },
          types.map((type) => el("span", { class: "badge" }, type)),
        ),
        listed && none(`Listed under ${listed}.`),
      ),
    Boolean(subject) && entry("Said of", subject),
    entry(
      "Stereotype",
      stereotype ? `${capitalised(stereotype.statement)}.` : none("None found in this sentence."),
    ),
    stereotype && entry("Concept", capitalised(stereotype.concept)),
    stereotype?.harm && entry("Harm", capitalised(stereotype.harm)),
    entry(
      "Injustice",
      injustice
        ? [el("b", {}, `${capitalised(injustice.kind)}. `), injustice.reason]
        : none("Not enough evidence of one."),
    ),
    reading.length > 0 && entry("Read more", el("ul", {}, reading.map(link))),
  );
}
