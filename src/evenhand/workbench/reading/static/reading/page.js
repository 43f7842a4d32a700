/** What the four pages share: their notices, their requests, and what they keep in the browser. */

import { byId, el, fill, pageData } from "../js/dom.js";
import { post } from "../js/http.js";

const VERSION = 1;

export const ask = (route, body, options) => post(`/api/v1/pages/${route}`, body, options);

export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** Shows an error, with a way to try again if one is given. With no error it clears the last. */
export function showProblem(error, retry) {
  const again =
    retry && el("button", { class: "small", type: "button", onclick: retry }, "Try again");
  if (error && byId("problem").querySelector("span")?.textContent === error.message) return;
  fill(
    byId("problem"),
    error && el("div", { class: "row between" }, el("span", {}, error.message), again),
  );
}

export function showRemark(text = "") {
  byId("remark").textContent = text;
}

/**
 * Makes `run(work, retry)`, which resolves to what `work(signal)` gives, or to null if that fails
 * or a later run overtakes it. `onBusy` hears when waiting starts and ends.
 */
export function latestOnly(onBusy) {
  let controller = null;
  async function run(work, retry) {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    showProblem(null);
    onBusy(true);
    try {
      const answer = await work(signal);
      return signal.aborted ? null : answer;
    } catch (error) {
      if (signal.aborted) return null;
      showProblem(error, retry);
      byId("problem").scrollIntoView({ block: "nearest" });
      return null;
    } finally {
      if (!signal.aborted) onBusy(false);
    }
  }
  run.cancel = () => {
    controller?.abort();
    onBusy(false);
  };
  return run;
}

/** One value of this account's in "localStorage" or "sessionStorage", which may be full or off. */
export function kept(storage, name) {
  const key = `evenhand.${name}.${pageData("data").owner}`;
  return {
    key,
    read() {
      try {
        const value = JSON.parse(window[storage].getItem(key));
        return value?.version === VERSION ? value : null;
      } catch {
        return null;
      }
    },
    write(value) {
      try {
        window[storage].setItem(key, JSON.stringify({ ...value, version: VERSION }));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content]));
  el("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
