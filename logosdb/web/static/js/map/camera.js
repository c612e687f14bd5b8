// Which part of the map shows. Zooming spreads the rows; columns widen only a little, and text
// never scales, so it stays readable.

import { clamp } from "../dom.js";

export const MARGIN = { top: 14, bottom: 50, left: 26 };
export const READABLE_ROW = 26;
const TALLEST_ROW = 130;
const GLIDE_MS = 260;

export class Camera {
  /** `row` and `column` are at the top left, and `zoom` is 1 where the whole site fits. */
  view = { row: 0, column: 0, zoom: 1 };
  width = 1;
  height = 1;

  constructor(layout, onMove) {
    this.layout = layout;
    this.onMove = onMove;
  }

  get room() {
    return Math.max(40, this.height - MARGIN.top - MARGIN.bottom);
  }

  rowHeight(zoom = this.view.zoom) {
    return Math.min(72, this.room / this.layout.rows) * zoom;
  }

  columnWidth(zoom = this.view.zoom) {
    const fitting = clamp(
      (this.width - MARGIN.left) / this.layout.columns.length,
      this.width > 600 ? 215 : 170,
      330,
    );
    return Math.max(fitting, Math.min(fitting * zoom ** 0.12, 270, this.width * 0.48));
  }

  x = (column) => MARGIN.left + (column - this.view.column) * this.columnWidth();
  y = (row) => MARGIN.top + (row - this.view.row) * this.rowHeight();

  /** A page stays in sight as long as any of its subtree does. */
  yOf(node) {
    const [top, bottom] = [this.y(node.top), this.y(node.top + node.rows)];
    const inset = Math.min((bottom - top) / 2, 20);
    const middleInSight =
      (Math.max(top, MARGIN.top) + Math.min(bottom, MARGIN.top + this.room)) / 2;
    return clamp(middleInSight, top + inset, bottom - inset);
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    this.move(this.view);
  }

  move(view) {
    cancelAnimationFrame(this.gliding);
    this.goal = null;
    this.view = this.bounded(view);
    this.onMove();
  }

  bounded({ row, column, zoom }) {
    zoom = this.boundedZoom(zoom);
    const spareRows = this.layout.rows - this.room / this.rowHeight(zoom);
    const spareColumns =
      this.layout.columns.length - (this.width - MARGIN.left) / this.columnWidth(zoom);
    return {
      zoom,
      row: spareRows < 0 ? spareRows / 2 : clamp(row, 0, spareRows),
      column: clamp(column, 0, Math.max(0, spareColumns)),
    };
  }

  boundedZoom(zoom) {
    return clamp(zoom, 1, TALLEST_ROW / this.rowHeight(1));
  }

  pan(right, down) {
    const { row, column, zoom } = this.view;
    this.move({
      zoom,
      row: row + down / this.rowHeight(),
      column: column + right / this.columnWidth(),
    });
  }

  /** The view in which what is at `x, y` stays there. */
  zoomed(factor, x, y) {
    const from = this.goal ?? this.view;
    const zoom = this.boundedZoom(from.zoom * factor);
    return {
      zoom,
      row: from.row + (y - MARGIN.top) * (1 / this.rowHeight(from.zoom) - 1 / this.rowHeight(zoom)),
      column:
        from.column +
        (x - MARGIN.left) * (1 / this.columnWidth(from.zoom) - 1 / this.columnWidth(zoom)),
    };
  }

  /** The view with `node` in the middle, at this height of a row. */
  around(node, rowHeight) {
    const zoom = this.boundedZoom(rowHeight / this.rowHeight(1));
    const columns = (this.width - MARGIN.left) / this.columnWidth(zoom);
    const wanted = node.column + (node.children.length && columns >= 2 ? 2 : 1);
    return {
      zoom,
      row: node.top + node.rows / 2 - this.room / this.rowHeight(zoom) / 2,
      column: Math.min(node.column, Math.max(0, wanted - columns)),
    };
  }

  /** The view in which the subtree of `node` fills the height. */
  framing(node) {
    return this.around(node, Math.min(READABLE_ROW * 1.4, this.room / node.rows));
  }

  shows(node) {
    const [x, y] = [this.x(node.column), this.yOf(node)];
    return x >= 0 && x < this.width - 100 && y > 0 && y < MARGIN.top + this.room;
  }

  /** The view that is nearest to this one, and in which `node` has room and is in sight. */
  revealing(node) {
    if (node.rows * this.rowHeight() < 15) return this.around(node, READABLE_ROW / node.rows);
    const [x, y] = [this.x(node.column), this.yOf(node)];
    const down = y - clamp(y, MARGIN.top + 50, MARGIN.top + this.room - 50);
    const right = x - clamp(x, MARGIN.left, this.width - this.columnWidth());
    const { row, column, zoom } = this.view;
    return {
      zoom,
      row: row + down / this.rowHeight(),
      column: column + right / this.columnWidth(),
    };
  }

  glide(view) {
    const [from, to, start] = [this.view, this.bounded(view), performance.now()];
    if (matchMedia("(prefers-reduced-motion)").matches) return this.move(to);
    const step = () => {
      const done = 1 - (1 - Math.min(1, (performance.now() - start) / GLIDE_MS)) ** 3;
      const zoom = from.zoom * (to.zoom / from.zoom) ** done;
      // The rows move in step with the height in sight, so that the goal comes straight on.
      const isZooming = Math.abs(to.zoom / from.zoom - 1) > 0.01;
      const share = isZooming ? (1 / zoom - 1 / from.zoom) / (1 / to.zoom - 1 / from.zoom) : done;
      this.move({
        zoom,
        row: from.row + (to.row - from.row) * share,
        column: from.column + (to.column - from.column) * done,
      });
      if (done < 1) [this.goal, this.gliding] = [to, requestAnimationFrame(step)];
    };
    step();
  }
}
