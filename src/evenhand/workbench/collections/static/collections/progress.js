/** While a job runs, fetches the page again and swaps in its `data-live` parts. */

import { announce, byId } from "/static/js/dom.js";

const INTERVAL_MS = 1500;

let pressing = false;
addEventListener("pointerdown", () => (pressing = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (pressing = false));

const isActive = () => Boolean(document.querySelector("[data-active]"));

function swap(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const opened = [...region.querySelectorAll("details[open]")].map((details) => details.id);
  const scrolled = region.querySelector("#table")?.scrollLeft;
  region.replaceWith(fresh);
  for (const id of opened) byId(id)?.setAttribute("open", "");
  if (scrolled) byId("table")?.scrollTo(scrolled, 0);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected || response.status === 404) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A link that is replaced between press and release is never clicked.
  if (pressing) return;
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh.isEqualNode(region)) swap(region, fresh);
  }
  if (!isActive()) announce("Checking has ended.");
}

while (isActive()) {
  await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  if (document.hidden) continue;
  try {
    await refresh();
    byId("unreachable").textContent = "";
  } catch {
    byId("unreachable").textContent = "Evenhand cannot be reached. Checking goes on when it is back.";
  }
}
