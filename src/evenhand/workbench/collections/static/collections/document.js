/** One document: its text with results and spans drawn on it, and the forms that annotate it. */

import { byId, fill, pageData } from "/static/js/dom.js";
import { selectable } from "/static/js/selecting.js";
import { drawSpans, lightSpans } from "/static/js/spans.js";
import { typeName } from "/static/reading/cards.js";
import { Annotations } from "./annotations.js";
import { commentsPanel, idOf, leaningPanel, resultsPanel, slantPanel, spansPanel } from "./panels.js";

const { record, me } = pageData("data");
const text = byId("text");
const annotations = new Annotations({ url: byId("document").dataset.url, saved: record.annotations, me, onChange: draw });
const results = resultsOf(record);

// The places that the reader last chose in a panel.
let shown = [];

/** An injustice that a finding does is shown with it, so that one phrase needs one verdict. */
function resultsOf(report) {
  const injustices = new Map((report.injustices ?? []).map((one) => [one.start, one]));
  const findings = (report.findings ?? []).map((one) => {
    const injustice = injustices.get(one.start);
    injustices.delete(one.start);
    const reason = injustice?.reason ?? one.reason;
    return { ...one, kind: "finding", name: typeName(one.types[0] ?? "regular"), tone: 2, reason, injustice: injustice?.kind };
  });
  return [
    ...findings,
    ...(report.stereotypes ?? []).map((one) => ({ ...one, kind: "stereotype", name: "stereotype", tone: 4 })),
    ...[...injustices.values()].map((one) => ({ ...one, kind: "injustice", name: `${one.kind} injustice`, tone: 5 })),
  ].sort((a, b) => a.start - b.start);
}

function drawText() {
  const flagged = results.map((result) => {
    const verdict = annotations.mine(result.kind, result)?.value;
    const rejected = verdict === "rejected";
    return {
      ...result,
      label: verdict,
      tone: rejected ? 8 : result.tone,
      dashed: rejected || result.quoted,
      tab: "results-tab",
      item: idOf(result),
    };
  });
  const marked = annotations
    .of("span")
    .map((span) => ({ ...span, label: span.value, tone: 1, tab: "spans-tab", item: `marked-${span.number}` }));
  const sentences = shown.filter((span) => !span.kind).map((span) => ({ ...span, tone: 3 }));
  drawSpans(text, record.text, [...flagged, ...marked, ...sentences], { onChoose: showInPanel });
  return lightSpans(text, (span) => shown.some((one) => idOf(one) === idOf(span)));
}

function showInText(spans) {
  shown = spans;
  drawText()?.scrollIntoView({ block: "nearest" });
}

function showInPanel({ tab, item }) {
  if (!tab) return;
  byId(tab).click();
  byId(item).focus();
}

function draw() {
  const focused = document.activeElement;
  drawText();
  fill(byId("results"), resultsPanel(results, annotations, showInText, record.state === "checked"));
  fill(byId("leaning"), leaningPanel(annotations));
  fill(byId("spans"), spansPanel(annotations, showInText));
  fill(byId("comment-list"), commentsPanel(annotations));
  if (!focused.isConnected) (byId(focused.id) ?? document.querySelector('[aria-selected="true"]')).focus();
}

const picked = selectable(text, {
  onChange(span) {
    byId("selection").hidden = !span;
    byId("selected").textContent = span?.text ?? "";
  },
  onEnter: () => byId("label").select(),
});

byId("marking").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!picked.span || !(await annotations.add("span", byId("label").value, picked.span))) return;
  picked.clear();
  text.focus({ preventScroll: true });
});

byId("commenting").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await annotations.add("comment", byId("comment").value)) byId("comment").value = "";
});

addEventListener("beforeunload", (event) => {
  if (byId("comment").value.trim()) event.preventDefault();
});

fill(byId("slant-report"), slantPanel(record.slant, showInText));
draw();
