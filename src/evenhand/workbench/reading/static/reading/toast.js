/** Says what was just done, and offers to undo it until something else is done. */

import { announce, byId } from "../js/dom.js";

const SHOWN_FOR = 20_000;

const toast = byId("toast");
const [words, button] = toast.children;
let timer = null;

export function showToast(message, undo) {
  words.textContent = message;
  button.onclick = () => {
    hideToast();
    byId("draft").focus({ preventScroll: true });
    undo();
    announce("Undone.");
  };
  toast.hidden = false;
  announce(message);
  clearTimeout(timer);
  timer = setTimeout(() => toast.matches(":hover, :focus-within") || hideToast(), SHOWN_FOR);
}

export function hideToast() {
  toast.hidden = true;
}
