// Marking in a stored page what a finding or a search is about, and stepping through it.

import { h, number } from "../dom.js";
import { isInView, scrollTo } from "./stored-frame.js";

const MOST_MARKS = 3000;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** Wraps each word that begins with one of `words`, and returns the marks. */
export function markWords(stored, words) {
  const pattern = (word) => {
    const plain = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    if (UNSPACED.test(word)) return plain;
    return `(?<![\\p{L}\\p{N}])${plain}${word.length > 3 ? "\\p{L}*" : "(?!\\p{L})"}`;
  };
  const any = new RegExp(`(${words.map(pattern).join("|")})`, "iu");
  const marks = [];
  for (const text of stored.querySelectorAll("stored-text")) {
    const pieces = text.textContent.split(any);
    if (pieces.length === 1 || marks.length > MOST_MARKS) continue;
    text.replaceChildren(...pieces.map((it, index) => (index % 2 ? h("mark.logosdb", it) : it)));
    marks.push(...text.children);
  }
  return marks;
}

/** A bar that tells what is marked. `start` is the place of the mark that comes first. */
export function spotlightBar(label, marks, start, ifNone, onClose) {
  let at = start;
  const count = h("span.soft", marks.length ? "" : ifNone);
  function point(place) {
    marks[at]?.removeAttribute("data-pointed");
    at = (place + marks.length) % marks.length;
    marks[at].dataset.pointed = "";
    count.textContent = `${number(at + 1)} of ${number(marks.length)}`;
  }
  function next() {
    // The reader may have scrolled away from it.
    if (isInView(marks[at])) point(at + 1);
    scrollTo(marks[at], "center");
  }
  if (marks.length) point(start);
  return h(
    "p.notice.row.spotlight",
    { role: "status" },
    h("span.grow.clip", { title: label }, label),
    count,
    marks.length > 0 && h("button.small", { onclick: next }, marks.length > 1 ? "Next" : "Show"),
    h("button.quiet", { "aria-label": "Remove the marks", onclick: onClose }, "×"),
  );
}
