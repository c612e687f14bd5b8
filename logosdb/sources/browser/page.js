// Runs in each page before its own scripts. It tells when the page is at rest, and what it shows.
(() => {
  const QUIET_MS = 100;
  const SHORT_TIMER_MS = 2500;
  const LONGEST_CHAIN = 3; // a longer chain of timers is a clock or a poll
  const MOST_RETEXTS = 3;
  const MOST_SCROLL_STEPS = 60;

  const { setTimeout, clearTimeout, setInterval, requestAnimationFrame, requestIdleCallback } = window;
  const { replaceState } = history;
  const now = performance.now.bind(performance);
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const frame = () => new Promise((done) => requestAnimationFrame(done));
  const idle = () => new Promise((done) => requestIdleCallback(done, { timeout: QUIET_MS }));

  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
    delete window[name];
  }
  window.open = () => null;
  window.print = HTMLFormElement.prototype.submit = () => {};
  addEventListener("submit", (event) => event.preventDefault(), true);

  let changedAt = now();
  let retexts = new WeakMap();
  const observer = new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      const elements = [...addedNodes].filter((node) => node instanceof Element).length;
      if (!elements) retexts.set(target, (retexts.get(target) ?? 0) + 1);
      if (elements || retexts.get(target) <= MOST_RETEXTS) changedAt = now();
    }
  });
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true });
  observe(document);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observe(root);
    return root;
  };

  // By id, whether a timer is worth waiting for.
  const timers = new Map();
  let chain = 0;
  const tracked = (start, repeats) => (work, ms = 0, ...values) => {
    if (typeof work !== "function") return start(work, ms);
    const depth = chain + 1;
    const id = start(() => {
      if (timers.get(id)) changedAt = Math.max(changedAt, now() - QUIET_MS / 2);
      if (repeats) timers.set(id, false);
      else timers.delete(id);
      chain = repeats ? LONGEST_CHAIN : depth;
      try {
        work.apply(window, values);
      } finally {
        chain = 0;
      }
    }, ms);
    timers.set(id, depth <= LONGEST_CHAIN && ms <= SHORT_TIMER_MS / (repeats ? 5 : depth));
    return id;
  };
  window.setTimeout = tracked(setTimeout, false);
  window.setInterval = tracked(setInterval, true);
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  let heedsScrolling = false;
  const scrolled = new Set();
  let heedsHistory = false;
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    heedsScrolling ||= type === "scroll" || type === "scrollend";
    heedsHistory ||= type === "popstate" || type === "navigate";
    return listen.call(this ?? window, type, ...rest);
  };
  const watch = IntersectionObserver.prototype.observe;
  IntersectionObserver.prototype.observe = function (target) {
    heedsScrolling = true;
    return watch.call(this, target);
  };

  function* elements(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* elements(element.shadowRoot);
    }
  }

  const isBusy = () =>
    document.readyState === "loading" || now() - changedAt < QUIET_MS || [...timers.values()].includes(true);

  // Waits for at most `ms`, so that the caller keeps the clock.
  async function rest(ms) {
    const end = now() + ms;
    changedAt = Math.max(changedAt, now() - QUIET_MS / 2);
    while (now() < end) {
      await pause(QUIET_MS / 4);
      if (!isBusy() && (await idle(), !isBusy())) return { isQuiet: true, hasTimers: timers.size > 0 };
    }
    return { isQuiet: false, hasTimers: true };
  }

  // Scrolls all that scrolls to its end, a screen at a time. Returns whether anything moved.
  async function scroll() {
    const all = [...elements()];
    if (!heedsScrolling && !window.onscroll && !document.onscroll && !all.some((it) => it.onscroll)) return false;
    const hasMore = (box) => box.scrollTop + box.clientHeight < box.scrollHeight - 1;
    const scrolls = (box) => box === document.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflowY);
    let boxes = all.filter((box) => box.clientHeight && hasMore(box) && scrolls(box));
    for (const box of boxes) scrolled.add(box);
    const hasMoved = boxes.length > 0;
    for (let step = 0; boxes.length && step < MOST_SCROLL_STEPS; step++) {
      for (const box of boxes) box.scrollBy({ top: box.clientHeight, behavior: "instant" });
      await frame();
      await frame();
      boxes = boxes.filter(hasMore);
    }
    if (hasMoved) changedAt = now();
    return hasMoved;
  }

  // The children that are shown: a shadow root stands in its host, and what is slotted in its slot.
  function shown(node) {
    const children = [...(node.shadowRoot ?? node).childNodes];
    return children.flatMap(function unslotted(child) {
      const isInShadow = child.getRootNode() !== document;
      if (child instanceof HTMLSlotElement && isInShadow) {
        return child.assignedNodes({ flatten: true }).flatMap(unslotted);
      }
      return child.localName === "noscript" || (child.localName === "style" && isInShadow) ? [] : [child];
    });
  }

  function html(leftFor, most) {
    // In a document with no window, a copy loads nothing and runs nothing.
    const inert = document.implementation.createHTMLDocument("");
    const top = inert.importNode(document.documentElement);
    const pending = [[document.documentElement, top]];
    while (pending.length) {
      const [node, copy] = pending.pop();
      for (const child of shown(node)) {
        const isTemplate = child instanceof HTMLTemplateElement;
        pending.push([child, copy.appendChild(inert.importNode(child, isTemplate))]);
      }
    }
    if (leftFor && !top.querySelector("meta[http-equiv=refresh i]")) {
      const refresh = Object.assign(inert.createElement("meta"), { httpEquiv: "refresh", content: `0; url=${leftFor}` });
      (top.querySelector("head") ?? top).append(refresh);
    }
    const text = (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "") + top.outerHTML;
    return text.length > most ? null : text;
  }

  // Ends the page's work, and gives the tab the URL that is to be loaded next.
  function leave(url) {
    timers.forEach((_, id) => clearTimeout(id));
    history.scrollRestoration = "manual";
    replaceState.call(history, null, "", url);
  }

  // Goes to a route as a click on a link would.
  function follow(url) {
    for (const box of scrolled) box.scrollTo({ top: 0, behavior: "instant" });
    scrolled.clear();
    retexts = new WeakMap();
    changedAt = now();
    location.replace(url);
  }

  const has = (selector) => {
    for (const element of elements()) if (element.matches(selector)) return true;
    return false;
  };
  const place = () => [location.href, heedsHistory || Boolean(window.onpopstate), document.title];
  Object.defineProperty(window, "__logosdb", { value: Object.freeze({ rest, scroll, html, has, place, leave, follow }) });
})();
