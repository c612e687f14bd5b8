// Building elements. Text is only ever set as text, since most of it comes from strangers' pages.

import { visit } from "./route.js";
import { command } from "./shell.js";

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text", "title", "marker"]);

/** `h("p.small", {title}, ...children)`. Keys that begin with `on` listen; with `--`, they style. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const dot = (colour) => h("span.dot", { "--colour": colour });
export const waiting = (text) => h("p.waiting", { role: "status" }, text);
export const notices = (texts) => texts.map((text) => h("p.notice", withCommands(text)));

/** Messages put a command between backticks. Other backticks may be Cypher's, and stay. */
export const withCommands = (text) =>
  text
    .split(/`(logosdb [^`]*)`/)
    .map((piece, index) => (index % 2 ? h("code", command(piece)) : piece));

export const section = (title, ...content) => h("section.stack", h("h3", title), content);

export function state(title, ...content) {
  const parts = content.map((part) => (typeof part === "string" ? h("p", part) : part));
  return h("div.state", h("h2", title), parts);
}

/** Failures mostly share their cause, so all are tried again together. */
export function retryAll() {
  for (const button of document.querySelectorAll("button.again"))
    button.dispatchEvent(new Event("retry"));
}

export function failure(error, retry) {
  const again = retry && h("button.again", { onclick: retryAll, onretry: retry }, "Try again");
  return h("p.notice.error", { role: "alert" }, withCommands(error.message), again);
}

/** Fills `element` with what `build` resolves to. Until then it waits; on failure it can retry. */
export function later(element, text, build, onShown = () => {}) {
  fill(element, waiting(text));
  build().then(
    (content) => fill(element, content).isConnected && onShown(),
    (error) => {
      if (error.name !== "AbortError")
        fill(
          element,
          failure(error, () => later(element, text, build, onShown)),
        );
    },
  );
  return element;
}

/** Puts the first of many items into `parent`, and returns the button that shows more. */
export function inPortions(parent, items, build, portion, name) {
  let shown = 0;
  const memory = name ? visit() : {}; // by its name, Back shows as many as were shown
  const more = h("button.more.small", { onclick: () => extend(portion * 5) });
  function extend(count) {
    parent.append(...items.slice(shown, shown + count).map(build));
    memory[name] = shown = Math.min(shown + count, items.length);
    more.hidden = shown === items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  }
  extend(Math.max(memory[name] ?? 0, portion));
  return more;
}

/** `columns` are `{name, numeric}`, and `cells(row)` gives the content of each. */
export function table(label, columns, rows, cells) {
  const kind = (index) => ({ class: columns[index].numeric && "number" });
  const body = h("tbody");
  const line = (row) =>
    h(
      "tr",
      cells(row).map((cell, index) => h("td", kind(index), cell)),
    );
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((column, index) => h("th", kind(index), column.name)),
    ),
  );
  return h(
    "div.scroll",
    { tabindex: 0, role: "region", "aria-label": label },
    h("table", head, body),
    inPortions(body, rows, line, 100, `rows of ${label}`),
  );
}

/** A button that saves what `fetchBlob` resolves to, and tells of a failure beside itself. */
export function downloadButton(label, fileName, fetchBlob) {
  let problem;
  const button = h("button", { onclick: download }, label);
  async function download() {
    problem?.remove();
    button.textContent = "Preparing…";
    try {
      const href = URL.createObjectURL(await fetchBlob());
      h("a", { href, download: fileName }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      button.parentElement?.after((problem = failure(error)));
    }
    button.textContent = label;
  }
  return button;
}

/** Buttons of which one is pressed. `choices` maps each value to its label. */
export const switcher = (label, choices, chosen, onChoice) =>
  h(
    "div.switcher",
    { role: "group", "aria-label": label },
    Object.entries(choices).map(([value, text]) =>
      h(
        "button",
        { "aria-pressed": String(value === chosen), onclick: () => onChoice(value) },
        text,
      ),
    ),
  );

/** `options` are `[value, label]`. */
export function chooser(label, options, chosen, onChoice) {
  const select = h(
    "select",
    { "aria-label": label, onchange: () => onChoice(select.value) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return select;
}
