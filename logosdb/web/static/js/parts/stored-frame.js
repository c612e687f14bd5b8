// A stored page in its sandbox. No script runs in there; ours reach in from outside.

import { counted, failure, h, waiting } from "../dom.js";
import { href } from "../route.js";

const MARK_COLOURS = ["#e69f00", "#3a9fdc", "#009e73", "#cc79a7", "#8a6fe0", "#d55e00"];
export const markColour = (index) => MARK_COLOURS[index % MARK_COLOURS.length];

const MARKS = `
stored-text { pointer-events: auto !important; user-select: text !important; }
[data-marked] { background: color-mix(in srgb, var(--mark) 16%, transparent) !important; border-radius: 2px; }
[data-marked="strong"] { background: color-mix(in srgb, var(--mark) 50%, transparent) !important; }
[data-label]::before { content: attr(data-label); margin-right: 5px; padding: 1px 6px; border-radius: 4px;
  background: color-mix(in srgb, var(--mark) 70%, black); color: #fff; font: 600 11px/1.4 system-ui, sans-serif;
  vertical-align: middle; white-space: nowrap; }
[data-pointed] { outline: 2px solid #3d3bb7 !important; outline-offset: 2px; border-radius: 2px; cursor: pointer; }
[data-sought] { outline: 3px solid #c9271d !important; outline-offset: 2px; background-color: #c9271d22 !important;
  opacity: 1 !important; min-width: 8px; min-height: 8px; }
[data-sought][data-pointed] { outline: 4px solid #c9271d !important; }
mark.logosdb { all: unset; background: #ffe066 !important; color: #000 !important; }
* { scroll-behavior: auto !important; }
`;

/**
 * Returns the `element` to show, its `frame`, `loaded`, which resolves to its document, and
 * `dropStyles()`. `query` is for the server, and `controls` stand above the frame.
 */
export function storedFrame(site, page, query, ...controls) {
  const src = href("/api/private/stored", { site, page: page.path, ...query });
  const frame = h("iframe", {
    sandbox: "allow-same-origin",
    title: `The stored page ${page.path}`,
    src,
  });
  const styles = h("input", { type: "checkbox", checked: true });
  const stylesLabel = h(
    "label.check.soft.small",
    { hidden: true, title: "Turn off to see what the page's styles hide" },
    styles,
    "Styles",
  );
  const lacking = h("span.soft.small.lacks", {
    title: "Its folder, archive or crawl does not have them",
  });
  const loading = waiting("");
  const problem = failure(new Error("The stored page did not load."), () => {
    problem.remove();
    frame.contentWindow.location.replace(src);
  });
  const loaded = new Promise((resolve) => {
    frame.addEventListener("load", () => {
      const stored = frame.contentDocument;
      frame.hidden = !stored?.querySelector("head > #logosdb");
      loading.remove();
      if (frame.hidden) return frame.before(problem);
      stored.head.append(h("style", MARKS));
      // They do nothing here, and would stand in the way of Tab.
      for (const control of stored.querySelectorAll("button, input, summary, [data-menu]"))
        control.tabIndex = -1;
      const absent = [...stored.images].filter((image) => image.src && !image.naturalWidth);
      for (const image of absent) image.removeAttribute("src");
      if (absent.length) lacking.textContent = `${counted(absent.length, "image")} not stored`;
      stylesLabel.hidden = query.text || !stored.querySelector("body style, [style], [hidden]");
      (styles.onchange = styleSwitch(stored, styles))();
      stored.addEventListener("keydown", passOn);
      for (const type of ["focus", "blur"]) {
        frame.contentWindow.addEventListener(type, () =>
          frame.classList.toggle("focused", type === "focus"),
        );
      }
      resolve(stored);
    });
  });
  const address = h("span.grow.clip.soft.small", { title: page.url }, page.url);
  return {
    element: h("div.stored", h("div.row", address, loading, lacking, stylesLabel, controls), frame),
    frame,
    loaded,
    dropStyles: () => styles.checked && styles.click(),
  };
}

export function mark(element, colour, label) {
  element.dataset.marked = "";
  element.style.setProperty("--mark", colour);
  if (label) element.dataset.label = label;
}

export function unmark(stored) {
  for (const element of stored.querySelectorAll("[data-marked]")) {
    delete element.dataset.marked;
    delete element.dataset.label;
  }
}

/** Moves the frame's content alone, and not the view around it. */
export function scrollTo(element, block) {
  const main = document.querySelector("main");
  const { scrollTop } = main;
  element.scrollIntoView({ block, inline: "nearest" });
  main.scrollTop = scrollTop;
  // A site's header may stay at the top, and cover it.
  const stored = element.ownerDocument;
  const { left, top } = element.getBoundingClientRect();
  for (let above = stored.elementFromPoint(left + 2, top + 2); above; above = above.parentElement) {
    const isPinned = /fixed|sticky/.test(stored.defaultView.getComputedStyle(above).position);
    if (isPinned && !above.contains(element))
      return stored.defaultView.scrollBy(0, top - above.getBoundingClientRect().bottom - 10);
  }
}

/** Not in a menu that is closed, or that waits beside the window. */
export function isShown(element) {
  const { right } = element.getBoundingClientRect();
  return element.checkVisibility({ visibilityProperty: true }) && right > 0;
}

export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= element.ownerDocument.defaultView.innerHeight;
}

export function keepInSight(element) {
  if (element && !isInView(element)) scrollTo(element, "center");
}

function hasRules(sheet) {
  try {
    return [...sheet.cssRules].some((rule) => !rule.href || hasRules(rule.styleSheet));
  } catch {
    return false; // an import that did not load
  }
}

/** Without its scripts, a page may hide for good what they would have shown. */
function styleSwitch(stored, checkbox) {
  const inline = [...stored.querySelectorAll("[style], [hidden]")].map((element) => ({
    element,
    style: element.style.cssText,
    hidden: element.hidden,
  }));
  const sheets = [...stored.querySelectorAll("body style")];
  const isStyled = sheets.some(({ sheet }) => hasRules(sheet));
  return () => {
    stored.documentElement.classList.toggle("unstyled", !(isStyled && checkbox.checked));
    for (const sheet of sheets) sheet.disabled = !checkbox.checked;
    for (const { element, style, hidden } of inline) {
      element.style.cssText = checkbox.checked ? style : "";
      element.hidden = checkbox.checked && hidden;
    }
  };
}

/** The keys that work everywhere do so while the frame has the focus, too. */
function passOn(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const copy = new KeyboardEvent("keydown", { key, ctrlKey, metaKey, altKey, cancelable: true });
  if (!dispatchEvent(copy)) event.preventDefault();
}
