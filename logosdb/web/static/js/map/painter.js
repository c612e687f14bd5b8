// Painting the map. The work of a frame is bounded by the pixels, and not by the pages: what would
// fall on the same spot is painted once, and labels go to the largest subtrees that have room.

import { clamp, number } from "../dom.js";
import { drawLinks } from "./link-painter.js";

const LABEL_HEIGHT = 19;
const FONT = "13px system-ui, sans-serif";
const BRANCHING = 0.78; // the share of a column after which a page's branches part
const COLOURS = [
  "ground",
  "card",
  "ink",
  "soft",
  "branch",
  "accent",
  "on-accent",
  "kernel",
  "up",
  "down",
  "across",
];

/** The node that the unreached pages hang from. */
const isLimbo = (node) => !node.page && !node.parent;

/** Paints a frame. Returns the labels and the dots that it drew, for the pointer to hit. */
export function draw(canvas, layout, camera, { selected, hovered, links }) {
  const pen = preparedPen(canvas, camera);
  const style = getComputedStyle(canvas);
  const colours = Object.fromEntries(
    COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  );
  const lineage = new Set();
  for (let node = selected; node; node = node.parent) lineage.add(node);
  const linked = new Map(links.map((link) => [link.node, link.type]));
  const scene = { pen, camera, colours, selected, hovered, lineage, linked };

  const first = Math.max(0, Math.floor(camera.view.column) - 1);
  const last = Math.ceil(camera.view.column + camera.width / camera.columnWidth());
  const columns = layout.columns.slice(first, last + 1).map((column) => inSight(scene, column));
  for (const spots of columns) drawBranches(scene, spots);
  if (selected) drawLinks(scene, links);
  for (const spots of columns) drawDots(scene, spots);
  const labels = columns.flatMap((spots, index) =>
    withRoom(spots).map((spot) => drawLabel(scene, spot, columns[index + 1] ?? [])),
  );
  drawScrollMark(scene, layout);
  return { labels, dots: columns.flat() };
}

function preparedPen(canvas, { width, height }) {
  const [wide, high] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== wide || canvas.height !== high)
    Object.assign(canvas, { width: wide, height: high });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.textBaseline = "middle";
  return pen;
}

/** For each line of pixels, the column's most important page there. */
function inSight({ camera, selected, lineage, linked }, column) {
  const rowHeight = camera.rowHeight();
  const from = camera.view.row - 40 / rowHeight;
  const to = camera.view.row + (camera.height + 40) / rowHeight;
  const x = camera.x(column[0].column);
  const spots = [];
  for (const node of column) {
    if (node.top + node.rows <= from || node.top >= to) continue;
    const y = camera.yOf(node);
    const rank =
      node.size + (node === selected ? 3e9 : lineage.has(node) ? 2e9 : linked.has(node) ? 20 : 0);
    if (Math.round(y) !== Math.round(spots.at(-1)?.y)) spots.push({ node, x, y, rank });
    else if (rank > spots.at(-1).rank) spots[spots.length - 1] = { node, x, y, rank };
  }
  return spots;
}

function drawBranches({ pen, camera, colours, lineage }, spots) {
  const width = camera.columnWidth();
  const branch = ({ node, x, y }) => {
    const from = camera.yOf(node.parent);
    const fork = x - width * (1 - BRANCHING);
    pen.moveTo(fork, from);
    pen.bezierCurveTo((fork + x) / 2, from, (fork + x) / 2, y, x, y);
  };
  const stem = ({ node, x }) => {
    pen.moveTo(x - width, camera.yOf(node.parent));
    pen.lineTo(x - width * (1 - BRANCHING), camera.yOf(node.parent));
  };
  const stroke = (some, colour, lineWidth, dashes) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth });
    pen.setLineDash(dashes);
    let before = null;
    for (const spot of some) {
      const gap = spot.y - (before?.y ?? -Infinity);
      const isSibling = spot.node.parent === before?.node.parent;
      if (gap < 5) continue;
      pen.globalAlpha = gap < 8 ? 0.5 : 1;
      pen.beginPath();
      if (!isSibling) stem(spot);
      branch(spot);
      pen.stroke();
      before = spot;
    }
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  };
  stroke(
    spots.filter(({ node }) => node.parent && !isLimbo(node.parent)),
    colours.branch,
    1,
    [],
  );
  stroke(
    spots.filter(({ node }) => node.parent && isLimbo(node.parent)),
    colours.branch,
    1,
    [2, 4],
  );
  stroke(
    spots.filter(({ node }) => node.parent && !isLimbo(node.parent) && lineage.has(node)),
    colours.kernel,
    2,
    [],
  );
}

