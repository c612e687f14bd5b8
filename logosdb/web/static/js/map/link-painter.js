// Painting the up, down and across links of the selected page: solid ones out, and dashed ones in.

import { clamp } from "../dom.js";

const MOST_CURVES = 120;
const TYPES = ["up", "down", "across"];

/** `links` are `{node, type, isIn}`, where `node` is the other end. */
export function drawLinks({ pen, camera, colours, selected }, links) {
  const spot = (node) => ({
    // Far out of sight, only the direction counts.
    x: clamp(camera.x(node.column), -600, camera.width + 600),
    y: clamp(camera.yOf(node), -600, camera.height + 600),
  });
  const own = spot(selected);
  // Links of one kind that end close together share a curve.
  let curves = links.map(({ node, type, isIn }) => ({
    type,
    isIn,
    kind: TYPES.indexOf(type) * 2 + isIn,
    ...spot(node),
  }));
  for (let cell = 3; cell === 3 || (curves.length > MOST_CURVES && cell < 100); cell *= 1.6) {
    const key = (end) => (Math.round(end.x) * 1e4 + Math.round(end.y / cell)) * 6 + end.kind;
    curves = [...new Map(curves.map((end) => [key(end), end])).values()];
  }
  for (const end of curves) {
    const isCrowded = curves.filter(({ kind }) => kind === end.kind).length > 12;
    pen.globalAlpha = isCrowded ? 0.5 : 0.9;
    pen.lineWidth = isCrowded ? 1 : 1.7;
    pen.strokeStyle = pen.fillStyle = colours[end.type];
    pen.setLineDash(end.isIn ? [5, 4] : []);
    const [from, to] = end.isIn ? [end, own] : [own, end];
    const control = controlPoint(from, to, end.isIn);
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.quadraticCurveTo(control.x, control.y, to.x, to.y);
    pen.stroke();
    if (!isCrowded) drawArrowhead(pen, from, control, to);
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/** A link bows away from the label of its left end, and its way back bows further. */
function controlPoint(from, to, isIn) {
  const [left, right] = from.x < to.x ? [from, to] : [to, from];
  const [wide, high] = [right.x - left.x, right.y - left.y];
  const length = Math.hypot(wide, high) || 1;
  const bow = Math.min(150, 26 + length * 0.2) * (isIn ? 1.35 : 0.9);
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  const side = high > 1 ? 1 : -1;
  return {
    x: middle.x - (Math.abs(high) / length) * bow,
    y: middle.y + side * (wide / length) * bow,
  };
}

/** In the middle of the curve, where no label and no other arrow covers it. */
function drawArrowhead(pen, from, control, to) {
  pen.save();
  pen.translate((from.x + 2 * control.x + to.x) / 4, (from.y + 2 * control.y + to.y) / 4);
  pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  pen.beginPath();
  pen.moveTo(6, 0);
  pen.lineTo(-5, 4.5);
  pen.lineTo(-5, -4.5);
  pen.fill();
  pen.restore();
}
