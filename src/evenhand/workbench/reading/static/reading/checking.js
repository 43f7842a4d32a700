/** Sends the draft to be checked: one request at a time, and again until the answer is current. */

import { Offsets } from "../js/offsets.js";
import { ask } from "./page.js";
import { changeBetween, moveNote } from "./tracking.js";

const RETRY = 5000;

/**
 * Returns a function to call after each change. `current()` gives the request's body, with the
 * caret in UTF-16 units. `onAnswer` gets notes that fit the text as it is now, not as it was sent.
 */
export function checker({ current, onAnswer, onError }) {
  let timer = null;
  let waiting = false;
  let changed = false;

  // No pause is needed: keys that are typed during one request all go into the next.
  function soon(delay = 0) {
    changed = true;
    clearTimeout(timer);
    timer = setTimeout(send, delay);
  }

  async function send() {
    const sent = current();
    if (waiting || !sent) return;
    const offsets = new Offsets(sent.text);
    let answer;
    waiting = true;
    changed = false;
    try {
      answer = await ask("draft", {
        ...sent,
        text: sent.text.toWellFormed(),
        caret: offsets.fromUtf16(sent.caret),
      });
    } catch (error) {
      onError(error);
      if (changed) soon();
      else if (error.status === 0 || error.status === 429) soon(RETRY);
      return;
    } finally {
      waiting = false;
    }
    const now = current();
    if (!now) return;
    let notes = answer.notes.map((note) => inUnits(note, offsets));
    if (now.text !== sent.text) {
      const change = changeBetween(sent.text, now.text, now.caret);
      notes = notes.filter((note) => moveNote(note, change));
    }
    const done = !changed && !answer.pending;
    onAnswer({ ...answer, notes, done });
    if (!done) send();
  }

  return () => soon();
}

function inUnits(note, offsets) {
  const convert = (span) => ({
    ...span,
    start: offsets.toUtf16(span.start),
    end: offsets.toUtf16(span.end),
  });
  return { ...convert(note), sentence: convert(note.sentence), edits: note.edits.map(convert) };
}
