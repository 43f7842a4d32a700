/** Keeps notes and dismissals on their words while the text changes. Offsets are UTF-16 units. */

const WORD = /[\p{L}\p{N}]/u;

/**
 * The one replacement that turns `before` into `after`. The caret, which stands at its end, tells
 * which of two like stretches was typed or deleted.
 */
export function changeBetween(before, after, caret = 0) {
  const shortest = Math.min(before.length, after.length);
  let tail = 0;
  const longestTail = Math.min(shortest, after.length - caret);
  while (tail < longestTail && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  let start = 0;
  while (start < shortest - tail && before[start] === after[start]) start += 1;
  while (tail < shortest - start && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return { start, end: before.length - tail, growth: after.length - before.length, after };
}

/** The span after the change, or null if the change reached its words or joined others to them. */
export function moved(span, change) {
  if (change.start < span.end && span.start < change.end) return null;
  const by = change.end <= span.start ? change.growth : 0;
  const [start, end] = [span.start + by, span.end + by];
  const joined = (edge) =>
    WORD.test(change.after[edge - 1] ?? "") && WORD.test(change.after[edge] ?? "");
  if (change.start === span.end && joined(end)) return null;
  if (change.end === span.start && joined(start)) return null;
  return { ...span, start, end };
}

/** Moves a note in place, and says whether its words are still there. */
export function moveNote(note, change) {
  const words = moved(note, change);
  if (!words) return false;
  const { start, end } = note.sentence;
  note.sentence = {
    ...note.sentence,
    start: change.end <= start ? start + change.growth : Math.min(start, change.start),
    end: change.start >= end ? end : Math.max(end, change.end) + change.growth,
  };
  note.edits = note.edits.map((edit) => edit && moved(edit, change));
  note.start = words.start;
  note.end = words.end;
  return true;
}

export function dismissalOf({ start, end, text, sentence, about }) {
  return {
    kind: about.kind,
    text,
    place: { start, end },
    sentence: sentence.text,
    at: start - sentence.start,
  };
}

/**
 * The notes that are dismissed, each with its dismissal. A dismissal follows its place. If its words
 * were cut, it waits for the same sentence to come back, by a paste or an undo.
 */
export function matchDismissals(notes, dismissals) {
  const matched = new Map();
  const placedFirst = [...dismissals].sort((a, b) => !a.place - !b.place);
  for (const dismissal of placedFirst) {
    const note = notes.find((one) => !matched.has(one) && isFor(dismissal, one));
    if (note) matched.set(note, Object.assign(dismissal, dismissalOf(note)));
  }
  return matched;
}

function isFor({ kind, text, place, sentence, at }, note) {
  if (kind !== note.about.kind || text !== note.text) return false;
  if (place) return place.start === note.start;
  return sentence === note.sentence.text && at === note.start - note.sentence.start;
}
