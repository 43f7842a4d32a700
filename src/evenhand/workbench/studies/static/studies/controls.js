/**
 * The controls for choices, ratings and free text. Each is { node, read(), write(value), focus(),
 * press(key) }. `read` gives undefined for no answer. `press` gives "answered" if the question is
 * thereby done, "used" if the key meant something, and otherwise nothing.
 */

import { el } from "/static/js/dom.js";

const DIGITS = [..."1234567890"];
const MOST_BUTTONS = 11;

export const keyAt = (index) => DIGITS[index];
export const keyCap = (key) => key && el("kbd", { "aria-hidden": "true" }, key);

function prompt(question) {
  return [question.prompt || question.name, !question.required && el("span", { class: "hint" }, " (optional)")];
}

export function group(question, ...children) {
  return el("fieldset", { tabindex: "-1" }, el("legend", { class: "prompt" }, prompt(question)), children);
}

export function choiceControl(question) {
  const several = question.kind === "choices";
  const inputs = question.options.map((value) =>
    el("input", { type: several ? "checkbox" : "radio", name: `answer-${question.name}`, value }),
  );
  const labels = inputs.map((input, index) => el("label", {}, input, input.value, keyCap(keyAt(index))));
  const node = group(question, el("div", { class: "choices" }, labels));
  return {
    node,
    read() {
      const picked = inputs.filter((input) => input.checked).map((input) => input.value);
      return several && (picked.length || question.required) ? picked : picked[0];
    },
    write(value) {
      for (const input of inputs) input.checked = [value].flat().includes(input.value);
    },
    focus: () => node.focus({ preventScroll: true }),
    press: (key) => pick(inputs[DIGITS.indexOf(key)], question, several),
  };
}

/** The key of an optional answer that is already given takes it back. */
function pick(input, question, several = false) {
  if (!input) return undefined;
  input.checked = several || !question.required ? !input.checked : true;
  return several || !input.checked ? "used" : "answered";
}

export function ratingControl(question) {
  const { low, high } = question;
  const ends = el(
    "div",
    { class: "row between hint" },
    el("span", {}, question.low_label && `${low}: ${question.low_label}`),
    el("span", {}, question.high_label && `${high}: ${question.high_label}`),
  );
  if (high - low >= MOST_BUTTONS) {
    const input = el("input", { type: "number", min: low, max: high, placeholder: `${low} to ${high}` });
    return fieldControl(question, input, () => (input.value ? Number(input.value) : undefined), ends);
  }
  const points = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  // A point's key is its own digit where that can be, with 0 for 10.
  const ownDigits = low >= 0 && high <= 10;
  const keys = points.map((point, index) => (ownDigits ? String(point % 10) : keyAt(index)));
  const inputs = points.map((value) => el("input", { type: "radio", name: `answer-${question.name}`, value }));
  const labels = inputs.map((input, index) =>
    el("label", {}, input, input.value, !ownDigits && keyCap(keys[index])),
  );
  const forTen = high === 10 && low > 0 && el("p", { class: "hint keys" }, keyCap("0"), " gives 10.");
  const node = group(question, el("div", { class: "choices scale" }, labels), ends, forTen);
  return {
    node,
    read: () => points[inputs.findIndex((input) => input.checked)],
    write(value) {
      for (const [index, input] of inputs.entries()) input.checked = points[index] === value;
    },
    focus: () => node.focus({ preventScroll: true }),
    press: (key) => pick(inputs[keys.indexOf(key)], question),
  };
}

export function textControl(question) {
  const area = el("textarea", { rows: 2, maxlength: 20000, dir: "auto" });
  return fieldControl(question, area, () => area.value.trim() || undefined);
}

function fieldControl(question, field, read, hint) {
  field.id = `answer-${question.name}`;
  return {
    node: el("div", {}, el("label", { class: "prompt", for: field.id }, prompt(question)), field, hint),
    read,
    write(value) {
      field.value = value ?? "";
    },
    focus: () => field.focus({ preventScroll: true }),
    press() {},
  };
}
