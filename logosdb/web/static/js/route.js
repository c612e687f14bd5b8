// The address bar holds the state of every view.

export function href(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = String(new URLSearchParams(given)).replaceAll("%2F", "/");
  return search ? `${path}?${search}` : path;
}

export const parameters = () => Object.fromEntries(new URLSearchParams(location.search));

/** Moves to another view or state, as a step that Back undoes. */
export function go(url, { replace = false } = {}) {
  const isSame = url === location.pathname + location.search + location.hash;
  history[replace || isSame ? "replaceState" : "pushState"]({}, "", url);
  dispatchEvent(new Event("route"));
}

/** Notes in the address what the view already shows. */
export function remember(changes, hash = location.hash) {
  const url = href(location.pathname, { ...parameters(), ...changes }) + hash;
  history.replaceState(history.state, "", url);
}

const visits = new Map();
const scrolled = new Map();
let current = {};

/** What Back brings back and the address does not hold, such as how far a list was scrolled. */
export const visit = () => current;

/** Ends the visit that showed, and begins that of the history's present entry. */
export function arrive() {
  for (const [name, element] of scrolled) current[name] = element.scrollTop;
  scrolled.clear();
  if (!history.state?.id) history.replaceState({ id: Math.random() }, "");
  const { id } = history.state;
  current = visits.get(id) ?? visits.set(id, {}).get(id);
}

/** Call it once `element` has its content. Returns whether there was a place to go back to. */
export function keepScroll(element, name = "scroll") {
  scrolled.set(name, element);
  if (name in current) element.scrollTop = current[name];
  return name in current;
}

export function setTitle(...parts) {
  document.title = [...parts, "logosdb"].filter(Boolean).join(" · ");
}

export function followLinks() {
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='/']");
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
}
