/** The panels beside a document. `show(spans)` lights up places in the text. */

import { el, percent } from "/static/js/dom.js";

const VERDICTS = { accepted: "Accept", rejected: "Reject" };
const LEANINGS = { left: "Left", center: "Center", right: "Right", unclear: "Unclear" };
const DOUBTS = {
  "too-short": "It is too short to judge.",
  "not-us-politics": "It is not about United States politics.",
  "weak-evidence": "The evidence is weak.",
};
const LONG = 40;

export const idOf = ({ kind, start, end }) => `${kind}-${start}-${end}`;

function list(items, whenEmpty) {
  return items.length ? el("ul", { class: "plain items" }, items) : el("p", { class: "muted" }, whenEmpty);
}

function words(text, onclick) {
  return el("button", { class: text.length > LONG ? "words long" : "words", onclick }, text);
}

/** A button for each value, and what other people chose. */
function choices(annotations, kind, names, span) {
  const mine = annotations.mine(kind, span);
  const others = annotations.of(kind, span).filter((one) => one !== mine);
  const buttons = Object.entries(names).map(([value, name]) =>
    el(
      "button",
      {
        class: "small",
        id: `${span ? idOf(span) : kind}-${value}`,
        "aria-pressed": mine?.value === value,
        onclick: () => annotations.toggle(kind, value, span),
      },
      name,
    ),
  );
  return [
    el("div", { class: "row", role: "group", "aria-label": span?.text }, buttons),
    others.length > 0 && el("p", { class: "hint" }, others.map((one) => `${one.author}: ${one.value}`).join(" · ")),
  ];
}

export function resultsPanel(results, annotations, show, checked) {
  const items = results.map((result) =>
    el(
      "li",
      { class: "stack tight", id: idOf(result), tabindex: -1 },
      el(
        "div",
        { class: "row" },
        words(result.text, () => show([result])),
        el("span", { class: `badge tone-${result.tone}` }, result.name),
        result.injustice && el("span", { class: "badge tone-5" }, `${result.injustice} injustice`),
        result.quoted && el("span", { class: "badge" }, "quoted"),
        el("span", { class: "hint" }, `${percent(result.score)} certain`),
      ),
      el("p", { class: "small" }, result.reason),
      result.suggestions?.length > 0 &&
        el("p", { class: "hint" }, `Try: ${result.suggestions.map((one) => one || "deleting it").join(", ")}`),
      choices(annotations, result.kind, VERDICTS, result),
    ),
  );
  return list(items, checked ? "Nothing was flagged. You can still mark words yourself." : "There is no report.");
}

export const leaningPanel = (annotations) => choices(annotations, "leaning", LEANINGS);

function shares(parts) {
  const rows = Object.entries(parts).map(([label, share]) => [
    el("span", {}, label),
    el("progress", { class: label, value: share, max: 1, "aria-label": label }),
    el("span", { class: "number" }, percent(share)),
  ]);
  return el("div", { class: "shares small" }, rows);
}

export function slantPanel(slant, show) {
  if (!slant) return el("p", { class: "muted" }, "Slant has not been judged.");
  const descriptors = slant.descriptors.map((descriptor) =>
    el(
      "li",
      { class: "stack tight" },
      words(descriptor.text, () => show(descriptor.spans)),
      shares(descriptor.leaning),
      el(
        "details",
        {},
        el("summary", {}, "Matched indicators"),
        el(
          "ul",
          { class: "small" },
          descriptor.indicators.map((one) => el("li", {}, `${one.text} (${one.label}, ${one.similarity.toFixed(2)})`)),
        ),
      ),
    ),
  );
  return [
    el("hr"),
    el("h2", {}, `Evenhand's reading: ${slant.label}`),
    slant.reason ? el("p", { class: "muted" }, DOUBTS[slant.reason]) : shares(slant.probabilities),
    descriptors.length > 0 && list(descriptors),
  ];
}

function byline(annotation, annotations) {
  const time = new Date(annotation.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return el(
    "div",
    { class: "row between" },
    el("span", { class: "hint" }, `${annotation.author} · ${time}`),
    annotation.author === annotations.me &&
      el("button", { class: "quiet small", onclick: () => annotations.remove(annotation) }, "Remove"),
  );
}

export function spansPanel(annotations, show) {
  const items = annotations.of("span").map((span) =>
    el(
      "li",
      { id: `marked-${span.number}`, tabindex: -1 },
      el("div", { class: "row" }, words(span.text, () => show([span])), el("span", { class: "badge tone-1" }, span.value)),
      byline(span, annotations),
    ),
  );
  return list(items, "No spans yet. Select words in the text to mark them.");
}

export function commentsPanel(annotations) {
  const items = annotations
    .of("comment")
    .map((comment) => el("li", {}, el("p", { class: "comment" }, comment.value), byline(comment, annotations)));
  return list(items, "No comments yet.");
}
