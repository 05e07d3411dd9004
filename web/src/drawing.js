// The shapes of a board in SVG. Their colours are in `board.css`.

import { svg } from "./dom.js";
import { holds } from "./layout.js";

/**
 * @import { Jump, Layout, Position } from "./layout.js"
 * @typedef {{ x: number, y: number }} Point
 */

/** The distance between the holes of a row. */
export const PITCH = 100;
/** From the outermost holes to the edge of the picture. */
const BORDER = 92;

/** @type {(layout: Layout, hole: number) => Point} */
export const centre = ({ holes }, hole) => ({ x: holes[hole].x * PITCH, y: holes[hole].y * PITCH });

/** @param {Layout} layout */
const centres = (layout) => layout.holes.map((_, hole) => centre(layout, hole));

/** @param {Layout} layout */
export function viewBox(layout) {
  const [xs, ys] = [centres(layout).map(({ x }) => x), centres(layout).map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - BORDER, Math.min(...ys) - BORDER];
  return `${left} ${top} ${Math.max(...xs) + BORDER - left} ${Math.max(...ys) + BORDER - top}`;
}

/**
 * The convex hull of the holes, which a wide round stroke makes into the board's edge.
 * @param {Layout} layout
 */
function outline(layout) {
  /** @type {(a: Point, b: Point, c: Point) => boolean} */
  const turnsRight = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) > 1;
  /** @param {Point[]} points In canonical order, or its reverse. */
  const side = (points) => {
    /** @type {Point[]} */
    const chain = [];
    for (const point of points) {
      while (chain.length > 1 && !turnsRight(chain[chain.length - 2], chain[chain.length - 1], point)) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  const hull = [...side(centres(layout)), ...side(centres(layout).reverse())];
  return `M${hull.map(({ x, y }) => `${x} ${y}`).join("L")}Z`;
}

/**
 * All that never moves: the wood, the lines along which pegs jump, and the holes.
 * @param {Layout} layout
 */
export function wood(layout) {
  const d = outline(layout);
  const lines = layout.jumps.filter(({ from, to }) => from < to).map(({ from, to }) => {
    const [a, b] = [centre(layout, from), centre(layout, to)];
    return `M${a.x} ${a.y}L${b.x} ${b.y}`;
  });
  return [
    svg("g", { class: "plate" }, ...["side", "rim", "groove", "face"].map((part) => svg("path", { class: part, d }))),
    svg("path", { class: "lines", d: lines.join("") }),
    ...centres(layout).map(({ x, y }) => svg("circle", { class: "well", cx: x, cy: y, r: 27 })),
  ];
}

/**
 * A peg on the origin, with a star and a name that the style sheet shows at times.
 * @param {import("./layout.js").Hole} hole
 */
export function marble({ name }) {
  return svg(
    "g",
    { class: "marble" },
    svg("circle", { class: "shade", cx: 3, cy: 9, r: 43 }),
    svg("circle", { class: "glass", r: 36 }),
    svg("ellipse", { class: "gleam", cy: -21, rx: 15, ry: 9, transform: "rotate(-30)" }),
    svg("path", { class: "star", d: "M0-25 6-8 24-8 10 3 15 20 0 10-15 20-10 3-24-8-6-8Z" }),
    svg("text", { y: 12 }, String(name)),
  );
}

/**
 * An arc that passes beside the jumped peg.
 * @param {Layout} layout
 * @param {Jump} jump
 * @param {"good" | "bad"} kind
 */
export function arrow(layout, jump, kind) {
  const [from, to] = [centre(layout, jump.from), centre(layout, jump.to)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const shaft = `M28 -28Q${length / 2} -84 ${length - 30} -27`;
  const tip = `M${length - 9} -10l-35 -6l22 -27z`;
  return svg(
    "g",
    { class: `arrow ${kind}`, transform: `translate(${from.x} ${from.y}) rotate(${degrees})` },
    svg("path", { class: "halo", d: shaft + tip }),
    svg("path", { class: "shaft", d: shaft }),
    svg("path", { class: "tip", d: tip }),
  );
}

/**
 * A small, plain picture of a problem.
 * @param {Layout} layout
 * @param {Position} pegs
 */
export function thumbnail(layout, pegs) {
  const dots = centres(layout).map(({ x, y }, hole) => {
    const hasPeg = holds(pegs, hole);
    return svg("circle", { class: hasPeg ? "glass" : "well", cx: x, cy: y, r: hasPeg ? 38 : 20 });
  });
  const face = svg("path", { class: "face", d: outline(layout) });
  return svg("svg", { class: "thumbnail", viewBox: viewBox(layout), "aria-hidden": "true" }, face, ...dots);
}

/**
 * A position with the name of every hole, on which to find the holes that a text speaks of.
 * @param {Layout} layout
 * @param {Position} pegs
 * @param {Position} goal
 * @param {Jump} [mistake] The jump that led to it.
 */
export function diagram(layout, pegs, goal, mistake) {
  const holes = centres(layout).map(({ x, y }, hole) =>
    svg(
      "g",
      { class: `${holds(pegs, hole) ? "full" : "empty"}${holds(goal, hole) ? " goal" : ""}`, transform: `translate(${x} ${y})` },
      svg("circle", { r: 38 }),
      svg("text", { y: 12 }, String(layout.holes[hole].name)),
    ),
  );
  const face = svg("path", { class: "face", d: outline(layout) });
  const attributes = { class: "diagram", viewBox: viewBox(layout), role: "img", "aria-label": `Pegs on ${layout.names(pegs).join(", ")}` };
  // The arrow lies beneath the holes, so that it hides no name.
  return svg("svg", attributes, face, ...(mistake ? [arrow(layout, mistake, "bad")] : []), ...holes);
}
