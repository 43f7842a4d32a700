/** A text with its questions, answered by keyboard or mouse. One question is always the active one. */

import { fill } from "/static/js/dom.js";
import { selectable } from "/static/js/selecting.js";
import { drawSpans } from "/static/js/spans.js";
import { choiceControl, ratingControl, textControl } from "./controls.js";
import { spanControl } from "./marking.js";

const CONTROLS = {
  choice: choiceControl,
  choices: choiceControl,
  rating: ratingControl,
  text: textControl,
  spans: spanControl,
};

export const isTyping = ({ target }) => target.matches('textarea, input[type="number"]');

export class Sheet {
  #passage;
  #controls;
  #active;
  #onChange;
  #cited = [];
  #drawn = null;

  constructor({ questions, textElement, questionsElement, onChange }) {
    const marks = questions.some(({ kind }) => kind === "spans");
    const selection = marks ? selectable(textElement, { onChange: (span) => span && this.#toSpans() }) : null;
    this.#passage = { element: textElement, text: "", selection };
    this.#onChange = onChange;
    this.#controls = questions.map((question) => ({
      question,
      ...CONTROLS[question.kind](question, this.#passage, () => this.#changed()),
    }));
    for (const control of this.#controls) {
      control.node.classList.add("question");
      control.node.addEventListener("focusin", () => this.#activate(control));
    }
    textElement.addEventListener("focus", () => this.#toSpans());
    questionsElement.addEventListener("input", () => this.#changed());
    fill(questionsElement, this.#controls.map(({ node }) => node));
  }

  /** Those to the questions that are asked. */
  get answers() {
    const answers = {};
    for (const { question, read, node } of this.#controls) {
      if (!node.hidden && read() !== undefined) answers[question.name] = read();
    }
    return answers;
  }

  show(text, answers) {
    this.#passage.text = text;
    this.#passage.selection?.clear({ rewind: true });
    this.#cited = [];
    this.#drawn = null;
    for (const { question, write } of this.#controls) write(answers[question.name]);
    this.#update();
    this.#activate(this.#controls[0]);
    this.#controls[0].focus();
  }

  /** Underlines passages, each [start, end], that are not part of the answer. */
  cite(passages) {
    this.#cited = passages.map(([start, end]) => ({ start, end, tone: 8, dashed: true }));
    this.#update();
  }

  /** Goes to the first question that still needs an answer, and gives it. */
  missing() {
    const control = this.#asked().find(({ question, read }) => question.required && read() === undefined);
    if (control) this.#goTo(control);
    return control?.question;
  }

  /** Handles a key. Gives "save" for the one that asks to save, and otherwise whether it was used. */
  press(event) {
    if (event.key === "Enter") return this.#enter(event);
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return false;
    // By its place, since on some keyboards a digit takes Shift.
    const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    const outcome = this.#active.press(key);
    if (!outcome) return false;
    this.#changed();
    if (outcome === "answered") this.#forward();
    return true;
  }

  #enter(event) {
    if (event.ctrlKey || event.metaKey) return "save";
    if (event.shiftKey || event.isComposing || event.target.closest("button, a, summary")) return false;
    return this.#forward() || "save";
  }

  #forward() {
    const asked = this.#asked();
    const next = asked[asked.indexOf(this.#active) + 1];
    if (next) this.#goTo(next);
    return Boolean(next);
  }

  #goTo(control) {
    this.#activate(control);
    control.focus();
    control.node.scrollIntoView({ block: "nearest" });
  }

  #toSpans() {
    if (!this.#active?.drawn) this.#activate(this.#asked().find(({ drawn }) => drawn) ?? this.#active);
  }

  #activate(active) {
    this.#active = active;
    for (const control of this.#controls) control.node.classList.toggle("active", control === active);
  }

  #asked() {
    return this.#controls.filter(({ node }) => !node.hidden);
  }

  #changed() {
    this.#update();
    this.#onChange?.();
  }

  #update() {
    const given = new Map();
    for (const { question, read, node } of this.#controls) {
      node.hidden = Object.entries(question.only_if).some(([name, choice]) => given.get(name) !== choice);
      if (!node.hidden) given.set(question.name, read());
    }
    const spans = [...this.#asked().flatMap(({ drawn }) => drawn?.() ?? []), ...this.#cited];
    // Drawing again would drop what is selected.
    if (JSON.stringify(spans) === this.#drawn) return;
    this.#drawn = JSON.stringify(spans);
    drawSpans(this.#passage.element, this.#passage.text, spans);
  }
}
