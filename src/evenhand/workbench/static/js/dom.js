/** Builds elements and speaks to screen readers. A string always becomes text, never markup. */

/**
 * el("button", { class: "primary", onclick: save }, "Save"). An attribute or a child that is null,
 * undefined or false is left out, and arrays of children are flattened.
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children, by the rules of el(). */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false),
  );
  return element;
}

export const byId = (id) => document.getElementById(id);

/** What the template's json_script filter wrote. */
export const pageData = (id) => JSON.parse(byId(id).textContent);

export function announce(message) {
  // A new node each time, so that the same words are spoken again.
  fill(byId("announcer"), el("p", {}, message));
}

export const percent = (share) => `${Math.round(share * 100)}%`;

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Copies text, also on a page served without HTTPS, where there is no clipboard API. */
export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement;
  const field = el("textarea", { class: "visually-hidden" }, text);
  focused.after(field);
  field.select();
  document.execCommand("copy");
  field.remove();
  focused.focus();
}
