/** The Audit page: sends a table, and shows the report that the server draws. */

import { announce, byId } from "../js/dom.js";
import { onDrop } from "../js/dropping.js";
import { ask, download, latestOnly, showProblem, showRemark } from "./page.js";

const EXAMPLE = "simulated-ratings.csv";

const form = byId("table");
const report = byId("report");
// What the report on the page was made from, so that a download matches it.
let shown = null;

const run = latestOnly((busy) => {
  byId("waiting").hidden = !busy;
  byId("blank").hidden = busy;
  report.hidden = true;
});

/** An error that names a command's option names this page's field instead, if it has one. */
function inPageWords(message) {
  return message.replace(/--([a-z-]+)( [A-Z]+\b)?/g, (option, name) => {
    const field = form.elements[name.replaceAll("-", "_")];
    return field ? `“${field.labels[0].textContent}”` : `the command's ${option}`;
  });
}

async function send(entries, signal) {
  const body = new FormData();
  for (const [name, value] of entries) body.append(name, value);
  try {
    return (await ask("ratings", body, { signal })).content;
  } catch (error) {
    if (!signal?.aborted && error.message !== inPageWords(error.message)) {
      byId("options").open = true;
      error.message = inPageWords(error.message);
    }
    throw error;
  }
}

async function read() {
  const entries = [...new FormData(form)].filter(([, value]) => value !== "");
  const drawn = await run((signal) => send(entries, signal));
  if (drawn === null) return;
  shown = entries;
  report.innerHTML = drawn;
  for (const node of report.querySelectorAll("[data-advice]"))
    node.textContent = inPageWords(node.textContent);
  byId("blank").hidden = true;
  report.hidden = false;
  announce("The report is ready.");
  if (!form.contains(document.activeElement))
    report.querySelector("h2").focus({ preventScroll: true });
}

function choose(file) {
  const files = new DataTransfer();
  files.items.add(file);
  byId("file").files = files.files;
  showRemark();
  read();
}

async function withExample(use) {
  try {
    use((await ask("ratings/example")).content);
  } catch (error) {
    showProblem(error);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  read();
});
byId("file").addEventListener(
  "change",
  ({ target }) => target.files.length && choose(target.files[0]),
);
byId("level").addEventListener("change", () => byId("file").files.length && read());
onDrop(byId("main"), (files) => choose(files[0]));
byId("sample").addEventListener("click", () =>
  withExample((content) => download(EXAMPLE, content)),
);
byId("example").addEventListener("click", () =>
  withExample((content) => {
    form.reset();
    byId("level").value = "interval";
    choose(new File([content], EXAMPLE));
    showRemark(
      "These ratings are simulated. One annotator was made to favour a group, two to be careless.",
    );
  }),
);
report.addEventListener("click", async ({ target }) => {
  const format = target.dataset.download;
  if (!format) return;
  target.setAttribute("aria-busy", "true");
  try {
    download(`audit.${format}`, await send([...shown, ["download", format]]));
  } catch (error) {
    showProblem(error);
  } finally {
    target.removeAttribute("aria-busy");
  }
});
