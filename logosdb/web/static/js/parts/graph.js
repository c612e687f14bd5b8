// A query's result as a picture of nodes and arrows.

import { clamp, counted, dot, h, number, shortened, state } from "../dom.js";
import { spreadOut } from "./forces.js";
import { listenForGestures } from "./gestures.js";
import { LINK_TYPES, colourOf } from "./links.js";
import { nameOf, pageHref } from "./result-table.js";
import { markColour } from "./stored-frame.js";

const MOST_NODES = 300;
const MOST_ARROWS = 2000;
const RADIUS = 9;

/** The result's own nodes, or else those that its columns `source` and `target` name. */
export function graphOf({ graph, columns, rows }) {
  if (graph.nodes.length || !columns.includes("source") || !columns.includes("target"))
    return graph;
  const names = [
    ...new Set(rows.flatMap(({ source, target }) => [String(source), String(target)])),
  ];
  const place = new Map(names.map((name, index) => [name, index]));
  return {
    nodes: names.map((name) => ({ labels: [], properties: { name } })),
    relationships: rows.map(({ source, target, type }) => ({
      start: place.get(String(source)),
      end: place.get(String(target)),
      type: String(type ?? "source to target"),
      properties: {},
    })),
  };
}

export function graphPicture(graph) {
  if (!graph.nodes.length) {
    return state(
      "This result has no nodes",
      "Return nodes with their relationships, or paths, or two columns named source and target.",
      h("pre", "MATCH way = (:Page)-[:PARENT_OF]->(:Page)\nRETURN way LIMIT 50"),
    );
  }
  const nodes = graph.nodes.slice(0, MOST_NODES);
  const kindOf = ({ type, properties }) => (type === "LINKS_TO" && properties.type) || type;
  const among = graph.relationships.filter(
    ({ start, end }) => start < MOST_NODES && end < MOST_NODES,
  );
  const distinct = [
    ...new Map(among.map((each) => [`${each.start} ${each.end} ${kindOf(each)}`, each])).values(),
  ];
  const arrows = distinct.slice(0, MOST_ARROWS);
  const points = spreadOut(nodes.length, arrows);
  const labels = [...new Set(nodes.map((node) => node.labels.join(":")))];
  const nodeColour = (label) =>
    label === "Page" || !label ? "var(--accent)" : markColour(labels.indexOf(label));
  const arrowColour = (kind) => (Object.hasOwn(LINK_TYPES, kind) ? colourOf(kind) : "var(--soft)");

  const arrow = (each) =>
    h(
      "path.edge",
      { d: arrowPath(points[each.start], points[each.end]), "--colour": arrowColour(kindOf(each)) },
      h("title", kindOf(each)),
    );
  const names = nodes.map((node) => h("text", shortened(nameOf(node), 26)));
  const circle = (node, index) => {
    const { x, y } = points[index];
    const parts = [
      h("circle", { r: RADIUS, "--colour": nodeColour(node.labels.join(":")) }),
      names[index],
    ];
    const holder = document.createElementNS(
      "http://www.w3.org/2000/svg",
      pageHref(node) ? "a" : "g",
    );
    if (pageHref(node)) holder.setAttribute("href", pageHref(node));
    holder.append(...parts, h("title", nameOf(node)));
    return h("g", { transform: `translate(${x} ${y})` }, holder);
  };
  const picture = h(
    "svg.graph.scroll",
    { tabindex: 0, role: "group", "aria-label": "Graph" },
    arrows.map(arrow),
    // Hubs come last, so that no circle covers their names.
    [...nodes.keys()]
      .sort((one, other) => points[one].degree - points[other].degree)
      .map((index) => circle(nodes[index], index)),
  );
  makeMovable(picture, points, (...view) => placeNames(names, points, ...view));

  const isCut = graph.nodes.length > nodes.length || distinct.length > arrows.length;
  const legend = h(
    "div.row.legend",
    labels.filter(Boolean).map((label) => h("span", dot(nodeColour(label)), label)),
    [...new Set(arrows.map(kindOf))].map((kind) => h("span", dot(arrowColour(kind)), `${kind} →`)),
    h("span.soft", `${counted(nodes.length, "node")}, ${counted(arrows.length, "arrow")}`),
  );
  return [
    picture,
    legend,
    isCut &&
      h("p.notice", `Only a part is drawn. The result has ${number(graph.nodes.length)} nodes.`),
  ];
}

