// Link types, a page's links, and its place in the tree.

import { withinSite } from "../catalog.js";
import { counted, dot, h, inPortions, number, section, state } from "../dom.js";
import { ancestors } from "../kernel.js";
import { href } from "../route.js";

export const LINK_TYPES = {
  kernel: "From a parent to its child",
  up: "To an ancestor",
  down: "To a descendant",
  across: "To a page in another branch",
  inside: "To its own page",
  orphan: "From a page that the root does not reach",
  outside: "Out of the site",
  broken: "To something that is missing",
  resource: "To a file that is no page",
  unvisited: "To a URL that was not fetched",
  nonweb: "With a scheme other than http or https",
};

export const colourOf = (type) => `var(--${type})`;

export const pageLink = (kernel, view, page) =>
  h("a.clip", { href: kernel.href(view, page), title: page.path }, page.label);

export function noSuchPage(kernel, name) {
  const open = location.pathname.slice(1);
  const find = h("a.button", { href: href("/search", { site: kernel.site, open }) }, "Find a page");
  return state(`“${name}” is no page of ${kernel.site}`, find);
}

export function linkSections(kernel, view, links) {
  return [
    linkSection("Links out", links.out, "This page links to nothing.", kernel, view),
    linkSection("Links in", links.in, "No other page links here.", kernel, view),
  ];
}

function linkSection(title, links, ifNone, kernel, view) {
  const total = (some) => some.reduce((sum, link) => sum + link.count, 0);
  const item = (link) => {
    const page = link.path != null && kernel.named.get(link.path);
    return h(
      "li",
      page
        ? pageLink(kernel, view, page)
        : h("span.clip", { title: link.url }, withinSite(kernel.site, link.url)),
      h("span.grow.clip.soft.small", { title: link.text }, link.text !== page?.label && link.text),
      link.count > 1 && h("span.soft.small", `×${link.count}`),
    );
  };
  const groups = Object.entries(LINK_TYPES).map(([type, meaning]) => {
    const ofType = links.filter((link) => link.type === type);
    const list = h("ul");
    return (
      ofType.length > 0 &&
      h(
        "details",
        { open: links.length <= 12 || type === "broken" },
        h(
          "summary",
          { title: meaning },
          dot(colourOf(type)),
          `${type} `,
          h("span.soft", number(total(ofType))),
        ),
        list,
        inPortions(list, ofType, item, 20),
      )
    );
  });
  return section(
    `${title} · ${number(total(links))}`,
    links.length ? h("div.links", groups) : h("p.soft", ifNone),
  );
}

/** The way down from the root. Of a long one, only the ends. */
export function place(kernel, view, page) {
  if (!page.parent && page !== kernel.root)
    return h("p.notice", "No path of links leads here from the root.");
  const above = ancestors(page);
  const steps = above.map((each) => pageLink(kernel, view, each));
  if (steps.length > 7)
    steps.splice(2, steps.length - 5, h("span.soft", counted(steps.length - 5, "more level")));
  steps.push(h("span", { "aria-current": "page" }, page.label));
  const items = steps.map((step, depth) => {
    const item = h("li.clip", step);
    item.style.paddingLeft = `${Math.max(0, depth - 1) * 14}px`;
    return item;
  });
  const below = page.size > 1 ? `${counted(page.size - 1, "page")} below` : "no page below";
  return [
    h("ol.place", items),
    h("p.soft.small", `${page.parent ? `Level ${above.length}` : "The root"}, with ${below}`),
  ];
}
