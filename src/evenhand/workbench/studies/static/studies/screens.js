/** Draws what the server sent to the labelling page, around the sheet. */

import { announce, byId, el, fill } from "/static/js/dom.js";
import { wordsOf } from "./marking.js";

export function showOnly(part) {
  for (const id of ["warning", "work", "done"]) byId(id).hidden = id !== part;
}

export function showProgress({ done, total }) {
  byId("count").textContent = `${done.toLocaleString("en")} done, of up to ${total.toLocaleString("en")}`;
  Object.assign(byId("progress"), { max: total, value: done });
}

export function showEnd(screen) {
  showOnly("done");
  const begun = screen.latest > 0;
  byId("done-heading").textContent = begun ? "That was the last item for you" : "No items are free just now";
  byId("done-text").textContent = begun
    ? "Your answers are saved. Thank you."
    : "Others have taken them all. Some may come free, so look again later.";
  byId("back-from-end").hidden = !screen.can_go_back;
  if (byId("finish")) byId("finish").hidden = !begun;
  byId("done-heading").focus();
}

export function showItem(screen, sheet, answers) {
  showOnly("work");
  const past = screen.skipped ? " · you skipped it" : screen.revision ? " · saved before" : "";
  byId("position").textContent = `Item ${screen.position.toLocaleString("en")}${past}`;
  byId("back").disabled = !screen.can_go_back;
  fill(byId("facts"), screen.facts.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
  byId("suggestion").hidden = !screen.suggestion;
  byId("suggested").textContent = screen.suggestion ? `A model suggests: ${summary(screen)}` : "";
  showDescriptors(screen.descriptors ?? [], sheet);
  sheet.show(screen.text, answers);
  scrollTo(0, 0);
  announce(`Item ${screen.position}. ${screen.text.slice(0, 600)}`);
}

function summary({ suggestion, text }) {
  const inWords = (one) => (one.pieces ? `${one.label} “${wordsOf(one, text)}”` : one);
  const words = Object.values(suggestion).flat().map(inWords).join(" · ");
  return words.length > 160 ? `${[...words].slice(0, 160).join("")}…` : words;
}

function showDescriptors(descriptors, sheet) {
  const buttons = descriptors.map(({ text, category, spans }) =>
    el(
      "button",
      { type: "button", class: "descriptor", "aria-pressed": "false", onclick: (event) => cite(event, spans) },
      el("span", { class: "eyebrow" }, category),
      el("br"),
      text,
    ),
  );

  function cite({ currentTarget }, spans) {
    const pressed = currentTarget.ariaPressed !== "true";
    for (const button of buttons) button.ariaPressed = String(pressed && button === currentTarget);
    sheet.cite(pressed ? spans : []);
    byId("text").querySelector(".dashed")?.scrollIntoView({ block: "nearest" });
  }

  byId("descriptors").hidden = !buttons.length;
  const hint = el("p", { class: "hint" }, "A model's observations. Choose one to see its passages.");
  fill(byId("descriptors"), el("h2", {}, "Descriptors"), hint, buttons);
}
