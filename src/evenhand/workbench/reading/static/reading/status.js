/** What the editor says around the draft: counts, progress, empty states, and what was set aside. */

import { announce, byId, counted, el, fill } from "../js/dom.js";

let spoken = "";

/** `check` is "checking", "done" or "failed", and `own` and `quoted` count the findings. */
export function showStatus(draft, { check, answer }, own, quoted) {
  const words = draft.text.match(/\S+/g)?.length ?? 0;
  const warnings = words && answer ? answer.warnings.join(" ") : "";
  const tally = counted(own, "finding") + (quoted ? `, and ${quoted} quoted` : "");
  const waiting = words > 0 && check === "checking" && (!answer || answer.pending > 0);
  const status = byId("status");
  status.dataset.check = words ? check : "blank";
  status.classList.toggle("loading", waiting);
  status.textContent = !words
    ? ""
    : check === "failed"
      ? "Not up to date"
      : waiting
        ? "Checking"
        : tally;
  byId("progress").hidden = !waiting || !answer;
  if (answer?.pending) byId("progress").value = 1 - answer.pending / answer.sentences;
  byId("blank").hidden = words > 0;
  byId("clean").hidden =
    !words || waiting || check === "failed" || Boolean(own || quoted || warnings);
  byId("warnings").textContent = warnings;
  byId("words").textContent = counted(words, "word");
  byId("saved").textContent = !words
    ? ""
    : draft.isSaved
      ? " · Saved in this browser"
      : " · Not saved: this browser's storage is full or off";
  for (const id of ["copy", "download", "clear"]) byId(id).disabled = !draft.text;
  if (words && check === "done" && tally !== spoken) announce((spoken = tally));
}

/** Dismissed findings or allowed words. An entry is its words, and what brings it back. */
export function listSetAside(id, title, verb, entries) {
  const [summary, list] = byId(id).children;
  byId(id).hidden = !entries.length;
  summary.textContent = `${title} (${entries.length})`;
  const item = ([words, undo]) => {
    const onclick = () => {
      (entries.length > 1 ? summary : byId("draft")).focus({ preventScroll: true });
      undo();
    };
    const button = el(
      "button",
      { class: "quiet small", "aria-label": `${verb}: ${words}`, onclick },
      verb,
    );
    return el("li", {}, words, button);
  };
  fill(list, entries.map(item));
}
