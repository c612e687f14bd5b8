// What changed from one version of a site to another.

import { getBlob } from "../api.js";
import { once, siteNamed, sites, withinSite } from "../catalog.js";
import { chooser, downloadButton, h, later, notices, number, state, table } from "../dom.js";
import { go, href, keepScroll, parameters } from "../route.js";

const KINDS = {
  added: "Only in the new version",
  removed: "Only in the old version",
  renamed: "The same page, at another address",
  unsure: "Added, but perhaps a removed page",
  changed: "Its own content changed",
  template: "The template's links changed",
  moved: "It has another parent",
  broken: "A link's target is newly missing",
};
const REDIRECT_FILES = {
  netlify: "_redirects",
  nginx: "redirects.conf",
  apache: "redirects.htaccess",
  csv: "redirects.csv",
};

const change = (changes) => go(href("/compare", { ...parameters(), ...changes }));

export function changesPart(main, signal) {
  const { old = "", new: fresh = "" } = parameters();
  const names = [["", "Choose a site"], ...sites.map(({ site }) => [site, site])];
  const controls = h(
    "div.row.filters",
    chooser("Old version", names, old, (name) => change({ old: name, kind: null })),
    h(
      "button.quiet",
      { title: "Swap", "aria-label": "Swap", onclick: () => change({ old: fresh, new: old }) },
      "→",
    ),
    chooser("New version", names, fresh, (name) => change({ new: name, kind: null })),
  );
  if (!siteNamed(old) || !siteNamed(fresh)) {
    const how = "Refresh a site and keep its present version, or add the other under its own name.";
    return [controls, state("Choose the old version and the new one", how)];
  }
  const build = async () =>
    changesOf(old, fresh, await once("private/changes", { old, new: fresh }, signal));
  return [controls, later(h("div.stack"), "Comparing every page…", build, () => keepScroll(main))];
}

function changesOf(old, fresh, { changes, redirects, warnings }) {
  if (!changes.length) return [notices(warnings), state("Nothing changed")];
  const { kind } = parameters();
  const chip = (name, count, title) =>
    h(
      "a.chip",
      {
        href: href("/compare", { old, new: fresh, kind: name }),
        title,
        "aria-current": name === kind && "true",
      },
      `${number(count)} ${name ?? "in all"}`,
    );
  const chips = Object.entries(KINDS).map(([name, meaning]) => {
    const { length } = changes.filter((row) => row.change === name);
    return length > 0 && chip(name, length, meaning);
  });
  const link = (site, page, text, more) =>
    h("a", { href: href("/page", { site, page, ...more }) }, text);
  const side = (site, { change: what }, value) => {
    if (value === null) return "";
    if (["changed", "template"].includes(what)) return h(site === old ? "del" : "ins", value);
    return what === "broken" ? withinSite(site, value) : link(site, value, withinSite(site, value));
  };
  const cells = (row) => [
    h("span", { title: KINDS[row.change] }, row.change),
    link(
      row.change === "removed" ? old : fresh,
      row.path,
      row.path,
      row.change === "broken" && { check: "broken-link", sought: row.new },
    ),
    ...(["added", "removed"].includes(row.change)
      ? ["", ""]
      : [side(old, row, row.old), side(fresh, row, row.new)]),
  ];
  const redirectMap = ([form, text]) =>
    downloadButton(form, REDIRECT_FILES[form], async () => new Blob([text]));
  return [
    notices(warnings),
    h(
      "div.row",
      h(
        "nav.row.grow.kinds",
        { "aria-label": "Kinds of change" },
        chip(undefined, changes.length),
        chips,
      ),
      downloadButton("Download CSV", "changes.csv", () =>
        getBlob("private/changes.csv", { old, new: fresh }),
      ),
    ),
    redirects.csv &&
      h(
        "div.row.small",
        "Redirects for the renamed pages:",
        Object.entries(redirects).map(redirectMap),
      ),
    table(
      "Changes",
      ["Change", "Page", "Old", "New"].map((name) => ({ name })),
      changes.filter((row) => !kind || row.change === kind),
      cells,
    ),
  ];
}
