// Comparing: two versions of a site, or all sites with each other.

import { changesPart } from "../compare/changes.js";
import { clustersPart } from "../compare/clusters.js";
import { database, sites } from "../catalog.js";
import { fill, h, state, switcher } from "../dom.js";
import { go, href, parameters, setTitle } from "../route.js";

const PARTS = { versions: "Two versions", clusters: "All sites" };

export function compareView({ main, signal }) {
  setTitle("Compare");
  if (sites.length < 2) {
    const link = (address, text) => database.folder && h("a.button", { href: address }, text);
    const ways = h(
      "div.row",
      link(href("/add", { refresh: sites[0].site }), "Load a new version of this one"),
      link("/add", "Add a site"),
    );
    return void fill(main, state("A comparison needs two sites", ways));
  }
  const part = parameters().of === "clusters" ? "clusters" : "versions";
  const choose = (of) => go(href("/compare", { of }));
  fill(
    main,
    h(
      "div.sheet.stack",
      h("div.row", h("h1.grow", "Compare"), switcher("Compare", PARTS, part, choose)),
      (part === "clusters" ? clustersPart : changesPart)(main, signal),
    ),
  );
}
