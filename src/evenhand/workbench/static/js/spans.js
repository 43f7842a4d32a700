/** Draws spans over a text. They may nest and overlap. Offsets are code points. */

import { el } from "./dom.js";
import { Offsets } from "./offsets.js";

const drawn = new WeakMap();

/**
 * Fills `element` with `text`; its textContent stays exactly `text`. A span is
 * { start, end, label?, tone?: 1 to 8, dashed? } and whatever else the caller keeps on it.
 * With `onChoose(span)`, each label is a button, and a click on a span chooses the shortest there.
 */
export function drawSpans(element, text, spans, { onChoose } = {}) {
  const offsets = new Offsets(text);
  const lanes = lanesOf(spans);
  const nodes = new Map(spans.map((span) => [span, []]));
  const outermostFirst = [...spans].sort((a, b) => lanes.get(a) - lanes.get(b)).reverse();
  const edges = new Set([
    0,
    offsets.fromUtf16(text.length),
    ...spans.flatMap((s) => [s.start, s.end]),
  ]);
  const cuts = [...edges].sort((a, b) => a - b);
  const fragment = document.createDocumentFragment();

  for (const [index, end] of cuts.slice(1).entries()) {
    const start = cuts[index];
    const covering = outermostFirst.filter((span) => span.start <= start && end <= span.end);
    let parent = fragment;
    for (const span of covering) {
      parent = parent.appendChild(underline(span, lanes.get(span)));
      nodes.get(span).push(parent);
    }
    parent.append(offsets.slice(start, end));
    if (onChoose && covering.length) {
      const shortest = covering.at(-1);
      parent.addEventListener("click", () => getSelection().isCollapsed && onChoose(shortest));
    }
    // A tag stands inside the spans that go on, so that their underlines do not break at it.
    const ending = covering.filter((span) => span.end === end);
    const holder = ending.length ? nodes.get(ending[0]).at(-1).parentNode : null;
    for (const span of ending.reverse().filter((span) => span.label)) {
      nodes.get(span).push(holder.appendChild(tag(span, offsets, onChoose)));
    }
  }
  element.classList.add("spanned");
  element.style.setProperty("--lanes", Math.max(0, ...lanes.values()) + 1);
  element.replaceChildren(fragment);
  drawn.set(element, nodes);
}

/** Lights up the drawn spans for which `isLit(span)` holds, and returns the first lit element. */
export function lightSpans(element, isLit) {
  for (const [span, nodes] of drawn.get(element) ?? []) {
    for (const node of nodes) node.classList.toggle("lit", isLit(span));
  }
  return element.querySelector(".lit");
}

/** Shorter spans lie nearer the text, and two that overlap never share a lane. */
function lanesOf(spans) {
  const lanes = new Map();
  for (const span of [...spans].sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const taken = new Set();
    for (const [other, lane] of lanes) {
      if (other.start < span.end && span.start < other.end) taken.add(lane);
    }
    let lane = 0;
    while (taken.has(lane)) lane += 1;
    lanes.set(span, lane);
  }
  return lanes;
}

function underline(span, lane) {
  const mark = el("mark", { class: `span tone-${span.tone ?? 1}` });
  mark.classList.toggle("dashed", Boolean(span.dashed));
  mark.style.setProperty("--lane", lane);
  return mark;
}

function tag(span, offsets, onChoose) {
  const shared = { class: `span-tag tone-${span.tone ?? 1}`, "data-label": span.label };
  if (!onChoose) return el("span", shared);
  const name = `${span.label}: ${offsets.slice(span.start, span.end)}`;
  return el("button", {
    ...shared,
    type: "button",
    "aria-label": name,
    onclick: () => onChoose(span),
  });
}
