/** Keeps the set-up page's job up to date, and reloads the page when the job ends. */

import { byId } from "/static/js/dom.js";

const PAUSE = 1500;

async function look() {
  const html = await fetch(location.href).then((answer) => answer.text(), () => null);
  if (html === null) return setTimeout(look, PAUSE);
  const job = new DOMParser().parseFromString(html, "text/html").getElementById("job");
  if (!job?.hasAttribute("data-active")) return location.reload();
  byId("job").querySelector(".loading").textContent = job.querySelector(".loading").textContent;
  setTimeout(look, PAUSE);
}

if (byId("job").hasAttribute("data-active")) setTimeout(look, PAUSE);
