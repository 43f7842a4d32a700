/** The form in which the Slant and Reply pages take their text, which a reload does not lose. */

import { byId, pageData } from "../js/dom.js";
import { openFiles } from "./opening.js";
import { kept, showProblem, showRemark } from "./page.js";

/**
 * `onText({ text, markdown })` hears each text that is handed in, and `onEdit` a return to the form.
 * Returns `use(document)`, which hands one in, and `showResult()`.
 */
export function textForm(name, { onText, onEdit }) {
  const field = byId("text");
  const store = kept("sessionStorage", name);
  let markdown = store.read()?.markdown ?? false;
  field.value = store.read()?.text ?? "";

  function show(result) {
    byId("asking").hidden = result;
    byId("result").hidden = byId("edit").hidden = !result;
  }

  function use(document) {
    field.value = document.text;
    markdown = document.markdown ?? false;
    store.write({ text: field.value, markdown });
    show(false);
    onEdit();
    if (field.value.trim()) onText({ text: field.value.toWellFormed(), markdown });
    else showProblem(new Error("There are no words to read. Type or paste some."));
  }

  function useAnew(document) {
    showRemark();
    use(document);
  }

  field.addEventListener("input", () => {
    markdown &&= Boolean(field.value);
    store.write({ text: field.value, markdown });
  });
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) byId("form").requestSubmit();
  });
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    useAnew({ text: field.value, markdown });
  });
  byId("edit").addEventListener("click", () => {
    show(false);
    showProblem(null);
    showRemark();
    onEdit();
    field.focus();
    field.select();
  });
  for (const button of document.querySelectorAll("[data-example]")) {
    button.addEventListener("click", () =>
      useAnew({ text: pageData("data").examples[button.dataset.example] }),
    );
  }
  openFiles(use);
  return { use: useAnew, showResult: () => show(true) };
}