function drawDots({ pen, camera, colours, selected, linked }, spots) {
  const paint = ({ node, x, y }, colour, least) => {
    const radius = clamp(node.rows * camera.rowHeight() * 0.3, least, node.children.length ? 5 : 4);
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 7);
    pen.fill();
  };
  const paintApart = (some, colourOf, least) => {
    let before = -Infinity;
    for (const spot of some) {
      if (spot.y - before < 1.5) continue;
      paint(spot, colourOf(spot.node), least);
      before = spot.y;
    }
  };
  paintApart(
    spots.filter(({ node }) => node.page),
    (node) => (node.children.length ? colours.kernel : colours.soft),
    1.3,
  );
  paintApart(
    spots.filter(({ node }) => linked.has(node)),
    (node) => colours[linked.get(node)],
    2.5,
  );
  for (const spot of spots) if (spot.node === selected) paint(spot, colours.accent, 6.5);
}

/** Those of a column's pages that get a label. */
function withRoom(spots) {
  const taken = new Set();
  return spots
    .toSorted((one, other) => other.rank - one.rank)
    .filter(({ y }) => {
      const middle = Math.round(y);
      if (taken.has(middle)) return false;
      for (let near = 1 - LABEL_HEIGHT; near < LABEL_HEIGHT; near++) taken.add(middle + near);
      return true;
    });
}

function drawLabel(
  { pen, camera, colours, selected, hovered, lineage },
  { node, x, y },
  nextColumn,
) {
  const isSelected = node === selected;
  const column = camera.columnWidth();
  const isFree =
    !node.children.length && !nextColumn.some((spot) => Math.abs(spot.y - y) < LABEL_HEIGHT - 1);
  const most = isFree
    ? clamp(camera.width - x - 34, column * 0.6, 420)
    : column * (node.children.length ? BRANCHING : 0.9) - 14;
  pen.font = `11px system-ui, sans-serif`;
  const below = node.size > 1 && camera.rowHeight() < LABEL_HEIGHT ? number(node.size - 1) : "";
  const belowWidth = below ? pen.measureText(below).width + 6 : 0;
  pen.font = `${node.page ? "" : "italic "}${lineage.has(node) ? "600 " : ""}${FONT}`;
  const text = fitted(pen, node, most - belowWidth);
  const width = pen.measureText(text).width + belowWidth + 10;
  pen.fillStyle = isSelected ? colours.accent : node === hovered ? colours.card : colours.ground;
  pen.globalAlpha = isSelected ? 1 : 0.9;
  pen.beginPath();
  pen.roundRect(x + 8, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 5);
  pen.fill();
  pen.globalAlpha = 1;
  pen.fillStyle = isSelected
    ? colours["on-accent"]
    : node === hovered
      ? colours.accent
      : colours.ink;
  pen.fillText(text, x + 13, y + 0.5);
  pen.font = `11px system-ui, sans-serif`;
  if (!isSelected) pen.fillStyle = colours.soft;
  pen.fillText(below, x + 9 + width - belowWidth, y + 1);
  return { node, x, y, width: width + 8 };
}

/** The end gives way. Where another label begins alike, the middle does, so that the two differ. */
function fitted(pen, node, most) {
  const letters = [...node.label.slice(0, 300)];
  const longest = (shorten) => {
    let text = letters.join("");
    for (
      let width, kept = letters.length;
      kept > 2 && (width = pen.measureText(text).width) > most;
    ) {
      kept = Math.max(2, Math.min(kept - 1, Math.floor((kept * most) / width)));
      text = shorten(kept);
    }
    return text;
  };
  // “Chapter 34” cut to “Chapter 3” would name another page, so a number is kept whole or dropped.
  const isInNumber = (at) => /\d\d/.test(letters[at - 1] + letters[at]);
  const start = (end) => (isInNumber(end) ? start(end - 1) : letters.slice(0, end).join(""));
  const rest = (from) => (isInNumber(from) ? rest(from + 1) : letters.slice(from).join(""));
  const text = longest((kept) => `${start(kept).trimEnd()}…`);
  const beginsAlike = (label) => label?.startsWith(text.slice(0, -1));
  if (text === node.label || !node.alike.some(beginsAlike)) return text;
  return longest((kept) => {
    const first = Math.floor(kept / 3);
    return `${start(first)}…${rest(letters.length - kept + first)}`;
  });
}

/** Like a scroll bar, it tells which part of the site is in sight. */
function drawScrollMark({ pen, camera, colours }, layout) {
  const share = camera.room / camera.rowHeight() / layout.rows;
  if (share > 0.99) return;
  const length = Math.max(18, share * camera.height);
  const top = ((camera.height - length) * camera.view.row) / (layout.rows * (1 - share));
  pen.fillStyle = colours.branch;
  pen.beginPath();
  pen.roundRect(camera.width - 8, top, 4, length, 2);
  pen.fill();
}
