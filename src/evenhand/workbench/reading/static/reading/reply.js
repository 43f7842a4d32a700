/** The Reply page: shows a message's parts, takes corrections, and redrafts after each. */

import { announce, byId, counted, el, fill, pageData } from "../js/dom.js";
import { selectable } from "../js/selecting.js";
import { drawSpans } from "../js/spans.js";
import { textForm } from "./asking.js";
import { ask, capitalised, latestOnly, showRemark } from "./page.js";
import { drawDrafts } from "./replies.js";

const PARTS = {
  justification: "The reason given",
  conclusion: "What it argues for",
  collective: "The group targeted",
  property: "What is said of them",
  pivot: "What reason and conclusion share",
};
const NAMES = Object.keys(PARTS);
const TYPES = pageData("data").typed.map((part) => `${part}_type`);
const ADVICE = {
  reply: { tone: "accent", title: "A reply may help." },
  report: { tone: "warning", title: "Report it, and do not reply." },
  "no-hate-detected": { tone: "info", title: "No hate detected." },
};

// What is asked of the server, what it last answered, and the moderator's edits of its drafts.
let asked = null;
let report = null;
let edited = new Map();

const run = latestOnly((busy) => {
  byId("submit").setAttribute("aria-busy", busy);
  byId("redrafting").hidden = !busy;
  byId("drafts").classList.toggle("stale", busy);
});

const form = textForm("reply", {
  async onText({ text }) {
    if (text !== asked?.text) {
      asked = { text, parts: {}, insist: false };
      edited = new Map();
      picked.clear({ rewind: true });
    }
    announce("Reading the message");
    if (await read()) byId("advice").focus({ preventScroll: true });
  },
  onEdit() {
    run.cancel();
    byId("advice").hidden = true;
  },
});

const picked = selectable(byId("message"), {
  onChange(span) {
    for (const button of byId("parts").querySelectorAll(".mark")) button.disabled = !span;
  },
  onEnter: () => byId("parts").querySelector(".mark").focus(),
});

async function read() {
  const answer = await run((signal) => ask("reply", asked, { signal }), read);
  if (!answer) return false;
  report = answer;
  const { tone, title } = ADVICE[report.advice];
  byId("advice").className = `notice ${tone}`;
  fill(byId("advice"), el("b", {}, title), " ", report.reason).hidden = false;
  if (report.warnings.length) showRemark(report.warnings.join(" "));
  drawArgument();
  drawDrafts(byId("drafts"), report, edited, noDrafts());
  form.showResult();
  announce(counted(report.counter_narratives.length, "draft"));
  return true;
}

/** The moderator's word, where there is one, and otherwise the model's. */
const spansOf = (name) => asked.parts[name] ?? report.components[name];

function drawArgument() {
  const spans = NAMES.flatMap((name, index) =>
    spansOf(name).map((span) => ({ ...span, label: name, tone: index + 1 })),
  );
  byId("message").lang = report.language ?? "";
  // New drafts may arrive while the next correction is being selected.
  picked.keepThrough(() => drawSpans(byId("message"), report.text, spans));
  fill(byId("parts"), NAMES.map(partRow));
  byId("argumentative").checked = asked.parts.argumentative ?? report.argumentative;
  for (const type of TYPES) byId(type).value = asked.parts[type] ?? report[type] ?? "";
  byId("reset").hidden = !Object.keys(asked.parts).length;
}

function partRow(name, index) {
  const piece = (span) => {
    const onclick = () =>
      setSpans(
        name,
        spansOf(name).filter((other) => other !== span),
      );
    const remove = el(
      "button",
      { class: "quiet small", "aria-label": `Remove “${span.text}” from the ${name}`, onclick },
      "✕",
    );
    return el("div", { class: "piece" }, el("span", {}, span.text), remove);
  };
  const pieces = spansOf(name).map(piece);
  return el(
    "li",
    { class: `part tone-${index + 1}` },
    el(
      "div",
      {},
      el("span", { class: "badge" }, capitalised(name)),
      el("p", { class: "hint" }, PARTS[name]),
    ),
    el(
      "div",
      { class: "pieces" },
      pieces.length ? pieces : el("span", { class: "small muted" }, "None"),
    ),
    el(
      "button",
      {
        class: "mark small",
        disabled: !picked.span,
        onclick: () => mark(name),
      },
      "Mark",
      el("span", { class: "visually-hidden" }, ` as ${name}`),
      el("kbd", { class: "keys" }, String(index + 1)),
    ),
  );
}

/** The selection takes the place of any piece of this part that it touches. */
function mark(name) {
  const { span } = picked;
  const apart = spansOf(name).filter((other) => other.end <= span.start || span.end <= other.start);
  setSpans(
    name,
    [...apart, span].sort((a, b) => a.start - b.start),
  );
  announce(`Marked “${span.text}” as the ${name}.`);
}

function setSpans(name, spans) {
  picked.clear();
  byId("message").focus({ preventScroll: true });
  correct({ ...asked.parts, [name]: spans });
}

function correct(parts) {
  asked = { ...asked, parts };
  drawArgument();
  read();
}

function noDrafts() {
  const insist = () => {
    asked = { ...asked, insist: true };
    byId("advice").focus({ preventScroll: true });
    read();
  };
  return el(
    "div",
    { class: "card empty" },
    el("h3", {}, "No drafts"),
    el("p", {}, report.reason),
    report.advice === "no-hate-detected" &&
      !asked.insist &&
      el("button", { onclick: insist }, "Draft anyway"),
  );
}

byId("message").addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (NAMES[key - 1] && picked.span && !ctrlKey && !metaKey && !altKey) mark(NAMES[key - 1]);
});
for (const name of ["argumentative", ...TYPES]) {
  byId(name).addEventListener("change", ({ target }) =>
    correct({ ...asked.parts, [name]: target.checked ?? target.value }),
  );
}
byId("reset").addEventListener("click", () => {
  byId("message").focus({ preventScroll: true });
  correct({});
});