/** It bows a little, so that the way back has an arrow of its own. */
function arrowPath(from, to) {
  if (from === to) return `M${from.x - 5} ${from.y - 8}a10 10 0 1 1 10 0`;
  const control = {
    x: (from.x + to.x) / 2 + (to.y - from.y) * 0.1,
    y: (from.y + to.y) / 2 - (to.x - from.x) * 0.1,
  };
  const angle = Math.atan2(to.y - control.y, to.x - control.x);
  const back = (point, length, turn) => ({
    x: point.x - length * Math.cos(angle + turn),
    y: point.y - length * Math.sin(angle + turn),
  });
  const tip = back(to, 11, 0);
  const [start, bend, end, left, right] = [
    from,
    control,
    tip,
    back(tip, 8, 0.45),
    back(tip, 8, -0.45),
  ].map(({ x, y }) => `${x} ${y}`);
  return `M${start}Q${bend} ${end}M${left}L${end}L${right}`;
}

/**
 * Each takes a side of its node that is free, hubs first. One that finds none shows on hover.
 * None reaches further than `reach` to the left or right of `middle`.
 */
function placeNames(names, points, scale, middle, reach) {
  const unit = 1 / clamp(scale, 0.3, 1); // as the style sheet keeps names readable
  const taken = points.map(({ x, y }) => ({ x, y, width: 2 * RADIUS, height: 2 * RADIUS }));
  const widths = names.map((name) => name.getComputedTextLength() + 6 * unit);
  for (const index of [...points.keys()].sort((a, b) => points[b].degree - points[a].degree)) {
    const [{ x, y }, width, height] = [points[index], widths[index], 18 * unit];
    const [aside, apart] = [RADIUS + 1 + width / 2, RADIUS + 1 + height / 2];
    const sides = [
      [0, apart],
      [0, -apart],
      [aside, 0],
      [-aside, 0],
    ];
    const isFree = ([right, down]) =>
      Math.abs(x + right - middle) + width / 2 < reach &&
      taken.every(
        (box) =>
          Math.abs(x + right - box.x) > (width + box.width) / 2 ||
          Math.abs(y + down - box.y) > (height + box.height) / 2,
      );
    const free = sides.find(isFree);
    const [right, down] = free ?? sides[0];
    if (free) taken.push({ x: x + right, y: y + down, width, height });
    names[index].setAttribute("x", right);
    names[index].setAttribute("y", down);
    names[index].classList.toggle("crowded", !free);
  }
}

function makeMovable(picture, points, onScale) {
  let scaled;
  const span = (axis) =>
    [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis])));
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const [whole, high] = [Math.max(640, right - left + 200), Math.max(380, bottom - top + 90)];
  const view = { x: (left + right) / 2, y: (top + bottom) / 2, zoom: 1 };
  const scale = () => picture.getScreenCTM().a;
  function show() {
    const [width, height] = [whole / view.zoom, high / view.zoom];
    picture.setAttribute(
      "viewBox",
      `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`,
    );
    // Names stay readable however small the picture is.
    const shrunk = Math.min(picture.clientWidth / width, picture.clientHeight / height) || 1;
    picture.style.setProperty("--scale", shrunk);
    const reach = Math.max(whole, picture.clientWidth / shrunk) / 2;
    if (picture.isConnected && shrunk !== scaled)
      onScale((scaled = shrunk), (left + right) / 2, reach);
  }
  function pan(toRight, down) {
    view.x += toRight / scale();
    view.y += down / scale();
    show();
  }
  function zoom(factor, x = picture.clientWidth / 2, y = picture.clientHeight / 2) {
    const offset = [x - picture.clientWidth / 2, y - picture.clientHeight / 2];
    pan(...offset);
    view.zoom = clamp(view.zoom * factor, 0.5, 12);
    show();
    pan(-offset[0], -offset[1]);
  }
  listenForGestures(picture, { pan, zoom });
  picture.addEventListener("keydown", (event) => {
    const step = {
      ArrowLeft: [-60, 0],
      ArrowRight: [60, 0],
      ArrowUp: [0, -60],
      ArrowDown: [0, 60],
    }[event.key];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
    event.preventDefault();
    if (step) pan(...step);
    else zoom(factor);
  });
  new ResizeObserver(show).observe(picture);
  show();
}
