/** Draws the overall leaning, and a descriptor with its bar and indicators. */

import { counted, el, percent } from "../js/dom.js";
import { capitalised } from "./page.js";

const LEANINGS = ["left", "center", "right"];
const HEADINGS = { left: "Leans left", center: "Center", right: "Leans right", unclear: "Unclear" };
const DOUBTS = {
  "too-short": "The text is too short to judge.",
  "not-us-politics":
    "This does not read as United States politics, the only kind that the model knows.",
  "weak-evidence": "The evidence is too weak to name a leaning.",
};

function bar(shares) {
  const most = Math.max(...Object.values(shares));
  const part = (name) => {
    const node = el("span", { class: name });
    node.style.flexGrow = shares[name] * 100;
    return node;
  };
  const words = (name) => `${capitalised(name)} ${percent(shares[name])}`;
  return el(
    "div",
    {},
    el(
      "div",
      { class: "bar", "aria-hidden": true },
      LEANINGS.filter((name) => shares[name] > 0).map(part),
    ),
    el(
      "p",
      { class: "shares" },
      LEANINGS.map((name) =>
        el("span", { class: shares[name] === most ? `${name} most` : name }, words(name)),
      ),
    ),
  );
}

export function verdict(slant, showEvidence) {
  // Outside its ground the model's figures mean nothing.
  const weighed = !slant.reason || slant.reason === "weak-evidence";
  return [
    el(
      "div",
      {},
      el("p", { class: "eyebrow" }, "Overall leaning"),
      el("h2", { class: slant.label, tabindex: -1 }, HEADINGS[slant.label]),
      el("p", { class: "muted" }, slant.reason ? (DOUBTS[slant.reason] ?? "") : slant.track_record),
    ),
    weighed &&
      el(
        "div",
        { class: "stack tight" },
        bar(slant.probabilities),
        slant.evidence.length > 0 &&
          el(
            "button",
            { class: "small", onclick: showEvidence },
            `Show the ${counted(slant.evidence.length, "sentence")} that moved it`,
          ),
      ),
  ];
}

export function descriptorCard(descriptor, { onChoose, onRemove }) {
  const { text, category, source, spans, leaning, indicators } = descriptor;
  const own = source === "reader";
  const found = spans.length ? counted(spans.length, "sentence") : "No sentence bears this out";
  return el(
    "li",
    { class: "card descriptor" },
    el("button", { class: "choose", "aria-pressed": false, onclick: onChoose }, text),
    el(
      "div",
      { class: "row small muted" },
      el(
        "span",
        { class: own ? "badge accent" : "badge" },
        own ? "Yours" : category.replaceAll("-", " "),
      ),
      el("span", { class: "grow" }, found),
      own &&
        el(
          "button",
          { class: "quiet small", "aria-label": `Remove: ${text}`, onclick: onRemove },
          "Remove",
        ),
    ),
    bar(leaning),
    el(
      "details",
      {},
      el("summary", {}, counted(indicators.length, "matched indicator")),
      el("ul", { class: "plain indicators" }, indicators.map(indicator)),
    ),
  );
}

function indicator({ text, label, similarity }) {
  return el(
    "li",
    {},
    text,
    el(
      "div",
      { class: "row" },
      el("span", { class: `badge ${label}` }, label),
      el("progress", { class: label, value: similarity, "aria-hidden": true }),
      el("span", { class: "muted nowrap" }, `similarity ${similarity.toFixed(2)}`),
    ),
  );
}
