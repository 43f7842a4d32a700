/** The labelling page. An answer goes to the outbox first, and leaves it only once it is settled. */

import { byId, el, fill, pageData } from "/static/js/dom.js";
import { post } from "/static/js/http.js";
import { Outbox, newKey, tabMemory } from "./outbox.js";
import { showEnd, showItem, showOnly, showProgress } from "./screens.js";
import { Sheet, isTyping } from "./sheet.js";

const RETRY_PAUSE = 2000;
const LONGEST_WAIT = 90000;
const SHORTCUTS = { b: "back", s: "skip", g: "show-guidelines", m: "use-suggestion" };

const setup = pageData("setup");
const outbox = new Outbox(setup.seat);
const draft = tabMemory(`evenhand-draft-1:${setup.seat}`);
const warned = tabMemory(`evenhand-warned:${setup.seat}`);
const sheet = new Sheet({
  questions: setup.questions,
  textElement: byId("text"),
  questionsElement: byId("questions"),
  onChange: keepDraft,
});

let screen = null;
let shownAt = 0;
let usedSuggestion = false;
let busy = true;

function keepDraft() {
  byId("problem").textContent = "";
  draft.set({ position: screen.position, revision: screen.revision, answers: sheet.answers, usedSuggestion });
}

function show(next, answers) {
  if (next.state === "over") return leave();
  screen = next;
  busy = false;
  byId("work").inert = false;
  showProgress(screen);
  if (screen.state === "done") return showEnd(screen);
  const kept = draft.get();
  const resumes = kept?.position === screen.position && kept.revision === screen.revision;
  usedSuggestion = resumes && kept.usedSuggestion;
  shownAt = performance.now();
  showItem(screen, sheet, answers ?? (resumes ? kept.answers : screen.answers));
}

/** The next page says why the work is over. A refusal must be read first. */
function leave() {
  if (!byId("problem").textContent) return location.reload();
  showOnly(null);
  byId("problem").append(" ", el("a", { href: "" }, "Go on"));
}

function freeze() {
  busy = true;
  byId("work").inert = true;
}

/** Tries until the server gives a verdict. */
async function persist(url, body, whileDown) {
  for (;;) {
    try {
      const answer = await post(url, body, { signal: AbortSignal.timeout(LONGEST_WAIT) });
      fill(byId("unsaved"));
      return answer;
    } catch (error) {
      if ([400, 404, 409].includes(error.status)) {
        fill(byId("unsaved"));
        throw error;
      }
      const loggedOut = error.status === 401 || error.status === 403;
      const advice = loggedOut ? el("a", { href: "" }, "Reload the page to log in again.") : "Trying again…";
      if (!byId("unsaved").textContent) fill(byId("unsaved"), `${whileDown} `, advice);
      freeze();
      await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
    }
  }
}

async function load(position = null) {
  busy = true;
  try {
    show(await persist(setup.next, { position }, "The server cannot be reached."));
  } catch (error) {
    byId("problem").textContent = error.message;
  }
}

async function deliver(entry) {
  busy = true;
  let next = null;
  try {
    const unsaved = "Not saved yet. Your answer is kept in this browser, and is sent when the server is back.";
    next = await persist(setup.save, entry.submission, unsaved);
  } catch (error) {
    if (error.body?.stored) return askWhichStands(entry, error.body.stored);
    byId("problem").textContent = error.message;
    if (error.status === 400) {
      outbox.remove(entry);
      return show(entry.screen, entry.submission.answers);
    }
  }
  outbox.remove(entry);
  if (next && !outbox.first()) show(next);
  else resume();
}

function askWhichStands(entry, stored) {
  freeze();
  byId("conflict").hidden = false;
  byId("keep-stored").focus();
  const settle = (act) => () => {
    byId("conflict").hidden = true;
    outbox.remove(entry);
    act();
  };
  byId("keep-stored").onclick = settle(() => show(stored));
  byId("keep-mine").onclick = settle(() =>
    send({ ...entry, submission: { ...entry.submission, key: newKey(), revision: stored.revision } }),
  );
}

function send(entry) {
  outbox.put(entry);
  deliver(entry);
}

function resume() {
  const waiting = outbox.first();
  if (!waiting) return load();
  show(waiting.screen, waiting.submission.answers);
  deliver(waiting);
}

function submit({ skipped }) {
  if (busy) return;
  const missing = skipped ? undefined : sheet.missing();
  byId("problem").textContent = missing ? `“${missing.prompt || missing.name}” needs an answer.` : "";
  if (missing) return;
  const submission = {
    seat: setup.seat,
    key: newKey(),
    position: screen.position,
    revision: screen.revision,
    answers: skipped ? {} : sheet.answers,
    skipped,
    used_suggestion: usedSuggestion,
    seconds: Math.round(performance.now() - shownAt) / 1000,
  };
  send({ submission, screen, time: Date.now() });
}

const onClick = (id, act) => byId(id).addEventListener("click", () => busy || act());
onClick("skip", () => submit({ skipped: true }));
onClick("back", () => load(screen.position - 1));
onClick("back-from-end", () => load(screen.position - 1));
onClick("use-suggestion", () => {
  usedSuggestion = true;
  sheet.show(screen.text, screen.suggestion);
  keepDraft();
});
byId("show-guidelines").addEventListener("click", () => byId("guidelines").showModal());
byId("reveal").addEventListener("click", () => {
  warned.set(true);
  showOnly(null);
  resume();
});
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit({ skipped: false });
});

document.addEventListener("keydown", (event) => {
  if (busy || byId("guidelines").open || event.defaultPrevented) return;
  // A key that is held down must not answer item after item.
  if (event.repeat && (event.key === "Enter" || !isTyping(event))) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  const outcome = screen.state === "item" && sheet.press(event);
  if (outcome === "save") submit({ skipped: false });
  if (outcome || shortcut(event)) event.preventDefault();
});

function shortcut(event) {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
  const id = SHORTCUTS[event.key.toLowerCase()];
  const button = id && byId(id === "back" && screen.state === "done" ? "back-from-end" : id);
  if (!button || button.closest("[hidden]")) return false;
  button.click();
  return true;
}

addEventListener("beforeunload", (event) => outbox.atRisk && event.preventDefault());

if (setup.warns && !warned.get() && !outbox.first()) {
  showOnly("warning");
  byId("reveal").focus();
} else resume();
