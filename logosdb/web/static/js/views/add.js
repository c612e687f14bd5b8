// Adding a site, or loading one again.

import { get, post } from "../api.js";
import { database, lookAgain, siteNamed } from "../catalog.js";
import { counted, failure, fill, h, later, notices, number, state, withCommands } from "../dom.js";
import { href, parameters, setTitle } from "../route.js";
import { command } from "../shell.js";

const POLL_MS = 300;
const isUrl = (text) => /^\s*https?:\/\//i.test(text);
const isBusy = (ingest) => ["running", "stopping"].includes(ingest?.state);
const field = (label, ...content) => h("label.stack.field", h("span.soft.small", label), content);
const textInput = (attributes) =>
  h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

export function addView({ main, signal }) {
  const old = siteNamed(parameters().refresh);
  const title = old ? `Refresh ${old.site}` : "Add a site";
  setTitle(title);
  if (!database.folder) {
    const why = "Others can reach this server, so it loads no sites. In a terminal on its machine:";
    return void fill(main, state(title, why, h("pre", command("logosdb ingest SOURCE"))));
  }
  const { path, fields, request } = old ? refreshFields(old) : newSiteFields(signal);
  const submit = h("button.primary", { type: "submit" }, old ? "Refresh" : "Add");
  const status = h("div.stack", { role: "status" });
  const onsubmit = (event) => {
    event.preventDefault();
    start(request());
  };
  const form = h("form.card.stack.adding", { onsubmit }, fields, h("div.row", submit));
  fill(main, h("div.sheet.narrow.stack", h("h1", title), form, status));
  form.querySelector("input").focus();
  let sent;
  // An ingest goes on while nobody looks.
  get("private/ingest", {}, signal).then(
    (ingest) => !sent && (isBusy(ingest) || (ingest && !old)) && follow(ingest),
    () => {},
  );

  async function start(asked) {
    sent = asked;
    try {
      await follow(await post(path, asked, signal));
    } catch (error) {
      fill(status, failure(error));
    }
    status.scrollIntoView({ block: "nearest" });
  }

  async function follow(ingest) {
    const progress = progressCard(ingest);
    submit.disabled = isBusy(ingest);
    fill(status, isBusy(ingest) && progress.element);
    status.scrollIntoView({ block: "nearest" });
    lookAgain();
    try {
      while (isBusy(ingest)) {
        progress.show(ingest);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        ingest = await get("private/ingest", {}, signal);
      }
      fill(status, outcome(ingest));
    } catch (error) {
      fill(status, failure(error));
    }
    submit.disabled = false;
    lookAgain();
  }

  function outcome(ingest) {
    if (!ingest) return h("p.notice", "The server was started anew, which ended the loading.");
    if (ingest.state === "done") return summaryOf(ingest, old);
    if (ingest.state === "stopped") {
      const onward = isUrl(ingest.source) ? " Add it again, and the crawl goes on from there." : "";
      return h("p.notice", `Stopped loading ${ingest.source}.${onward}`);
    }
    const replace = () => start({ ...sent, replace: true });
    return [
      failure(new Error(ingest.error)),
      sent &&
        ingest.error.includes("--replace") &&
        h(
          "div.row",
          h("button", { onclick: replace }, "Replace the stored site"),
          h("span.soft", `or ${old ? "keep both versions" : "give the new one another name"}.`),
        ),
    ];
  }
}

function keepFilesBox() {
  const box = h("input", { type: "checkbox", checked: true });
  const text = "Download its images, styles and fonts, from other hosts too";
  return [box, h("label.check", box, text)];
}

function newSiteFields(signal) {
  const source = textInput({ required: true, placeholder: "https://example.org/", oninput });
  const name = textInput({ placeholder: "The host's or the folder's" });
  const most = h("input", { type: "number", min: 1, placeholder: "10000" });
  const [keepFiles, keepLabel] = keepFilesBox();
  const ofCrawl = h("div.stack", { hidden: true }, field("At most so many pages", most), keepLabel);
  const isCorpus = h("input", {
    type: "checkbox",
    onchange: () => (name.disabled = isCorpus.checked),
  });
  const ofFolder = h(
    "div.stack",
    folderBrowser((path) => (source.value = path), signal),
    h("label.check", isCorpus, "Each folder or archive in it is a site of its own"),
  );
  function oninput() {
    ofCrawl.hidden = !isUrl(source.value);
    ofFolder.hidden = !ofCrawl.hidden;
    if (ofFolder.hidden) name.disabled = isCorpus.checked = false;
  }
  const request = () => ({
    source: source.value,
    is_corpus: isCorpus.checked,
    site: (!name.disabled && name.value.trim()) || null,
    ...(isUrl(source.value) && {
      max_pages: Number(most.value) || null,
      keep_files: keepFiles.checked,
    }),
  });
  const fields = [field("URL, folder or archive", source), ofFolder, field("Name", name), ofCrawl];
  return { path: "private/ingest", fields, request };
}

