/** Adds questions to the settings form, and shows each only the fields that its kind has. */

import { byId } from "/static/js/dom.js";

const SCALE = ["low", "high", "low_label", "high_label"];
const list = byId("question-forms");

function showFields(form) {
  const field = (name) => form.querySelector(`[name$="-${name}"]`);
  const kind = field("kind").value;
  for (const name of SCALE) field(name).closest(".field").hidden = kind !== "rating";
  field("options").closest(".field").hidden = kind === "rating" || kind === "text";
}

list.querySelectorAll("fieldset").forEach(showFields);
list.addEventListener("change", ({ target }) => showFields(target.closest("fieldset")));

byId("add-question").addEventListener("click", () => {
  const total = byId("id_question-TOTAL_FORMS");
  list.insertAdjacentHTML("beforeend", byId("blank-question").innerHTML.replaceAll("__prefix__", total.value));
  total.value = Number(total.value) + 1;
  showFields(list.lastElementChild);
  list.lastElementChild.querySelector("input").focus();
});
