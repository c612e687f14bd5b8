// All sites.

import { database, findingsOf, sites, statsOf } from "../catalog.js";
import { counted, fill, h, later, state } from "../dom.js";
import { checkChips, siteActions, siteFigures, siteOrigin } from "../parts/site-summary.js";
import { href, parameters, remember, setTitle } from "../route.js";
import { command } from "../shell.js";

// A larger site is audited when it is asked for, since that reads every page.
const AUDITED_UNASKED = 2000;

const addButton = () => database.folder && h("a.button.primary", { href: "/add" }, "Add a site");

export const noSites = () =>
  state(
    "No site yet",
    `Load a URL, a folder or a web archive into ${database.location}.`,
    addButton(),
    "A site that you load in a terminal shows up here by itself:",
    h("pre", command("logosdb ingest https://example.org/")),
  );

export function sitesView({ main, signal }) {
  setTitle("Sites");
  // Only the cards that come into view are counted, one at a time, so other requests get through.
  let queue = Promise.resolve();
  const inTurn = (ask) => (queue = queue.catch(() => {}).then(ask));
  const loaders = new Map();
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      loaders.get(target)();
    }
  });
  signal.addEventListener("abort", () => watcher.disconnect());

  function card(site) {
    const name = site.site;
    const figures = h("div.stack", h("p.soft", counted(site.pages, "page")));
    const audit = h("a", { href: href("/site", { site: name }) }, "Audit this site");
    const findings = h("div", audit);
    const heading = h("h2", h("a", { href: href("/site", { site: name }) }, name));
    const element = h(
      "li.card.site",
      h("div.stack", heading, siteOrigin(site)),
      figures,
      findings,
      siteActions(name),
    );
    loaders.set(element, () => {
      later(figures, "Counting links…", async () =>
        siteFigures(await inTurn(() => statsOf(name, signal))),
      );
      if (site.pages > AUDITED_UNASKED) return;
      later(findings, "Auditing…", async () =>
        checkChips(name, (await inTurn(() => findingsOf(name, signal))).checks),
      );
    });
    watcher.observe(element);
    return element;
  }

  const cards = sites.map(card);
  const none = state("No site has that in its name or URL");
  const filter = h("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter the sites",
    value: parameters().filter,
    hidden: sites.length < 5 && !parameters().filter,
    oninput: applyFilter,
  });
  function applyFilter() {
    const wanted = filter.value.trim().toLowerCase();
    sites.forEach(
      (site, place) =>
        (cards[place].hidden = !`${site.site} ${site.root}`.toLowerCase().includes(wanted)),
    );
    none.hidden = cards.some((each) => !each.hidden);
    remember({ filter: filter.value });
  }
  applyFilter();
  const pages = sites.reduce((sum, site) => sum + site.pages, 0);
  const total = h("p.grow.soft", `${counted(sites.length, "site")}, ${counted(pages, "page")}`);
  fill(
    main,
    h(
      "div.sheet.stack",
      h("div.row", h("h1", "Sites"), total, addButton(), filter),
      h("ul.sites", cards),
      none,
    ),
  );
}