function refreshFields({ site, source }) {
  const keepsOld = h("input", {
    type: "checkbox",
    onchange: () => (named.hidden = !keepsOld.checked),
  });
  const name = textInput({ value: `${site}-${new Date().toISOString().slice(0, 10)}` });
  const named = h("div", { hidden: true }, field("Name of the new version", name));
  const [keepFiles, keepLabel] = keepFilesBox();
  const fields = [
    h("p.wrap", "It is loaded again from ", h("b", source), ", with the options that it had."),
    h("label.check", keepsOld, "Keep this version too, to compare the two"),
    named,
    isUrl(source) && keepLabel,
  ];
  const request = () => ({
    site,
    beside: keepsOld.checked ? name.value.trim() || name.defaultValue : null,
    keep_files: keepFiles.checked,
  });
  return { path: "private/refresh", fields, request };
}

function folderBrowser(onChoice, signal) {
  const element = h("div.stack.folders");
  function open(steps) {
    const pathTo = (some) => some.join("/") || ".";
    const enter = (some) => () => {
      onChoice(pathTo(some));
      open(some);
    };
    later(element, "Listing…", async () => {
      const found = await get("private/folder", { path: pathTo(steps) }, signal);
      const trail = [database.folder, ...steps].map((step, depth) =>
        h("button.quiet.clip", { onclick: enter(steps.slice(0, depth)) }, `${step}/`),
      );
      const entries = [
        ...found.folders.map((each) =>
          h("button", { onclick: enter([...steps, each]) }, `${each}/`),
        ),
        ...found.archives.map((each) =>
          h("button", { onclick: () => onChoice(pathTo([...steps, each])) }, each),
        ),
      ];
      return [
        h("div.row.small", trail, h("span.soft", `has ${counted(found.pages, "HTML file")}`)),
        entries.length > 0 && h("div.row.small.entries", entries),
      ];
    });
  }
  open([]);
  return element;
}

function progressCard({ source }) {
  const bar = h("progress", { "aria-label": "Progress" });
  const stage = h("span.grow", { "aria-live": "off" });
  const stop = h("button", { onclick: () => post("private/stop", {}).catch(() => {}) }, "Stop");
  function show({ state: now, step }) {
    const [name, done, total] = step ?? ["Starting"];
    const count = step ? `: ${number(done)}${total ? ` of ${number(total)}` : ""}` : "…";
    stop.disabled = now === "stopping";
    stage.textContent = stop.disabled ? "Stopping…" : name + count;
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  }
  const element = h("div.card.stack", h("h2", `Loading ${source}`), bar, h("div.row", stage, stop));
  return { element, show };
}

function summaryOf({ summary, warnings }, old) {
  const card = ({ site, pages, reached, replaced, complete, notes }) =>
    h(
      "div.card.stack",
      h("h2", `${replaced ? "Refreshed" : "Added"} ${site}${complete ? "" : " (incomplete)"}`),
      h("p", `${counted(pages, "page")}, of which the root reaches ${number(reached)}.`),
      notes.map((note) => h("p.soft.small.wrap", withCommands(note))),
      h(
        "div.row",
        old &&
          old.site !== site &&
          h(
            "a.button.primary",
            { href: href("/compare", { old: old.site, new: site }) },
            "See what changed",
          ),
        h("a.button.primary", { href: href("/site", { site }) }, "See its findings"),
        h("a.button", { href: href("/map", { site }) }, "Open the map"),
        h("a.button", { href: href("/search", { site }) }, "Search it"),
      ),
    );
  const skipped = summary.sources.flatMap((source) => source.skipped).slice(0, 100);
  const incomplete = summary.sites.filter(({ complete }) => !complete);
  const line = ({ count, reason, examples }) =>
    h("li.clip", `${number(count)} ${reason}`, h("span.soft", `: ${examples.join(", ")}`));
  return [
    summary.sites.length > 3
      ? h(
          "div.card.stack",
          h("h2", `Added ${counted(summary.sites.length, "site")}`),
          incomplete.length > 0 &&
            h("p.notice", `Incomplete: ${incomplete.map(({ site }) => site).join(", ")}.`),
          h(
            "div.row",
            h("a.button.primary", { href: "/compare?of=clusters" }, "Compare them"),
            h("a.button", { href: "/" }, "See all sites"),
          ),
        )
      : summary.sites.map(card),
    notices(warnings),
    skipped.length > 0 &&
      h("details.small", h("summary.soft", "What is no page"), h("ul", skipped.map(line))),
  ];
}
