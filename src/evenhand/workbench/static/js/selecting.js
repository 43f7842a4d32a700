/** Selects a span of a text by mouse, touch or keyboard. The element's textContent is the text. */

import { announce } from "./dom.js";
import { Offsets } from "./offsets.js";

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const CHARACTERS = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/**
 * What is selected inside `element`, as { start, end, text } in code points, or null. It is trimmed
 * of spaces and widened to whole words, or with `words: false` to whole characters.
 */
export function selectedSpan(element, { words = true } = {}) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(element)) return null;
  const range = selection.getRangeAt(0);
  const text = element.textContent;
  let start = unitsBefore(element, range.startContainer, range.startOffset);
  let end = unitsBefore(element, range.endContainer, range.endOffset);
  while (start < end && /\s/.test(text[start])) start += 1;
  while (start < end && /\s/.test(text[end - 1])) end -= 1;
  if (start === end) return null;

  const segments = (words ? WORDS : CHARACTERS).segment(text);
  const last = segments.containing(end - 1);
  start = segments.containing(start).index;
  end = last.index + last.segment.length;
  const offsets = new Offsets(text);
  return {
    start: offsets.fromUtf16(start),
    end: offsets.fromUtf16(end),
    text: text.slice(start, end),
  };
}

/**
 * Makes `element` a tab stop in which the arrow keys move by word and line, Shift extends, and
 * Escape clears. `onChange(span or null)` hears each selection, however made, and `onEnter(span)`
 * hears Enter. In what it returns, `span` outlives a press on a button elsewhere.
 */
export function selectable(element, { words = true, onChange, onEnter } = {}) {
  let anchor = null;
  let head = null;
  const state = {
    span: null,
    /** With `rewind`, the arrow keys start again at the first word, as for a new text. */
    clear({ rewind = false } = {}) {
      if (rewind) anchor = head = null;
      if (selectedSpan(element)) getSelection().removeAllRanges();
      report(null);
    },
    /** Calls `redraw`, which must leave the same text, and selects the same words again. */
    keepThrough(redraw) {
      const span = selectedSpan(element, { words });
      redraw();
      if (!span) return;
      const whole = {
        index: new Offsets(element.textContent).toUtf16(span.start),
        segment: span.text,
      };
      select(rangeOver(element, whole, whole));
    },
  };

  function report(span) {
    if (span?.start === state.span?.start && span?.end === state.span?.end) return;
    state.span = span;
    onChange?.(span);
  }

  function move(event) {
    const stops = [...WORDS.segment(element.textContent)].filter(({ segment }) => segment.trim());
    const next = stopAfter(event.key, head, stops, element);
    if (next === undefined || !stops.length) return;
    event.preventDefault();
    head = Math.max(0, Math.min(stops.length - 1, next));
    if (!event.shiftKey || anchor === null || anchor >= stops.length) anchor = head;
    select(rangeOver(element, stops[Math.min(anchor, head)], stops[Math.max(anchor, head)]));
    reveal(rangeOver(element, stops[head], stops[head]));
    report(selectedSpan(element, { words }));
    announce(state.span.text);
  }

  element.tabIndex = 0;
  // So that a screen reader hands over the arrow keys.
  element.setAttribute("role", "application");
  element.setAttribute("aria-roledescription", "selectable text");
  element.addEventListener("keydown", (event) => {
    if (event.target !== element || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") state.clear();
    else if (event.key === "Enter" && state.span && onEnter) {
      event.preventDefault();
      onEnter(state.span);
    } else move(event);
  });
  document.addEventListener("selectionchange", () => {
    const span = selectedSpan(element, { words });
    if (span || element.contains(getSelection().anchorNode)) report(span);
  });
  return state;
}

function stopAfter(key, head, stops, element) {
  if (key === "Home") return 0;
  if (key === "End") return stops.length - 1;
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
  if (!step) return undefined;
  if (head === null || head >= stops.length) return 0;
  if (key === "ArrowRight" || key === "ArrowLeft") return head + step;

  const boxOf = (index) => rangeOver(element, stops[index], stops[index]).getBoundingClientRect();
  const from = boxOf(head);
  let found = head;
  let line = null;
  for (let index = head + step; stops[index]; index += step) {
    const box = boxOf(index);
    if (Math.abs(box.top - from.top) < from.height / 2) continue;
    line ??= box.top;
    if (Math.abs(box.top - line) > from.height / 2) break;
    found = index;
    if (step > 0 ? box.right > from.left : box.left <= from.left) break;
  }
  return found;
}

function select(range) {
  getSelection().removeAllRanges();
  getSelection().addRange(range);
}

function reveal(range) {
  const { top, bottom } = range.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) scrollBy(0, top - innerHeight / 2);
}

function unitsBefore(element, node, offset) {
  const before = new Range();
  before.selectNodeContents(element);
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return before.toString().length;
}

function rangeOver(element, first, last) {
  const range = new Range();
  const end = last.index + last.segment.length;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let at = 0; at < end && walker.nextNode(); at += walker.currentNode.length) {
    const node = walker.currentNode;
    if (at <= first.index && first.index < at + node.length) range.setStart(node, first.index - at);
    if (end <= at + node.length) range.setEnd(node, end - at);
  }
  return range;
}
