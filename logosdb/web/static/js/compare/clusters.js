// The sites in groups of similar ones, and how two of them answer to each other.

import { getBlob } from "../api.js";
import { once, sites } from "../catalog.js";
import {
  chooser,
  clamp,
  counted,
  downloadButton,
  h,
  inPortions,
  later,
  notices,
  section,
  table,
} from "../dom.js";
import { go, href, keepScroll, parameters } from "../route.js";

const BASES = [
  ["structure", "By structure"],
  ["function", "By function"],
  ["both", "By both"],
];
const MOST_GROUPS = 30;
const MOST_NAMED = 26;

const address = (changes) => href("/compare", { ...parameters(), ...changes });
const distanceText = (distance) => distance?.toFixed(2) ?? "";

export function clustersPart(main, signal) {
  const { on = "structure", groups = "", a, b } = parameters();
  const basis = chooser("Basis", BASES, on, (value) => go(address({ on: value })));
  const result = (build) =>
    later(h("div.stack.sections"), "Comparing…", build, () => keepScroll(main));
  if (a && b) {
    return [
      h(
        "div.row.filters",
        basis,
        h("a.button", { href: address({ a: null, b: null }) }, "All clusters"),
      ),
      result(async () => alignmentOf(a, b, await once("private/alignment", { a, b, on }, signal))),
    ];
  }
  const counts = sites
    .slice(0, MOST_GROUPS)
    .map((_, index) => [`${index + 1}`, counted(index + 1, "cluster")]);
  const file = (subject) => () => getBlob("private/comparison", { subject, on, groups });
  return [
    h(
      "div.row.filters",
      basis,
      chooser("Clusters", [["", "As many clusters as fit"], ...counts], groups, (value) =>
        go(address({ groups: value })),
      ),
      h("span.grow"),
      downloadButton("Download report", "clusters.html", file("report")),
      downloadButton("Clusters as CSV", "clusters.csv", file("clusters")),
      downloadButton("Distances as CSV", "distances.csv", file("distances")),
    ),
    result(async () => clustersOf(await once("private/clusters", { on, groups }, signal))),
  ];
}

function clustersOf({ clusters, nearest, matrix, warnings }) {
  const neighbours = new Map(nearest.map((row) => [row.a, row]));
  const member = ({ site }) => {
    const { b, distance } = neighbours.get(site);
    return h(
      "li",
      h("a.clip", { href: href("/map", { site }) }, site),
      h("span.grow"),
      h(
        "a.clip.soft.small",
        { href: address({ a: site, b }) },
        `${distanceText(distance)} to ${b}`,
      ),
    );
  };
  const card = ([cluster, rows]) => {
    const list = h("ul");
    return h(
      "li.card.stack.cluster",
      h("h2", `Cluster ${cluster} `, h("span.soft", `· ${counted(rows.length, "site")}`)),
      h(
        "p.row",
        rows[0].shares.map((trait) => h("span.chip", trait)),
      ),
      h("div.links.largest", list, inPortions(list, rows, member, 8, `cluster ${cluster}`)),
    );
  };
  const about = "A distance is 0 for a copy, and at most 1. Each site is listed with its nearest.";
  return [
    notices(warnings),
    h("p.soft", about),
    h("ul.sites", [...Map.groupBy(clusters, (row) => row.cluster)].map(card)),
    matrix && section("All distances", matrixPicture(clusters, matrix)),
  ];
}

/** A square for each pair, the darker the nearer. */
function matrixPicture(rows, matrix) {
  const cell = Math.ceil(560 / rows.length);
  const canvas = h("canvas", {
    width: cell * rows.length,
    height: cell * rows.length,
    role: "img",
    "aria-label": "The matrix of distances",
  });
  const caption = h("p.soft.small.clip", "The darker, the nearer. Click a pair to align it.");
  const context = canvas.getContext("2d");
  matrix.forEach((distances, row) =>
    distances.forEach((distance, column) => {
      context.fillStyle = `hsl(241 55% ${28 + 70 * Math.sqrt(distance)}%)`;
      context.fillRect(column * cell, row * cell, cell, cell);
    }),
  );
  context.strokeStyle = "#dd6410";
  context.lineWidth = 2;
  for (const members of Map.groupBy(rows, (row) => row.cluster).values()) {
    const [start, size] = [rows.indexOf(members[0]) * cell + 1, members.length * cell - 2];
    context.strokeRect(start, start, size, size);
  }
  const pairAt = ({ offsetX, offsetY }) => {
    const [row, column] = [offsetY, offsetX].map((offset) =>
      clamp(Math.floor((offset / canvas.clientWidth) * rows.length), 0, rows.length - 1),
    );
    return { a: rows[row].site, b: rows[column].site, distance: matrix[row][column] };
  };
  canvas.onpointermove = (event) => {
    const { a, b, distance } = pairAt(event);
    caption.textContent = `${a} and ${b}: ${distanceText(distance)}`;
  };
  canvas.onclick = (event) => {
    const { a, b } = pairAt(event);
    if (a !== b) go(address({ a, b }));
  };
  const names = rows.length <= MOST_NAMED && rows.map(({ site }) => h("span.clip", site));
  return [caption, h("div.matrix", canvas, names && h("div.names.small", names))];
}

function alignmentOf(a, b, { distance, rows, warnings }) {
  const link = (site, page) =>
    page === null
      ? h("span.soft", "lacks it")
      : h("a", { href: href("/page", { site, page }) }, page);
  const cells = (row) => [
    row.category ?? `Level ${row.level}`,
    link(a, row.a),
    link(b, row.b),
    distanceText(row.distance),
  ];
  const columns = [
    { name: "Place" },
    { name: a },
    { name: b },
    { name: "Distance", numeric: true },
  ];
  return [
    h("h2", `${a} and ${b}: distance ${distanceText(distance)}`),
    notices(warnings),
    table("Alignment", columns, rows, cells),
  ];
}
