// A query's rows as a table.

import { h, shortened, table } from "../dom.js";
import { href } from "../route.js";

const LONGEST_CELL = 400;

export function resultTable({ columns, rows, kinds }) {
  const described = columns.map((name) => ({
    name,
    numeric: rows.every((row) => row[name] === null || typeof row[name] === "number"),
  }));
  const cells = ([place, row]) => columns.map((name) => cell(row[name], kinds[place][name]));
  return table("Rows", described, [...rows.entries()], cells);
}

export function nameOf({ labels, properties }) {
  const { title, name, path, url, tag, text, href: address } = properties;
  return String([title, name, path, url, tag, text, address].find(Boolean) ?? labels.join(":"));
}

export function pageHref({ labels, properties: { site, path } }) {
  return labels.includes("Page") && site && path ? href("/page", { site, page: path }) : null;
}

function cell(value, kind) {
  if (value === null) return h("span.soft", "null");
  if (typeof value !== "object") {
    const text = String(value);
    return text.length > LONGEST_CELL ? folded(shortened(text, 80), () => text) : text;
  }
  const whole = () => h("pre", JSON.stringify(value, null, 2));
  if (kind === "node") {
    const open = pageHref(value) && h("a", { href: pageHref(value) }, "Open the page");
    return folded(`(:${value.labels.join(":")} ${shortened(nameOf(value), 60)})`, () => [
      whole(),
      open,
    ]);
  }
  if (kind === "path")
    return folded(shortened(value.nodes.map(nameOf).join(" – "), LONGEST_CELL), whole);
  if (kind === "relationship")
    return folded(`[:${[value.type, value.properties.type].join(" ").trim()}]`, whole);
  const json = JSON.stringify(value);
  return json.length > LONGEST_CELL ? folded(shortened(json, 80), whole) : h("code", json);
}

function folded(summary, content) {
  const body = h("div");
  const ontoggle = () => body.replaceChildren(...[content()].flat().filter(Boolean));
  return h("details.entity", { ontoggle }, h("summary", summary), body);
}
