/** The Slant page: links an article's sentences to its descriptors, both ways. */

import { announce, byId, counted, el, fill } from "../js/dom.js";
import { Offsets } from "../js/offsets.js";
import { textForm } from "./asking.js";
import { descriptorCard, verdict } from "./leanings.js";
import { ask, kept, latestOnly, showRemark } from "./page.js";

const HINT =
  "Choose a descriptor to light up its sentences, or an underlined sentence to light up its descriptors.";

let article = null;
let slant = null;
// The reader's own descriptors.
let own = [];
// The element of each sentence by its start, and of each descriptor.
const sentences = new Map();
const cards = new Map();
let chosen = null;

const run = latestOnly((busy) => {
  for (const id of ["submit", "look"]) byId(id).setAttribute("aria-busy", busy);
  if (busy) announce("Reading the article");
});

const form = textForm("slant", {
  async onText(document) {
    article = document;
    if (await read([])) byId("verdict").querySelector("h2").focus({ preventScroll: true });
  },
  onEdit() {
    run.cancel();
    byId("verdict").hidden = true;
  },
});

async function read(descriptors) {
  const answer = await run(
    (signal) => ask("slant", { ...article, descriptors }, { signal }),
    () => read(descriptors),
  );
  if (!answer) return false;
  slant = answer;
  own = slant.descriptors.filter(({ source }) => source === "reader").map(({ text }) => text);
  if (slant.warnings.length) showRemark(slant.warnings.join(" "));
  fill(byId("verdict"), verdict(slant, chooseEvidence)).hidden = false;
  drawArticle();
  drawDescriptors();
  light(null);
  form.showResult();
  return true;
}

function drawArticle() {
  const offsets = new Offsets(article.text);
  const spans = [...slant.evidence, ...slant.descriptors.flatMap(({ spans }) => spans)];
  const pieces = [];
  let at = 0;
  sentences.clear();
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start < at) continue;
    const onclick = () => getSelection().isCollapsed && chooseSentence(start);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      chooseSentence(start);
    };
    // A real button cannot wrap with the lines around it.
    const node = el(
      "span",
      { class: "sentence", role: "button", tabindex: 0, onclick, onkeydown },
      offsets.slice(start, end),
    );
    sentences.set(start, node);
    pieces.push(offsets.slice(at, start), node);
    at = end;
  }
  fill(byId("article"), pieces, offsets.slice(at, Infinity));
}

function drawDescriptors() {
  const isOwn = ({ source }) => source === "reader";
  cards.clear();
  for (const descriptor of [
    ...slant.descriptors.filter(isOwn).reverse(),
    ...slant.descriptors.filter((one) => !isOwn(one)),
  ]) {
    const onRemove = () => {
      byId("descriptor").focus();
      read(own.filter((text) => text !== descriptor.text));
    };
    cards.set(
      descriptor,
      descriptorCard(descriptor, { onChoose: () => chooseDescriptor(descriptor), onRemove }),
    );
  }
  const none = el(
    "li",
    { class: "card compact muted" },
    "Evenhand has no descriptors for this text. You can still add your own.",
  );
  fill(byId("descriptors"), cards.size ? [...cards.values()] : none);
}

/** Lights up sentences and descriptors. Choosing the same thing again puts them out. */
function light(choice, { starts = [], descriptors = [], caption = "" } = {}) {
  chosen = choice === chosen ? null : choice;
  const on = chosen !== null;
  for (const [start, node] of sentences) {
    node.classList.toggle("lit", on && starts.includes(start));
    node.setAttribute("aria-pressed", start === chosen);
  }
  for (const [descriptor, node] of cards) {
    node.classList.toggle("lit", on && descriptors.includes(descriptor));
    node.firstChild.setAttribute("aria-pressed", descriptor === chosen);
  }
  fill(
    byId("linked"),
    on ? el("span", { class: "chosen" }, caption) : sentences.size > 0 && HINT,
  ).hidden = !on && !sentences.size;
  if (on) announce(caption);
  return on;
}

function chooseDescriptor(descriptor) {
  const { spans } = descriptor;
  const caption = spans.length
    ? `The chosen descriptor rests on ${counted(spans.length, "sentence")}.`
    : "No sentence bears this out.";
  if (
    !light(descriptor, {
      starts: spans.map(({ start }) => start),
      descriptors: [descriptor],
      caption,
    })
  )
    return;
  announce([caption, ...spans.map((span) => span.text)].join(" "));
  revealSentence();
}

function chooseSentence(start) {
  const descriptors = [...cards.keys()].filter(({ spans }) =>
    spans.some((span) => span.start === start),
  );
  const named = descriptors.map(({ text }) => text).join(" · ");
  const caption = named
    ? `${counted(descriptors.length, "descriptor")}: ${named}`
    : "This sentence moved the verdict, but has no descriptor.";
  if (!light(start, { starts: [start], descriptors, caption }) || !descriptors.length) return;
  // Only the column scrolls, so that the sentence stays where it was chosen.
  const card = cards.get(descriptors[0]);
  const column = card.closest(".sticky");
  column.scrollBy({
    top: card.getBoundingClientRect().top - column.getBoundingClientRect().top - 8,
    behavior: "smooth",
  });
}

function chooseEvidence() {
  if (
    light("evidence", {
      starts: slant.evidence.map(({ start }) => start),
      caption: slant.deletion_check,
    })
  )
    revealSentence();
}

function revealSentence() {
  const node = byId("article").querySelector(".lit");
  const box = node?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight - byId("linked").offsetHeight))
    node.scrollIntoView({ block: "center" });
}

byId("own").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = byId("descriptor").value.trim().replace(/\s+/g, " ").toWellFormed();
  if (!(await read([...own.filter((other) => other !== text), text]))) return;
  byId("descriptor").value = "";
  chooseDescriptor(slant.descriptors.at(-1));
});

const draft = kept("localStorage", "draft");
byId("from-draft").hidden = !draft.read()?.text.trim();
byId("from-draft").addEventListener("click", () => form.use(draft.read()));
