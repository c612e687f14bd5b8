// Searching, as you type.

import { get } from "../api.js";
import { kernelOf, once, siteNamed, sites } from "../catalog.js";
import { chooser, counted, failure, fill, h, inPortions, state, waiting } from "../dom.js";
import { ancestors } from "../kernel.js";
import { href, keepScroll, parameters, remember, setTitle, visit } from "../route.js";

const PAUSE_MS = 120;
const PORTION = 20;
const MOST_SUBTREES = 200;

export function searchView({ main, signal }) {
  let asking, pausing;
  const input = h("input.grow", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Words, “a phrase”, or a page's address",
    value: parameters().q,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput() {
      clearTimeout(pausing);
      pausing = setTimeout(() => change({ q: input.value }), PAUSE_MS);
    },
  });
  const filters = h("div.row.filters");
  const results = h("section.stack.hits", { "aria-label": "Hits" });
  const form = h("form.stack", { role: "search", onsubmit: openFirst }, input, filters);
  fill(main, h("div.sheet.narrow.stack", { onkeydown }, h("h1.unseen", "Search"), form, results));
  signal.addEventListener("abort", () => {
    clearTimeout(pausing);
    asking?.abort();
  });
  showFilters();
  search().then(() => signal.aborted || keepScroll(main));
  input.focus({ preventScroll: true });
  input.setSelectionRange(input.value.length, input.value.length);

  function change(changes) {
    remember(changes);
    visit().limit = PORTION;
    return search();
  }

  function narrow(changes) {
    change(changes);
    showFilters();
  }

  async function showFilters() {
    const { site = "", under = "", category = "" } = parameters();
    const names = sites.map((each) => [each.site, each.site]);
    if (!filters.hasChildNodes() || filters.firstChild.value !== site) {
      const choose = (name) => narrow({ site: name, under: null, category: null });
      fill(filters, chooser("In the site", [["", "All sites"], ...names], site, choose));
    }
    const only = site || (sites.length === 1 ? sites[0].site : "");
    // Without these, searching still works, and tells of any trouble itself.
    const [kernel, categories] = await Promise.all([
      siteNamed(only) && kernelOf(only).catch(() => null),
      once("private/categories", { site }, signal).catch(() => []),
    ]);
    if ((parameters().site ?? "") !== site) return;
    const subtrees = kernel ? subtreesOf(kernel, under) : [];
    const kinds = [...new Set([...categories, category])].filter(Boolean).map((it) => [it, it]);
    while (filters.children[1]) filters.children[1].remove();
    if (subtrees.length) {
      const choose = (path) => change({ site: only, under: path });
      filters.append(chooser("Under the page", [["", "All pages"], ...subtrees], under, choose));
    }
    if (kinds.length) {
      const choose = (name) => change({ category: name });
      filters.append(chooser("Category", [["", "Any category"], ...kinds], category, choose));
    }
  }

  async function search() {
    const { q = "", site, under, category } = parameters();
    setTitle(q, "Search");
    asking?.abort();
    const mine = (asking = new AbortController());
    results.ariaBusy = true;
    if (!results.querySelector("a"))
      fill(results, waiting("Searching. The first time makes an index…"));
    const query = { q, site, under, category, limit: visit().limit ?? PORTION };
    let content;
    try {
      content = q.trim()
        ? answered(await get("private/search", query, mine.signal))
        : await unasked();
    } catch (error) {
      content = failure(error, search);
    }
    if (asking !== mine || signal.aborted) return;
    results.ariaBusy = false;
    fill(results, content);
  }

  /** Without words, a site's pages can be chosen from a list. */
  async function unasked() {
    const { site, under } = parameters();
    if (!siteNamed(site))
      return state(
        `Search the text of ${counted(sites.length, "site")}`,
        "A minus leaves a word out.",
      );
    const kernel = await kernelOf(site);
    const top = under && kernel.find(under);
    const pages = kernel.pages.filter((page) => !top || [page, ...ancestors(page)].includes(top));
    const list = h("ol.stack");
    return [list, inPortions(list, pages, (page) => pageItem({ ...page, site }), 30, "pages")];
  }

  function answered({ hits, named, start, suggestion, is_partial: isPartial, has_more: hasMore }) {
    const more = () => {
      visit().limit = hits.length + 5 * PORTION;
      search();
    };
    const mend = () => change({ q: (input.value = suggestion) });
    const enter = () => narrow({ site: start.site, under: start.path });
    return [
      h(
        "p.soft.row",
        { role: "status" },
        hits.length
          ? `${hasMore ? "The best " : ""}${counted(hits.length, "page")}.`
          : !named.length && "No page has that.",
        isPartial && " None has all the words.",
        suggestion && h("button.small", { onclick: mend }, `Did you mean “${suggestion}”?`),
        start &&
          h("button.small.clip", { onclick: enter }, `Only under “${start.title || start.path}”`),
      ),
      h("ol.stack", named.map(pageItem), hits.map(hitItem)),
      hasMore && h("button.more.small", { onclick: more }, "Show more"),
    ];
  }

  async function openFirst(event) {
    event.preventDefault();
    clearTimeout(pausing);
    if (results.ariaBusy === "true" || input.value !== (parameters().q ?? ""))
      await change({ q: input.value });
    results.querySelector("a")?.click();
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...results.querySelectorAll("a")];
    if (!step || !stops.includes(event.target)) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
}

