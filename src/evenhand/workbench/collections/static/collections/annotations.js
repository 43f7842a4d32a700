/** A document's annotations. A change shows only once the server has kept it. */

import { announce, byId } from "/static/js/dom.js";
import { post, request } from "/static/js/http.js";

export class Annotations {
  #queue = Promise.resolve();

  constructor({ url, saved, me, onChange }) {
    Object.assign(this, { url, saved, me, onChange });
  }

  /** All of one kind, or with `span` those that lie exactly there. */
  of(kind, span) {
    return this.saved.filter(
      (one) => one.kind === kind && (!span || (one.start === span.start && one.end === span.end)),
    );
  }

  mine(kind, span) {
    return this.of(kind, span).find((one) => one.author === this.me);
  }

  /** Resolves to whether it was saved. */
  add(kind, value, span) {
    return this.#change("Saved", async () => {
      const added = await post(this.url, { kind, value, start: span?.start, end: span?.end });
      this.saved = [...this.saved.filter((one) => one.number !== added.number), added];
    });
  }

  remove({ number }) {
    return this.#change("Removed", async () => {
      await request(`${this.url}/${number}`, { method: "DELETE" }).catch((error) => {
        // Another tab has removed it.
        if (error.status !== 404) throw error;
      });
      this.saved = this.saved.filter((one) => one.number !== number);
    });
  }

  /** Choosing the same verdict or leaning again withdraws it. */
  toggle(kind, value, span) {
    const mine = this.mine(kind, span);
    return mine?.value === value ? this.remove(mine) : this.add(kind, value, span);
  }

  /** One at a time, so that the last click is the one that stands. */
  #change(done, send) {
    this.#queue = this.#queue.then(async () => {
      try {
        await send();
      } catch (error) {
        byId("error").textContent = `Not saved. ${error.message}`;
        return false;
      }
      byId("error").textContent = "";
      this.onChange();
      announce(done);
      return true;
    });
    return this.#queue;
  }
}
