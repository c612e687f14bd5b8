// The frame around the views: which one shows, the header, and the keys that work everywhere.

import {
  database,
  forgetShown,
  kernelOf,
  siteNamed,
  sites,
  versionOf,
  watchDatabase,
} from "./catalog.js";
import { failure, fill, h, retryAll, state, waiting, withCommands } from "./dom.js";
import { arrive, followLinks, go, href, parameters, remember, setTitle } from "./route.js";
import { addView } from "./views/add.js";
import { compareView } from "./views/compare.js";
import { cypherView } from "./views/cypher.js";
import { mapView } from "./views/map.js";
import { pageIdentity, pageView } from "./views/page.js";
import { searchView } from "./views/search.js";
import { siteView } from "./views/site.js";
import { noSites, sitesView } from "./views/sites.js";
import { teachView } from "./views/teach.js";

// A view is called with `{main, site, kernel, signal}`, and again when its site or its `version`
// changes. It may return a function, which is called in its place when only the address has changed.
const allSites = () => JSON.stringify(sites);
const VIEWS = {
  "/": { show: sitesView, version: allSites },
  "/site": { show: siteView, ofSite: true, tab: "/" },
  "/add": { show: addView, tab: "/", needsNoSite: true },
  "/search": { show: searchView, version: allSites },
  "/map": { show: mapView, ofSite: true, ofPages: true },
  "/page": { show: pageView, ofSite: true, ofPages: true, version: pageIdentity },
  "/cypher": { show: cypherView, version: () => sites.length > 0 },
  "/teach": { show: teachView, ofSite: true, ofPages: true },
  "/compare": { show: compareView, version: allSites },
};

const [main, chooser, search, keys, trouble] = ["main", "#site", "#find", "#keys", "#trouble"].map(
  (selector) => document.querySelector(selector),
);
const tabs = [...document.querySelectorAll("[data-view]")];
let shown = {};
let last = {};
let told;
let isChoosingByKey = false;

const currentSite = () => (siteNamed(last.site) ?? sites[0])?.site;

/** `unasked` is for a change in the database, which leaves the focus where it is. */
async function route({ anew = false, unasked = false } = {}) {
  if (!database.location) return;
  const view = VIEWS[location.pathname];
  if (view?.ofSite && !parameters().site && sites.length) remember({ site: currentSite() });
  const { site } = parameters();
  const staysInChooser = isChoosingByKey;
  const key = [location.pathname, view?.ofSite && site + versionOf(site), view?.version?.()].join();
  const isSame = key === shown.key && !anew;
  if (isSame && unasked) return;
  updateHeader();
  arrive();
  if (isSame && shown.update) return shown.update();
  shown.control?.abort();
  forgetShown();
  const mine = (shown = { key, control: new AbortController() });
  const { signal } = mine.control;
  setTitle();
  fill(main, obstacle(view, site) ?? waiting("Loading…"));
  if (obstacle(view, site)) return;
  try {
    const kernel = view.ofPages && (await kernelOf(site));
    if (signal.aborted) return;
    main.scrollTop = 0;
    if (!unasked) main.focus();
    mine.update = view.show({ main, site, kernel, signal });
    // Each arrow key chooses a site, and the next one must still reach the chooser.
    if (staysInChooser) chooser.focus();
  } catch (error) {
    const again = () => route({ anew: true });
    if (!signal.aborted) fill(main, state("This cannot be shown", failure(error, again)));
  }
}

function obstacle(view, site) {
  const home = h("a.button", { href: "/" }, "See all sites");
  if (!view) return state("There is nothing at this address", home);
  if (!sites.length && !view.needsNoSite) return noSites();
  if (!view.ofSite || siteNamed(site)) return null;
  return state(`There is no site named “${site}”`, "It may have been dropped.", home);
}

/** The tabs keep to the site and the page that were looked at last. */
function updateHeader() {
  const view = VIEWS[location.pathname];
  const { site, page } = parameters();
  if (view?.ofSite) last = { site, page: view.ofPages || site !== last.site ? page : last.page };
  for (const tab of tabs) {
    const path = tab.dataset.view;
    tab.href = VIEWS[path].ofSite && siteNamed(last.site) ? href(path, last) : path;
    tab.ariaCurrent = path === (view?.tab ?? location.pathname) ? "page" : null;
  }
  fill(
    chooser,
    sites.map((each) => h("option", { value: each.site }, each.site)),
  );
  chooser.value = currentSite();
  chooser.hidden = !sites.length || !view?.ofSite;
  // From the map and from a lesson, a hit opens there.
  const open = ["/map", "/teach"].includes(location.pathname) ? location.pathname.slice(1) : null;
  search.href = href("/search", { open, site: open === "teach" ? site : null });
  search.hidden = !sites.length;
}

function showDatabase() {
  const name = document.querySelector("#database");
  name.title = database.location;
  name.textContent = database.location.replace(/^(?!\w[\w+]+:\/\/).*[\\/]/, "");
  document.querySelector("#loading").hidden = !database.is_loading;
}

function onKey(event) {
  const isTyping = event.target.closest?.("input, textarea, select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const finder = main.querySelector("[role=search] input") ?? search;
  const control = { "/": finder, "?": document.querySelector("#show-keys") }[event.key];
  const chosen = control ?? (/^[1-6]$/.test(event.key) && tabs[event.key - 1]);
  if (!chosen || chosen.hidden) return;
  event.preventDefault();
  chosen.focus();
  chosen.click();
}

followLinks();
addEventListener("keydown", onKey);
addEventListener("route", () => route());
addEventListener("popstate", () => route({ anew: history.state === null })); // null: it was typed
chooser.onchange = () => go(href(location.pathname, { site: chooser.value }));
chooser.onkeydown = (event) => (isChoosingByKey = event.key !== "Enter");
chooser.onblur = chooser.onpointerdown = () => (isChoosingByKey = false);
document.querySelector("#show-keys").onclick = () => keys.showModal();
document.querySelector("#skip").onclick = () => main.focus();

fill(main, waiting("Opening the database…"));
let listed;
watchDatabase({
  answer() {
    showDatabase();
    if (listed !== allSites()) {
      listed = allSites();
      route({ unasked: true });
      updateHeader();
    }
    if (!trouble.hidden) retryAll();
    trouble.hidden = true;
  },
  outdated: () => route({ anew: true, unasked: true }),
  failure(error) {
    trouble.hidden = false;
    // An alert is read out whenever it is written.
    if (error.message !== told) fill(trouble, withCommands((told = error.message)));
  },
});