/** The largest, in the order of the tree. */
function subtreesOf(kernel, under) {
  const parents = kernel.pages.filter((page) => page.parent && page.size > 1);
  const listed = new Set(parents.toSorted((a, b) => b.size - a.size).slice(0, MOST_SUBTREES));
  const indent = (page) => "\u2003".repeat(Math.max(0, ancestors(page).length - 1));
  return kernel.pages
    .filter((page) => listed.has(page) || page.path === under)
    .map((page) => [page.path, indent(page) + page.label]);
}

const viewOfHits = () => ({ map: "/map", teach: "/teach" })[parameters().open] ?? "/page";

const pageItem = ({ site, path, title }) =>
  h(
    "li",
    h(
      "a",
      { href: href(viewOfHits(), { site, page: path }) },
      h("b.clip", title || path),
      h("span.clip.soft.small", `${site} · ${path}`),
    ),
  );

function hitItem({ site, path, url, title, heading, trail, snippet }) {
  const marked = snippet.filter((_, index) => index % 2);
  const typed = parameters()
    .q.replace(/(^|\s)-("[^"]*"|\S+)/g, "")
    .match(/[\p{L}\p{M}\p{N}_]+/gu);
  const found = marked.map((it) => it.toLowerCase());
  // What is too short to mark the words that begin with it was only begun.
  const isBegun = (word) => word.length < 4 && found.some((it) => it.startsWith(word));
  const others = (typed ?? []).map((it) => it.toLowerCase()).filter((it) => !isBegun(it));
  const words = [...new Set([...found, ...others])].join(" ");
  const hash = new URL(url).hash.replace(/^#!?\/[^#]*/, ""); // a route names the page itself
  const address =
    viewOfHits() === "/page"
      ? href("/page", { site, page: path, words, heading: hash ? null : heading }) + hash
      : href(viewOfHits(), { site, page: path });
  const name = title || path;
  const bare = (text) => text.replace(/\s/g, "");
  return h(
    "li",
    h(
      "a",
      { href: address },
      h(
        "span.clip.soft.small.trail",
        [site, ...withoutSharedEnding(trail.slice(1), name)].join(" › "),
      ),
      h(
        "b",
        name,
        heading && !bare(name).includes(bare(heading)) && h("span.heading", ` › ${heading}`),
      ),
      h(
        "span.snippet",
        snippet.map((piece, index) => (index % 2 ? h("mark", piece) : piece)),
      ),
    ),
  );
}

/** Titles mostly end in the site's name, which would crowd out the rest of a trail. */
function withoutSharedEnding(trail, title) {
  const endings = [...title.matchAll(/ [-–—|·:»] /g)].map(({ index }) => title.slice(index));
  return trail.map((step) => {
    const ending = endings.find((each) => step.endsWith(each));
    return ending ? step.slice(0, -ending.length) : step;
  });
}
