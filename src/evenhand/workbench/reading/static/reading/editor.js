/** The editor page: joins the draft, its checks, its highlights and its cards. */

import { announce, byId, pageData } from "../js/dom.js";
import { itemOf, listNotes } from "./cards.js";
import { checker } from "./checking.js";
import { Draft, phraseOf } from "./draft.js";
import { drawHighlights, extentOf } from "./highlights.js";
import { openFiles } from "./opening.js";
import { ask, download, showProblem } from "./page.js";
import { listSetAside, showStatus } from "./status.js";
import { hideToast, showToast } from "./toast.js";

const data = pageData("data");
const field = byId("draft");
const narrow = matchMedia("(max-width: 56rem)");
const draft = new Draft(field, changed);
const state = {
  allowed: data.allowed,
  shown: [],
  open: null,
  check: "checking",
  answer: null,
  failed: false,
};
let composing = false;
let frame = null;

const check = checker({
  current() {
    if (composing || !draft.text.trim()) return null;
    const { id, text, markdown, sensitivity } = draft;
    return { id, text, markdown, sensitivity, caret: field.selectionEnd };
  },
  onAnswer(answer) {
    const { open } = state;
    draft.take(answer.notes);
    state.open =
      open &&
      draft.notes.find((note) => note.start === open.start && note.about.kind === open.about.kind);
    if (state.failed) showProblem(null);
    Object.assign(state, { answer, failed: false, check: answer.done ? "done" : "checking" });
    render();
  },
  onError(error) {
    Object.assign(state, { failed: true, check: "failed" });
    showProblem(error, check);
    render();
  },
});

function changed() {
  hideToast();
  Object.assign(state, { open: null, check: "checking" });
  if (!draft.text.trim()) state.answer = null;
  // One paste can be many input events.
  frame ??= requestAnimationFrame(render);
  check();
}

function render() {
  cancelAnimationFrame(frame);
  frame = null;
  const { dismissed } = draft;
  const isAllowed = (note) =>
    note.about.kind === "wording" && state.allowed.includes(phraseOf(note));
  state.shown = draft.notes.filter((note) => !dismissed.has(note) && !isAllowed(note));
  if (!state.shown.includes(state.open)) state.open = null;
  const own = state.shown.filter((note) => !note.about.quoted);
  const quoted = state.shown.filter((note) => note.about.quoted);

  drawHighlights(byId("highlights"), draft.text, state.shown, state.open);
  // The textarea scrolls to its caret before the sheet has grown to hold it.
  field.scrollTop = 0;
  listNotes(byId("own"), own, state.open, actions);
  listNotes(byId("quoted"), quoted, state.open, actions);
  byId("quoted-title").hidden = !quoted.length;
  listSetAside(
    "dismissed",
    "Dismissed",
    "Restore",
    [...dismissed].map(([note, one]) => [note.text, () => restore(one)]),
  );
  listSetAside(
    "allowed",
    "Always allowed",
    "Flag again",
    state.allowed.map((phrase) => [phrase, () => setAllowed(phrase, false)]),
  );
  showStatus(draft, state, own.length, quoted.length);
  byId("markdown").checked = draft.markdown;
  byId("sensitivity").value = draft.sensitivity ?? data.sensitivity;
}

function show(note, { focus = false, scroll = false } = {}) {
  state.open = note ?? null;
  render();
  if (!state.open) return;
  const item = itemOf(note);
  const mark = byId("highlights").querySelector(".open").getBoundingClientRect();
  const floor = narrow.matches ? item.getBoundingClientRect().top : innerHeight;
  if ((scroll || narrow.matches) && (mark.top < 0 || mark.bottom > floor))
    scrollBy(0, mark.top - floor / 3);
  revealCard();
  if (focus) item.firstChild.focus({ preventScroll: true });
}

