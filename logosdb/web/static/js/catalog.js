// The database as it is now, and what has been fetched from it.

import { get, getText } from "./api.js";
import { clamp } from "./dom.js";
import { Kernel } from "./kernel.js";
import { href } from "./route.js";
import { useDatabase } from "./shell.js";

const POLL_MS = 2000;
const SETTLE_MS = 400;

export let sites = [];
/** Has `location`, `version`, `is_loading`, and the `folder` to load from, where that is offered. */
export let database = {};
export const siteNamed = (name) => sites.find((site) => site.site === name);

/** A URL as seen from the folder of the site's root, if it lies there. */
export function withinSite(name, url) {
  const folder = siteNamed(name)?.root.replace(/[^/]*$/, "");
  return (folder && url.startsWith(folder) && url.slice(folder.length)) || url;
}

/** Changes when the site is ingested or derived again. */
export const versionOf = (name) => JSON.stringify(siteNamed(name));

let wake = () => {};
export const lookAgain = () => wake();

/**
 * Calls `on.answer()` or `on.failure(error)` now, and then while the tab is visible. Calls
 * `on.outdated()` when a write has changed something that the view shows.
 */
export async function watchDatabase(on) {
  const sleep = (time) => new Promise((resolve) => setTimeout((wake = resolve), time));
  for (let pause = POLL_MS; ; await sleep(pause)) {
    if (document.hidden && database.location) continue;
    const [start, before] = [performance.now(), database.version];
    try {
      ({ sites, ...database } = await get("private/database"));
    } catch (error) {
      on.failure(error);
      continue;
    }
    useDatabase(database.location);
    on.answer();
    // A database of many sites is slow to list, and is asked less often.
    pause = clamp((performance.now() - start) * 4, POLL_MS, 5 * POLL_MS);
    // On Neo4j a command writes many times, so only the last is worth a look.
    if (database.version !== before) pause = SETTLE_MS;
    else checkShown(on.outdated);
  }
}

const kept = new Map();
let shown = new Set();
export const forgetShown = () => (shown = new Set());

/** Asks for something that the view shows, and that is checked after each write. */
function read(path, query, signal, prepare = (answer) => answer) {
  const entry = { path, query, signal, version: database.version };
  entry.answer = getText(path, query, signal).then((text) => {
    Object.assign(entry, { text, signal: null });
    return prepare(JSON.parse(text));
  });
  shown.add(entry);
  return entry;
}

export const watched = (path, query, signal) => read(path, query, signal).answer;

/** The same, but kept for other views. An answer that failed or was given up is asked anew. */
export function once(path, query, signal, prepare) {
  const key = href(path, query);
  let entry = kept.get(key);
  if (!entry || entry.version !== database.version || entry.signal?.aborted) {
    const mine = (entry = read(path, query, signal, prepare));
    kept.set(key, mine);
    mine.answer.catch(() => kept.get(key) === mine && kept.delete(key));
  }
  shown.add(entry);
  return entry.answer;
}

let isChecking = false;

async function checkShown(onOutdated) {
  if (isChecking) return;
  isChecking = true;
  const [entries, { version }] = [shown, database];
  for (const entry of entries) {
    if (entry.version === version || entry.text === undefined || entries !== shown) continue;
    const text = await getText(entry.path, entry.query).catch(() => entry.text);
    if (text === entry.text) entry.version = version;
    else if (entries === shown) onOutdated();
  }
  isChecking = false;
}

export const statsOf = (site, signal) => once("stats", { site }, signal);
export const findingsOf = (site, signal) => once("private/findings", { site }, signal);
export const kernelOf = (site) =>
  once("private/kernel", { site }, null, (rows) => new Kernel(site, rows));
