/** Draws the notes' highlights on a copy of the draft. A line is redrawn only if it changed. */

import { el } from "../js/dom.js";

export const classOf = ({ about }) => `${about.kind}${about.quoted ? " quoted" : ""}`;

/** A stereotype is in its whole sentence, and loaded wording in its words. */
export const extentOf = (note) => (note.about.kind === "stereotype" ? note.sentence : note);

const looks = new WeakMap();

export function drawHighlights(element, text, notes, open) {
  const marks = notes
    .map((note) => ({ ...extentOf(note), style: classOf(note) + (note === open ? " open" : "") }))
    .sort((a, b) => b.end - b.start - (a.end - a.start));
  let at = 0;
  const lines = text.split("\n").map((line) => {
    const own = marks
      .filter((mark) => mark.start < at + line.length && at < mark.end)
      .map(({ start, end, style }) => [
        Math.max(0, start - at),
        Math.min(line.length, end - at),
        style,
      ]);
    at += line.length + 1;
    return { line, own, look: `${own.join()}\n${line}` };
  });

  const old = [...element.children];
  const shortest = Math.min(old.length, lines.length);
  let head = 0;
  while (head < shortest && looks.get(old[head]) === lines[head].look) head += 1;
  let tail = 0;
  while (tail < shortest - head && looks.get(old.at(-1 - tail)) === lines.at(-1 - tail).look)
    tail += 1;
  for (const node of old.slice(head, old.length - tail)) node.remove();
  for (const line of lines.slice(head, lines.length - tail)) {
    element.insertBefore(drawLine(line), old[old.length - tail] ?? null);
  }
}

function drawLine({ line, own, look }) {
  const node = el("div");
  const edges = own.flatMap(([start, end]) => [start, end]);
  const cuts = [...new Set([0, line.length, ...edges])].sort((a, b) => a - b);
  for (const [index, to] of cuts.slice(1).entries()) {
    let parent = node;
    for (const [start, end, style] of own) {
      if (start <= cuts[index] && to <= end)
        parent = parent.appendChild(el("mark", { class: style }));
    }
    parent.append(line.slice(cuts[index], to));
  }
  looks.set(node, look);
  return node;
}