/** Only the column scrolls, so that the text stays under the pointer. */
function revealCard() {
  if (!state.open) return;
  const column = document.querySelector(".findings");
  const [box, view] = [itemOf(state.open).getBoundingClientRect(), column.getBoundingClientRect()];
  const top = column.firstElementChild.getBoundingClientRect().bottom + 8;
  column.scrollBy(0, Math.min(box.top - top, Math.max(0, box.bottom - view.bottom + 4)));
}

/** After a note is settled, the next one opens, so that a draft can be worked through in order. */
function moveOn(note) {
  const later = state.shown.find((other) => other !== note && other.start >= note.start);
  show(later, { focus: true, scroll: true });
  if (!state.open) field.focus({ preventScroll: true });
}

function restore(dismissal) {
  draft.restore(dismissal);
  hideToast();
  render();
}

async function setAllowed(phrase, allowed) {
  try {
    state.allowed = await ask("allowed", { phrase, allowed });
    render();
    return true;
  } catch (error) {
    showProblem(error);
    return false;
  }
}

const actions = {
  reveal: revealCard,
  toggle: (note) => show(note === state.open ? null : note, { scroll: true }),
  apply(note, index) {
    const { start, end, text, replacement } = note.edits[index];
    draft.replace(start, end, replacement);
    showToast(`Changed “${note.text}”.`, () =>
      draft.replace(start, start + replacement.length, text),
    );
  },
  dismiss(note) {
    const dismissal = draft.dismiss(note);
    moveOn(note);
    showToast(`Dismissed “${note.text}”.`, () => restore(dismissal));
  },
  async allow(note) {
    if (!(await setAllowed(phraseOf(note), true))) return;
    moveOn(note);
    showToast(`“${note.text}” is always allowed.`, () => setAllowed(phraseOf(note), false));
  },
};

function swap(document, message) {
  const hadText = draft.text.trim();
  state.answer = null;
  const undo = draft.swap(document);
  if (hadText) showToast(message, undo);
}

/** Loaded words come before the stereotype whose sentence holds them. */
function noteAtCaret() {
  const { selectionStart: start, selectionEnd: end } = field;
  const here = state.shown.filter(
    (note) => extentOf(note).start <= start && end <= extentOf(note).end,
  );
  return here.find((note) => note.about.kind === "wording") ?? here[0];
}

field.addEventListener("click", () => {
  const note = noteAtCaret();
  // On a phone the first tap reads the card, and a second edits the words.
  if (narrow.matches && note === state.open) show(null);
  else show(note, { focus: narrow.matches });
});
field.addEventListener("keyup", ({ key, isComposing }) => {
  const note = noteAtCaret() ?? null;
  if (!key?.startsWith("Arrow") || isComposing || narrow.matches || note === state.open) return;
  show(note);
  if (note) announce(note.about.reason);
});
field.addEventListener("compositionstart", () => (composing = true));
field.addEventListener("compositionend", () => {
  composing = false;
  check();
});
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.target.closest("dialog")) return;
  if (event.key === "." && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    const here = event.target === field ? noteAtCaret() : null;
    const after = event.target !== field && state.open ? state.open.start + 1 : field.selectionEnd;
    show(here ?? state.shown.find((note) => note.start >= after) ?? state.shown[0], {
      focus: true,
      scroll: true,
    });
  } else if (event.key === "Escape" && state.open) {
    if (event.target !== field) field.setSelectionRange(state.open.end, state.open.end);
    field.focus({ preventScroll: true });
    show(null);
  }
});

for (const name of ["markdown", "sensitivity"]) {
  byId(name).addEventListener("change", ({ target }) => {
    draft[name] = target.checked ?? target.value;
    draft.save();
    changed();
  });
}
byId("example").addEventListener("click", () => swap({ text: data.examples.draft }));
byId("clear").addEventListener("click", () => swap({ text: "" }, "Cleared the draft."));
byId("download").addEventListener("click", () =>
  download(draft.markdown ? "draft.md" : "draft.txt", draft.text),
);
openFiles((document) => swap(document, `Opened ${document.name} in place of the draft.`));
changed();
