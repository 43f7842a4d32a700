/** What any page gets from its markup alone: drop zones, busy forms, confirmations, copying, tabs. */

import { announce, byId, copyText, el } from "./dom.js";
import { onDrop } from "./dropping.js";

for (const input of document.querySelectorAll('.dropzone input[type="file"]')) {
  onDrop(input.closest(".dropzone"), (files) => {
    input.files = files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// A file that misses its target would replace the page.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

const confirmed = new WeakSet();

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  if (form.dataset.confirm && !confirmed.delete(form)) {
    event.preventDefault();
    askFirst(form, submitter);
  } else if (form.dataset.busy) {
    if (form.querySelector('[aria-busy="true"]')) event.preventDefault();
    submitter?.setAttribute("aria-busy", "true");
    announce(form.dataset.busy);
  }
});

// The back button brings a page back as it was left.
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("form[data-busy] [aria-busy]"))
    button.removeAttribute("aria-busy");
});

function askFirst(form, submitter) {
  function agree() {
    dialog.close();
    confirmed.add(form);
    form.requestSubmit(submitter);
  }
  const dialog = el(
    "dialog",
    { class: "stack", "aria-label": "Confirm", onclose: () => dialog.remove() },
    el("p", {}, form.dataset.confirm),
    el(
      "div",
      { class: "row" },
      el("button", { class: "primary", onclick: agree }, submitter?.textContent.trim() || "Go on"),
      el("button", { autofocus: true, onclick: () => dialog.close() }, "Go back"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("click", async ({ target }) => {
  const tab = target.closest('[role="tab"]');
  if (tab) showTab(tab);
  const button = target.closest("button[data-copy]");
  if (!button) return;
  const source = byId(button.dataset.copy);
  await copyText(source.value ?? source.textContent);
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  announce("Copied");
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

document.addEventListener("keydown", ({ target, key }) => {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!step || !target.matches('[role="tab"]')) return;
  const tabs = tabsBeside(target);
  const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
  next.focus();
  next.click();
});

const tabsBeside = (tab) => [...tab.parentElement.querySelectorAll('[role="tab"]')];

function showTab(chosen) {
  for (const tab of tabsBeside(chosen)) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}
