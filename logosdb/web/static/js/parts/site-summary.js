// A site's size, link types and findings at a glance.

import { counted, dot, h, number } from "../dom.js";
import { href } from "../route.js";
import { LINK_TYPES, colourOf } from "./links.js";

// The names of these checks have no plural.
const UNCOUNTED = /^not-|(sitemap|mismatch|alt|h1|content|return|ld)$/;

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
    h("ul.row.legend", { "aria-label": "Links by type" }, types.map(key)),
  ];
}

export function checkChips(site, checks, current) {
  if (!checks.length) return h("p.soft", "The audit finds nothing wrong.");
  const chip = ({ check, severity, total }) => {
    const noun = check.replaceAll("-", " ");
    return h(
      `a.chip.${severity}`,
      { href: href("/site", { site, check }), "aria-current": check === current && "true" },
      UNCOUNTED.test(check) ? `${number(total)} ${noun}` : counted(total, noun),
    );
  };
  return h("nav.row.checks", { "aria-label": `Findings in ${site}` }, checks.map(chip));
}
