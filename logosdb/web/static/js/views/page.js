// A page: the stored copy with its segments marked, its place in the tree, and its links.

import { get, getBlob } from "../api.js";
import { watched, withinSite } from "../catalog.js";
import {
  counted,
  downloadButton,
  fill,
  h,
  inPortions,
  later,
  section,
  shortened,
  switcher,
  withCommands,
} from "../dom.js";
import { linkSections, noSuchPage, place } from "../parts/links.js";
import { markWords, spotlightBar } from "../parts/spotlight.js";
import {
  isShown,
  keepInSight,
  mark,
  markColour,
  scrollTo,
  storedFrame,
  unmark,
} from "../parts/stored-frame.js";
import { go, href, keepScroll, parameters, remember, setTitle } from "../route.js";

const FORMS = { stored: "Page", text: "Text" };
const LISTED_SEGMENTS = 12;

// The choice outlasts a visit to another page.
let wantsSegments = true;

/** All of the address that takes a new frame. */
export const pageIdentity = () => href("", { ...parameters(), segment: null });

export function pageView({ main, site, kernel, signal }) {
  const { page: name, as, sought, check, words } = parameters();
  const page = name ? kernel.find(name) : kernel.root;
  if (!page) return void fill(main, noSuchPage(kernel, name));
  setTitle(page.label, site);
  const named = { site, page: page.path };
  const isText = as === "text";
  const change = (changes) => go(href("/page", { ...parameters(), ...changes }));
  const choose = (form) => change({ as: form === "text" ? form : null, segment: null });
  const marking = h("input", { type: "checkbox", checked: wantsSegments && !check && !words });
  marking.addEventListener("change", () => (wantsSegments = marking.checked));
  const frame = storedFrame(
    site,
    page,
    { sought, text: isText || null },
    isText
      ? downloadButton("Markdown", `${page.label}.md`, () => getBlob("private/markdown", named))
      : h("label.check.soft.small", marking, "Segments"),
    switcher("Form", FORMS, isText ? "text" : "stored", choose),
  );
  const firstHash = location.hash;
  let spot;
  const shown = frame.loaded.then((stored) => {
    followStoredLinks(stored, kernel);
    const unmarked = () => change({ sought: null, check: null, words: null, heading: null });
    if (check || words) spot = spotlight(frame, stored, site, unmarked);
    return stored;
  });
  const update = () =>
    shown.then((stored) => {
      if (signal.aborted || keepScroll(stored.scrollingElement, "frame")) return;
      const target = sectionOf(stored);
      if (target ?? spot) scrollTo(target ?? spot, target ? "start" : "center");
      else if (!parameters().segment) stored.defaultView.scrollTo(0, 0);
      // A section may be screens long.
      if (location.hash === firstHash && isAfter(target, spot)) keepInSight(spot);
    });

  const links = later(h("div.stack.sections"), "Reading links…", async () =>
    linkSections(kernel, "/page", await watched("private/links", named, signal)),
  );
  const listSegments = async () =>
    segmentList(await watched("private/segments", named, signal), await shown, marking);
  const reasons = h("div.stack.small");
  const explain = () =>
    reasons.hasChildNodes() ||
    later(reasons, "Looking…", async () =>
      explained(await get("private/explanation", named, signal), kernel),
    );
  const panel = h(
    "aside.panel.stack",
    h(
      "div.stack",
      h("h1", shortened(page.title, 200)),
      h(
        "div.row",
        h("a.button", { href: kernel.href("/map", page) }, "Show on the map"),
        h("a.button", { href: kernel.href("/teach", page) }, "Teach from it"),
        page.size > 1 &&
          h("a.button", { href: href("/search", { site, under: page.path }) }, "Search below it"),
      ),
    ),
    section(
      "Place in the tree",
      place(kernel, "/page", page),
      page.parent &&
        h("details", { ontoggle: explain }, h("summary.soft.small", "Why this parent?"), reasons),
    ),
    !isText && later(h("div"), "Finding segments…", listSegments),
    links,
  );
  fill(main, h("div.split", frame.element, panel));
  update();
  return update;
}

function explained({ evidence, click_path: clicks }, kernel) {
  const step = ({ path, text }, index) => [
    index > 0 && " → ",
    h("a", { href: kernel.href("/page", { path }), title: path }, shortened(text || path, 60)),
  ];
  return [
    evidence.map(({ meaning }) => h("p", meaning)),
    h("p.wrap", h("span.soft", "The fewest clicks: "), clicks.map(step)),
  ];
}

const isAfter = (first, second) =>
  first && second && first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING;

