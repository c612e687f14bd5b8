// The map's canvas, with its pointer, its keys and its buttons.

import { clamp, counted, dot, fill, h } from "../dom.js";
import { listenForGestures } from "../parts/gestures.js";
import { LINK_TYPES, colourOf } from "../parts/links.js";
import { Camera } from "./camera.js";
import { draw } from "./painter.js";
import { layOut } from "./layout.js";

const DRAWN_TYPES = ["up", "down", "across"];
const STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -20,
  PageDown: 20,
  Home: -Infinity,
  End: Infinity,
};

export class Picture {
  selected = null;
  hovered = null;
  links = [];
  hidden = new Set();
  drawn = { labels: [], dots: [] };

  /** `on` has `select(page, byKey)`, `open(page)`, and `change()` for the camera and the filters. */
  constructor(kernel, on, signal) {
    this.on = on;
    this.layout = layOut(kernel);
    this.camera = new Camera(this.layout, () => this.changed());
    this.tip = h("div.tip.card.small", { hidden: true });
    this.canvas = h("canvas", {
      tabindex: 0,
      role: "application",
      "aria-label": `Map of ${kernel.site}. Arrow keys move from page to page, and Enter opens one.`,
      onkeydown: (event) => this.onKey(event),
      // It has the focus from the start, so a ring shows only when Tab has led here.
      onkeyup: (event) => event.key === "Tab" && this.canvas.classList.add("tabbed"),
      onblur: () => this.canvas.classList.remove("tabbed"),
      ondblclick: (event) => this.zoomInto(event.offsetX, event.offsetY),
      onpointerleave: () => this.hover(-99, -99),
    });
    listenForGestures(this.canvas, {
      pan: (right, down) => this.camera.pan(right, down),
      zoom: (...how) => this.camera.move(this.camera.zoomed(...how)),
      tap: (x, y) => on.select(this.nodeAt(x, y)?.page),
      hover: (x, y) => this.hover(x, y),
    });
    this.filters = [...DRAWN_TYPES, "in"].map((name) => this.filter(name));
    this.element = h("div.map", this.canvas, this.tools(), this.tip);
    const watcher = new ResizeObserver(() => this.measure());
    watcher.observe(this.element);
    signal.addEventListener("abort", () => watcher.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), {
      signal,
    });
  }

  measure() {
    const wasInSight = this.selected && this.camera.shows(this.selected);
    this.camera.resize(this.element.clientWidth, this.element.clientHeight);
    if (wasInSight) this.keepInSight();
  }

  /** A view from another window, or from before `derive`, may lie far from its page. */
  keepInSight() {
    const { camera, selected } = this;
    if (selected && !camera.shows(selected)) camera.move(camera.revealing(selected));
  }

  tools() {
    const button = (text, name, onclick) =>
      h("button", { "aria-label": name, title: name, onclick }, text);
    return h(
      "div.tools.row",
      this.filters,
      h("span.grow"),
      button("−", "Zoom out", () => this.zoomBy(0.5)),
      button("+", "Zoom in", () => this.zoomBy(2)),
      button("Fit", "Fit the whole site", () => this.fit()),
    );
  }

  filter(name) {
    const onclick = () => {
      this.hide(
        this.hidden.has(name)
          ? [...this.hidden].filter((each) => each !== name)
          : [...this.hidden, name],
      );
    };
    if (name === "in")
      return h("button", { name, onclick, title: "Links into the page are dashed" }, "╌ in");
    return h("button", { name, onclick, title: LINK_TYPES[name] }, dot(colourOf(name)), name);
  }

  hide(names) {
    this.hidden = new Set(names);
    for (const button of this.filters) button.ariaPressed = !this.hidden.has(button.name);
    this.changed();
  }

  select(page) {
    this.selected = page ? this.layout.nodeOf.get(page) : null;
    this.links = [];
    this.redraw();
  }

  /** `links` are `{page, type, isIn}`. */
  showLinks(links) {
    this.links = links
      .filter((link) => link.page && DRAWN_TYPES.includes(link.type))
      .map((link) => ({ ...link, node: this.layout.nodeOf.get(link.page) }));
    this.redraw();
  }

  changed() {
    this.tip.hidden = true;
    this.redraw();
    this.on.change();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      const links = this.links.filter(
        ({ type, isIn }) => !this.hidden.has(type) && !(isIn && this.hidden.has("in")),
      );
      this.drawn = draw(this.canvas, this.layout, this.camera, { ...this, links });
    });
  }

  nodeAt(x, y) {
    const { labels, dots } = this.drawn;
    const label = labels.find(
      (spot) => x > spot.x + 6 && x < spot.x + spot.width && Math.abs(y - spot.y) < 10,
    );
    const distance = (spot) => Math.hypot(spot.x - x, spot.y - y);
    return (
      label ??
      dots.filter((spot) => distance(spot) < 14).sort((a, b) => distance(a) - distance(b))[0]
    )?.node;
  }

  hover(x, y) {
    const node = this.nodeAt(x, y);
    if (node !== this.hovered) this.redraw();
    this.hovered = node;
    this.canvas.classList.toggle("over-page", Boolean(node?.page));
    this.tip.hidden = !node?.page;
    if (!node?.page) return;
    const below = node.size > 1 ? ` · ${counted(node.size - 1, "page")} below` : "";
    fill(this.tip, h("div.clip", node.page.title), h("div.clip.soft", node.page.path + below));
    this.tip.style.left = `${clamp(x + 12, 0, this.camera.width - this.tip.offsetWidth - 8)}px`;
    this.tip.style.top = `${y > this.camera.height - 110 ? y - 64 : y + 20}px`;
  }

  zoomBy(factor) {
    const { camera, selected } = this;
    const y = selected ? camera.yOf(selected) : -1;
    const isInSight = y > 0 && y < camera.height;
    camera.glide(
      camera.zoomed(
        factor,
        isInSight ? camera.x(selected.column) : 0,
        isInSight ? y : camera.height / 2,
      ),
    );
  }

  zoomInto(x, y) {
    const node = this.nodeAt(x, y);
    this.camera.glide(node ? this.camera.framing(node) : this.camera.zoomed(3, x, y));
  }

  fit() {
    this.camera.glide({ row: 0, column: 0, zoom: 1 });
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { selected, camera, layout, on } = this;
    const moveTo = (next) => () => {
      let node = selected ? next() : layout.root;
      while (node && !node.page) [node] = node.children;
      if (node?.page) on.select(node.page, true);
    };
    const inColumn = () => {
      const column = layout.columns[selected.column];
      return column[clamp(selected.place + STEPS[event.key], 0, column.length - 1)];
    };
    const action =
      event.key in STEPS
        ? moveTo(inColumn)
        : {
            ArrowLeft: moveTo(() => layout.nodeOf.get(selected.page.parent) ?? layout.root),
            ArrowRight: moveTo(() => selected.children[0]),
            "+": () => this.zoomBy(2),
            "=": () => this.zoomBy(2),
            "-": () => this.zoomBy(0.5),
            0: () => this.fit(),
            " ": () => selected && camera.glide(camera.framing(selected)),
            Enter: () => selected && on.open(selected.page),
            Escape: () => on.select(undefined, true),
          }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
