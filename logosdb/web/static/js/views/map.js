// The map of a site's kernel, with a panel about the selected page.

import { watched } from "../catalog.js";
import { counted, dot, fill, h, later, number, section, shortened } from "../dom.js";
import { Picture } from "../map/picture.js";
import { LINK_TYPES, colourOf, linkSections, noSuchPage, pageLink, place } from "../parts/links.js";
import { go, href, parameters, remember, setTitle } from "../route.js";

const SETTLE_MS = 120;

export function mapView({ main, site, kernel, signal }) {
  let asking, settling, tapped;
  const picture = new Picture(
    kernel,
    { select, open: (page) => go(kernel.href("/page", page)), change },
    signal,
  );
  const panel = h("aside.panel.stack");
  const spoken = h("p.unseen", { role: "status" });
  fill(main, h("div.split", picture.element, panel, spoken));
  picture.measure();
  picture.hide([]);
  update();
  return update;

  function select(page, byKey) {
    if (page === picture.selected?.page) return;
    tapped = !byKey;
    go(href("/map", { site, page: page?.path }), { replace: byKey });
  }

  function change() {
    clearTimeout(settling);
    settling = setTimeout(() => {
      if (signal.aborted) return;
      const { row, column, zoom } = picture.camera.view;
      const at =
        zoom > 1 || column > 0
          ? [row, column, zoom].map((value) => +value.toFixed(2)).join("_")
          : null;
      remember({ at, hide: [...picture.hidden].join("_") });
    }, SETTLE_MS);
  }

  function update() {
    const { page: name, at, hide } = parameters();
    const page = name && kernel.find(name);
    const [row, column, zoom] = at?.split("_").map(Number) ?? [];
    picture.select(page);
    picture.hide(hide?.split("_") ?? picture.hidden);
    if ([row, column, zoom].every(Number.isFinite)) {
      picture.camera.move({ row, column, zoom });
      picture.keepInSight();
    } else if (page && !tapped) picture.camera.glide(picture.camera.revealing(picture.selected));
    tapped = false;
    setTitle(page?.label, `Map of ${site}`);
    asking?.abort();
    fill(
      panel,
      page ? aboutPage(page) : name ? noSuchPage(kernel, name) : aboutSite(kernel, picture.layout),
    );
    panel.scrollTop = 0;
    spoken.textContent = page ? `${page.label}, with ${counted(page.size - 1, "page")} below` : "";
    picture.canvas.focus({ preventScroll: true });
  }

  function aboutPage(page) {
    const mine = (asking = new AbortController());
    const links = later(h("div.stack.sections"), "Reading links…", async () => {
      const found = await watched("private/links", { site, page: page.path }, mine.signal);
      const ends = (some, isIn) =>
        some.map(({ path, type }) => ({ page: kernel.named.get(path), type, isIn }));
      if (!mine.signal.aborted)
        picture.showLinks([...ends(found.in, true), ...ends(found.out, false)]);
      return linkSections(kernel, "/map", found);
    });
    return [
      h(
        "div.stack",
        h("h1", shortened(page.title, 200)),
        h("p.soft.small.wrap", shortened(page.url, 300)),
        h(
          "div.row",
          h("a.button.primary", { href: kernel.href("/page", page) }, "Open the page"),
          h(
            "button",
            { onclick: () => picture.camera.glide(picture.camera.framing(picture.selected)) },
            "Zoom to it",
          ),
        ),
      ),
      section("Place in the tree", place(kernel, "/map", page)),
      links,
    ];
  }
}

function aboutSite(kernel, layout) {
  const largest = kernel.root.children
    .filter((page) => page.size > 1)
    .sort((one, other) => other.size - one.size)
    .slice(0, 10);
  const levels = layout.columns.filter((column) => column[0].top < layout.root.rows).length;
  const unreached = kernel.unreached.length
    ? `; ${number(kernel.unreached.length)} not reached`
    : "";
  const sized = (page) =>
    h(
      "li",
      pageLink(kernel, "/map", page),
      h("span.grow"),
      h("span.soft", `${number(page.size - 1)} below`),
    );
  const key = (type) =>
    h(
      "li",
      dot(colourOf(type)),
      h("b", type),
      h("span.soft", ` ${LINK_TYPES[type].toLowerCase()}`),
    );
  return [
    h(
      "div.stack",
      h("h1", kernel.site),
      h(
        "p.soft",
        `${counted(kernel.pages.length, "page")} on ${counted(levels, "level")}${unreached}`,
      ),
    ),
    largest.length > 0 &&
      section("Largest sections", h("div.links.largest", h("ul", largest.map(sized)))),
    section(
      "Select a page to see its links",
      h("ul.stack.small", ["up", "down", "across"].map(key)),
    ),
    h(
      "p.soft.small",
      "Scroll or pinch to zoom, and drag to move. Double-click a page to fill the map with its subtree.",
    ),
  ];
}
