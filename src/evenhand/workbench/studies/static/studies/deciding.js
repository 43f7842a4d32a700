/** A reviewer's decision on one item. */

import { byId, pageData } from "/static/js/dom.js";
import { post } from "/static/js/http.js";
import { Sheet } from "./sheet.js";

const setup = pageData("setup");
const sheet = new Sheet({ questions: setup.questions, textElement: byId("text"), questionsElement: byId("questions") });
sheet.show(setup.text, setup.answers);

async function decide(answers) {
  try {
    await post(setup.decide, { answers });
    location.assign(setup.back);
  } catch (error) {
    byId("problem").textContent = error.message;
  }
}

for (const button of document.querySelectorAll("[data-take]")) {
  button.addEventListener("click", () => sheet.show(setup.text, setup.given[button.dataset.take]));
  // Until now a click would have been lost.
  button.disabled = false;
}
byId("withdraw")?.addEventListener("click", () => decide(null));
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  decide(sheet.answers);
});
document.addEventListener("keydown", (event) => {
  const outcome = !event.repeat && !event.defaultPrevented && sheet.press(event);
  if (outcome) event.preventDefault();
  if (outcome === "save") decide(sheet.answers);
});
