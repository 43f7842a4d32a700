/** The drafts of a reply. One that the moderator has edited is never overwritten. */

import { announce, counted, el, fill } from "../js/dom.js";

const keyOf = ({ strategy, reference, answers }) => [strategy, reference, answers].join();

/** `edited` maps a draft's key to the moderator's version of it, and lasts as long as the message. */
export function drawDrafts(element, report, edited, whenNone) {
  const fresh = new Map(report.counter_narratives.map((draft) => [keyOf(draft), draft]));
  const left = [...edited]
    .filter(([key]) => !fresh.has(key))
    .map(([key, { draft }]) => [key, draft]);
  const cards = [...fresh, ...left].map(([key, draft], index) =>
    card(draft, `draft-${index}`, report.language, key, edited),
  );
  fill(element, !fresh.size && whenNone, cards);
}

function card(draft, id, language, key, edited) {
  const wordings = [draft.text, ...draft.alternatives];
  let at = 0;
  const field = el("textarea", { id, rows: 3, lang: language, oninput: edit });
  const count = el("span", { class: "count small muted" });
  const mark = el("span", { class: "badge accent" }, "Edited");
  const another = el(
    "button",
    { class: "quiet small", onclick: () => offer(at + 1) },
    "Another wording",
  );
  const discard = el(
    "button",
    { class: "quiet small", onclick: () => offer(at) },
    "Discard my edit",
  );

  function edit() {
    edited.set(key, { draft, text: field.value });
    update();
  }

  function offer(index) {
    if (edited.delete(key)) field.focus();
    at = index % wordings.length;
    field.value = wordings[at];
    announce(field.value);
    update();
  }

  function update() {
    count.textContent = counted([...field.value].length, "character");
    mark.hidden = discard.hidden = !edited.has(key);
    another.hidden = edited.has(key) || wordings.length < 2;
  }

  field.value = edited.get(key)?.text ?? draft.text;
  update();
  return el(
    "div",
    { class: "card compact stack tight draft", role: "group", "aria-label": draft.title },
    el(
      "div",
      { class: "row between" },
      el("label", { for: id }, draft.title),
      el(
        "span",
        { class: "row" },
        mark,
        el("span", { class: "badge" }, `Answers the ${draft.answers}`),
      ),
    ),
    field,
    draft.citation && el("p", { class: "small muted" }, `Source: ${draft.citation}`),
    el(
      "div",
      { class: "row" },
      el("button", { class: "small", "data-copy": id }, "Copy"),
      another,
      discard,
      count,
    ),
  );
}