/** Marks what the address seeks, and returns the first of it. */
function spotlight({ frame, dropStyles }, stored, site, onClose) {
  const { sought, check, words } = parameters();
  const all = words
    ? markWords(stored, words.split(" ").filter(Boolean))
    : [...stored.querySelectorAll(check === "multiple-h1" ? "h1" : "[data-sought]")];
  if (!words && !sought && !all.length) return null;
  if (!words) for (const element of all) element.dataset.sought = "";
  if (all.length && !all.some(isShown)) dropStyles();
  const marks = all.filter(isShown);
  const top = sectionOf(stored);
  const isBelow = (each) => isAfter(top, each);
  const start = Math.max(0, marks.findIndex(isBelow));
  const label =
    words ??
    [check.replaceAll("-", " "), sought && withinSite(site, sought)].filter(Boolean).join(": ");
  const ifNone = words
    ? "Not in this text"
    : "In a part that shows nothing, such as the head or a stylesheet";
  frame.before(spotlightBar(label, marks, start, ifNone, onClose));
  return marks[start];
}

/** A link in the stored page leads to the stored copy of its target, as the graph has it. */
function followStoredLinks(stored, kernel) {
  const linked = (link) => kernel.named.get(link?.dataset.target);
  stored.addEventListener("pointerover", ({ target }) => {
    const link = target.closest("[data-href]");
    if (!link) return;
    link.title = link.dataset.href + (linked(link) ? "" : " (no page of this site)");
    link.style.cursor = linked(link) ? "pointer" : "not-allowed";
  });
  stored.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-href]");
    if (!linked(link)) return;
    const { as, page = kernel.root.path } = parameters();
    const isHere = linked(link) === kernel.find(page);
    const query = isHere ? parameters() : { site: kernel.site, page: linked(link).path, as };
    const { fragment } = link.dataset;
    go(href("/page", query) + (fragment ? `#${encodeURIComponent(fragment)}` : ""));
  });
}

/** The element that the address names, by its fragment or by its heading. */
function sectionOf(stored) {
  const spellings = (id) => [new URL(`#${id}`, location).hash, `#${encodeURIComponent(id)}`];
  const bare = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const [{ hash }, { heading }] = [location, parameters()];
  const first = (selector, fits) => [...stored.querySelectorAll(selector)].find(fits);
  if (hash) return first("body [id]", ({ id }) => spellings(id).includes(hash));
  if (!heading) return undefined;
  return first("h1, h2, h3, h4, h5, h6, dt", (it) => bare(it.textContent) === bare(heading));
}

function segmentList(segments, stored, marking) {
  if (!segments.length)
    return section("Segments", h("p.soft", "None: this page has no text of its own."));
  const texts = textsOfSegments(segments, stored);
  const nameOf = ({ heading, text }) => heading || text || "(no text)";
  const buttons = segments.map((segment, index) =>
    h(
      "button",
      { "--colour": markColour(index), onclick: () => choose(index) },
      h("span.clip", h("b", segment.order), ` ${shortened(nameOf(segment), 120)}`),
      h(
        "span.clip.soft.small",
        segment.categories?.map((category) => h("span.chip", category)),
        [...new Set(segment.blocks)].join(", "),
      ),
    ),
  );
  function showMarks() {
    unmark(stored);
    segments.forEach(({ order, categories }, index) => {
      const isChosen = String(order) === parameters().segment;
      buttons[index].ariaPressed = isChosen;
      if (!marking.checked && !isChosen) return;
      const label = [order, ...(categories?.length ? [categories.join(", ")] : [])].join(" · ");
      texts[index].forEach((text, at) => mark(text, markColour(index), at === 0 && label));
      if (isChosen) for (const text of texts[index]) text.dataset.marked = "strong";
    });
  }
  function choose(index) {
    remember({ segment: segments[index].order });
    showMarks();
    if (texts[index][0]) scrollTo(texts[index][0], "start");
  }
  marking.addEventListener("change", showMarks);
  const chosen = segments.findIndex(({ order }) => String(order) === parameters().segment);
  if (chosen < 0 || stored.scrollingElement.scrollTop) showMarks();
  else choose(chosen);
  const list = h("div.stack.segments");
  return section(
    counted(segments.length, "segment"),
    list,
    inPortions(list, buttons, (button) => button, Math.max(LISTED_SEGMENTS, chosen + 1)),
    segments.every((segment) => !segment.categories) &&
      h("p.soft.small.wrap", withCommands("They get categories from `logosdb classify`.")),
  );
}

/** For each segment, its texts in the stored page. Those of the template may lie in between. */
function textsOfSegments(segments, stored) {
  const bare = (text) => text.replace(/\s+/g, "");
  const texts = [...stored.querySelectorAll("stored-text")];
  let next = 0;
  return segments.map((segment) => {
    const own = [];
    const whole = bare(segment.text);
    for (let read = 0; texts[next]?.dataset.node <= segment.last_node; next++) {
      if (texts[next].dataset.node < segment.first_node) continue;
      const text = bare(texts[next].textContent);
      const at = whole.slice(read, read + text.length + 300).indexOf(text);
      if (at < 0) continue;
      own.push(texts[next]);
      if (at === 0 || text.length > 12) read += at + text.length;
    }
    return own;
  });
}
