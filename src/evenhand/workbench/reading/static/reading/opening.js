/** Opens a chosen or dropped file of any format that the server reads, and picks one document. */

import { byId, counted, el } from "../js/dom.js";
import { onDrop } from "../js/dropping.js";
import { ask, showProblem, showRemark } from "./page.js";

const PREVIEW = 110;
const MOST_NOTES = 3;

/** `receive({ text, markdown, name })` gets the document. */
export function openFiles(receive) {
  const input = byId("file");
  let latest = null;

  async function open([file, ...others], column = "") {
    const body = (latest = new FormData());
    body.append("file", file);
    body.append("text_column", column);
    showProblem(null);
    showRemark();
    byId("open").setAttribute("aria-busy", "true");
    try {
      const { documents, more, markdown, notes } = await ask("file", body);
      if (body !== latest) return;
      const rest = others.length
        ? ["Only the first file was opened. A collection takes many."]
        : [];
      showRemark([...rest, ...notes.slice(0, MOST_NOTES)].join(" "));
      const choose = ({ text }) => receive({ text, markdown, name: file.name });
      if (documents.length === 1) choose(documents[0]);
      else offer(documents, more, choose);
    } catch (error) {
      if (body !== latest) return;
      if (error.message.includes("--text-column"))
        askForColumn(error, (name) => open([file], name));
      else showProblem(error);
    } finally {
      if (body === latest) byId("open").removeAttribute("aria-busy");
    }
  }

  byId("open").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) open(input.files);
    input.value = "";
  });
  onDrop(byId("main"), open);
}

function offer(documents, more, choose) {
  const count = `${more ? "more than " : ""}${counted(documents.length, "document")}`;
  const preview = (text) =>
    text.length > PREVIEW ? `${[...text].slice(0, PREVIEW).join("")}…` : text;
  function pick(document) {
    dialog.close();
    choose(document);
  }
  const dialog = showDialog(
    "Choose a document",
    el(
      "p",
      { class: "muted" },
      `The file holds ${count}. To check all, use `,
      el("a", { href: "/collections/" }, "a collection"),
      ".",
    ),
    el(
      "ul",
      { class: "plain offers" },
      documents.map((one) =>
        el("li", {}, el("button", { onclick: () => pick(one) }, preview(one.text))),
      ),
    ),
  );
}

function askForColumn(error, choose) {
  const field = el("input", { id: "text-column", required: true });
  showDialog(
    "Which column holds the text?",
    el("p", { class: "muted" }, error.message.replaceAll("--text-column", "the field below")),
    el(
      "form",
      { class: "row bottom", method: "dialog", onsubmit: () => choose(field.value) },
      el("div", { class: "field grow" }, el("label", { for: field.id }, "Column"), field),
      el("button", { class: "primary" }, "Open"),
    ),
  );
}

function showDialog(title, ...content) {
  const dialog = el(
    "dialog",
    { class: "stack", "aria-label": title, onclose: () => dialog.remove() },
    el("h2", {}, title),
    content,
    el("button", { onclick: () => dialog.close() }, "Cancel"),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
