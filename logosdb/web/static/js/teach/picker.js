// Picking a value on a stored page, with the pointer or with keys.

import { clamp } from "../dom.js";

const PICKABLE = "stored-text, img[data-src], a[data-frame]";
const tidy = (text) => text.replace(/\s+/g, " ").trim();

/** Calls `onPick(element, part)`, where `part` is the text that was dragged over, if any. */
export function listenForPicks(stored, onPick) {
  const pointAt = (element) => point(stored, element);
  const pickable = ({ target, clientX, clientY }) => {
    // Styles may lay something over a value, as a card does whose whole face is a link.
    const under = stored.elementsFromPoint(clientX, clientY).find((each) => each.matches(PICKABLE));
    const within = target.querySelectorAll(PICKABLE);
    return target.closest(PICKABLE) ?? under ?? (within.length === 1 ? within[0] : null);
  };
  stored.addEventListener("pointermove", (event) => stored.naming || pointAt(pickable(event)));
  stored.addEventListener("click", (event) => {
    event.preventDefault();
    const selection = stored.getSelection();
    const part = tidy(String(selection));
    const element = part ? aroundSelection(selection, part) : pickable(event);
    if (element) onPick(element, part);
  });
  stored.addEventListener("keydown", (event) => {
    // The browser's search leaves what it found selected.
    const selection = stored.getSelection();
    const found = String(selection) && selection.anchorNode.parentElement.closest(PICKABLE);
    const pointed = found || stored.querySelector("[data-pointed]");
    const step = {
      ArrowDown: 1,
      ArrowRight: 1,
      ArrowUp: -1,
      ArrowLeft: -1,
      PageDown: 20,
      PageUp: -20,
    }[event.key];
    if (event.key === "Enter" && pointed) onPick(pointed, "");
    else if (step && !event.altKey && !event.metaKey) {
      const all = [...stored.querySelectorAll(PICKABLE)].filter((element) =>
        element.checkVisibility(),
      );
      const from = all.findIndex((element) => pointed?.contains(element));
      const next = all[clamp(from + step, 0, all.length - 1)];
      selection.removeAllRanges();
      pointAt(next);
      next?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  });
}

function aroundSelection({ anchorNode }, part) {
  const bare = (text) => text.replace(/\s/g, "").toLowerCase();
  const first = (anchorNode.closest ? anchorNode : anchorNode.parentElement).closest("[data-node]");
  let element = first;
  while (element && !bare(element.textContent).includes(bare(part)))
    element = element.parentElement.closest("[data-node]");
  return element ?? first;
}

export function point(stored, element) {
  stored.querySelector("[data-pointed]")?.removeAttribute("data-pointed");
  element?.setAttribute("data-pointed", "");
}

/** What can be taken from an element, as `[name, value]`, the likeliest first. */
export function readings(element, part) {
  return [
    ["Selection", part],
    ["Text", textOf(element)],
    ["Image", element.dataset.src],
    ["Alt text", tidy(element.getAttribute("alt") ?? "")],
    ["Link", element.closest("[data-href]")?.dataset.href],
    ["Tooltip", tidy(element.closest("[title]")?.title ?? "")],
    ["Date", element.closest("[datetime]")?.getAttribute("datetime")],
  ].filter(([, value]) => value);
}

/** As the page has it, whatever its styles hide or put in capitals. */
function textOf(element) {
  const copy = element.cloneNode(true);
  for (const style of copy.querySelectorAll("style")) style.remove();
  for (const block of copy.querySelectorAll("br, p, div, li, td, th, dt, dd")) block.after(" ");
  return tidy(copy.textContent);
}

/** The nearest element around this one that has more text. */
export function wider(element) {
  const length = tidy(element.textContent).length;
  let around = element.parentElement?.closest("[data-node]");
  while (around && tidy(around.textContent).length === length)
    around = around.parentElement.closest("[data-node]");
  return around;
}

/** What `text` would be if it were cut as `whole` was to give `part`; or `text`, if it cannot be. */
export function cutAlike(text, whole, part) {
  const at = whole.indexOf(part);
  if (at < 0) return text;
  const before = whole.slice(0, at).match(/\S+\s*$/)?.[0] ?? "";
  const after = whole.slice(at + part.length).match(/^\s*\S+/)?.[0];
  const start = text.indexOf(before) + before.length;
  const end = after ? text.indexOf(after, start) : text.length;
  return (text.includes(before) && end > start && text.slice(start, end).trim()) || text;
}
