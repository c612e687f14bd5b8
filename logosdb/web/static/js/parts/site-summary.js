// A site's size, link types and findings at a glance.

import { database } from "../catalog.js";
import { counted, dot, h, number } from "../dom.js";
import { href } from "../route.js";
import { LINK_TYPES, colourOf } from "./links.js";

export function siteOrigin(site) {
  const when = new Date(site.ingested_at).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return [
    h(
      "p.clip.soft.small",
      { title: site.source },
      `${site.root} · ${site.kernel} kernel · ${when}`,
    ),
    !site.complete &&
      h("p.notice.small", "Incomplete: its crawl was cut short, or a part could not be read."),
  ];
}

export const siteActions = (site) =>
  h(
    "div.row",
    h("a.button.primary", { href: href("/map", { site }) }, "Open the map"),
    h("a.button", { href: href("/teach", { site }) }, "Teach a wrapper"),
    database.folder && h("a.button", { href: href("/add", { refresh: site }) }, "Refresh"),
  );

export function siteFigures(stats) {
  const types = Object.keys(LINK_TYPES).filter((type) => stats.links[type]);
  const links = types.reduce((sum, type) => sum + stats.links[type], 0);
  const figure = (count, noun) => h("p", h("b", number(count)), " ", h("span.soft.small", noun));
  const share = (type) => {
    const part = h("span", {
      "--colour": colourOf(type),
      title: `${type}: ${number(stats.links[type])}`,
    });
    part.style.flex = stats.links[type];
    return part;
  };
  const key = (type) =>
    h(
      "li",
      { title: LINK_TYPES[type] },
      dot(colourOf(type)),
      `${type} `,
      h("span.soft", number(stats.links[type])),
    );
  return [
    h(
      "div.figures",
      figure(stats.pages, stats.pages === 1 ? "page" : "pages"),
      figure(stats.reached, "reached"),
      figure(links, links === 1 ? "link" : "links"),
    ),
    links > 0 && h("div.bar", { "aria-hidden": "true" }, types.map(share)),
    links > 0 && h("div.row.legend", h("b", "Links by type:"), h("ul", types.map(key))),
  ];
}

/** Many links can share one faulty target, so each number has its unit. */
export function extentOf({ check, findings }) {
  if (!findings[0].target || check.includes("duplicate"))
    return counted(new Set(findings.flatMap((finding) => finding.pages)).size, "page");
  const uses = findings.reduce((sum, finding) => sum + finding.count, 0);
  const targets = counted(findings.length, "target");
  if (/link|fragment|chain/.test(check)) return `${counted(uses, "link")} to ${targets}`;
  return uses > findings.length ? `${targets}, named ${number(uses)} times` : targets;
}

export function checkChips(site, checks) {
  const faults = checks.filter(({ severity }) => severity !== "note");
  const notes = checks.filter(({ severity }) => severity === "note");
  const chip = (severity, check, text) =>
    h(`a.chip.${severity}`, { href: href("/site", { site, check }) }, text);
  return h(
    "nav.row",
    { "aria-label": `Findings in ${site}` },
    !faults.length && h("span.soft", "No errors or warnings."),
    faults.map((each) => chip(each.severity, each.check, `${each.heading}: ${extentOf(each)}`)),
    notes.length > 0 && chip("note", notes[0].check, `${counted(notes.length, "kind")} of notes`),
  );
}
