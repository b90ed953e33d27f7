// Draws a node in the shape of its label, and the outline of a community.
import { GREY, WHITE } from "./colour.js";

const TURN = 2 * Math.PI;
const ARC_STEP = TURN / 48;
const MOST_SLICES = 8;

/**
 * Returns points along an arc, both ends included.
 * @param {Point} centre
 * @param {number} from
 * @param {number} to
 * @param {(angle: number) => number} radiusAt
 */
function arc(centre, from, to, radiusAt) {
  const steps = Math.max(Math.ceil((to - from) / ARC_STEP), 1);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = from + ((to - from) * step) / steps;
    return { x: centre.x + radiusAt(angle) * Math.cos(angle), y: centre.y + radiusAt(angle) * Math.sin(angle) };
  });
}

/**
 * Returns how far a shape of radius 1 reaches from its middle in a direction.
 * @param {Shape | undefined} shape
 * @param {number} angle
 */
export function reachOf(shape, angle) {
  const corners = shape?.corners;
  if (!corners) return 1;
  const toSides = corners.map(([ax, ay], i) => {
    const [bx, by] = corners[(i + 1) % corners.length];
    return (ax * by - ay * bx) / (Math.cos(angle) * (by - ay) - Math.sin(angle) * (bx - ax));
  });
  return Math.min(...toSides.filter((distance) => distance > 0));
}

/**
 * @param {Pen} pen
 * @param {Disc} disc
 * @param {Shape | undefined} shape
 * @param {Style} style
 */
export function drawShape(pen, disc, shape, style) {
  const corners = shape?.corners?.map(([x, y]) => ({ x: disc.x + x * disc.r, y: disc.y + y * disc.r }));
  if (corners) pen.polygon(corners, style);
  else pen.circle(disc, style);
}

/**
 * Draws a shape with a slice for each colour, clockwise from the top.
 * @param {Pen} pen
 * @param {Disc} disc
 * @param {Shape | undefined} shape
 * @param {string[]} colours
 */
export function drawPie(pen, disc, shape, colours) {
  drawShape(pen, disc, shape, { fill: colours[0] ?? GREY, stroke: WHITE, width: Math.min(0.4 * disc.r, 2.4) });
  const slices = Math.min(colours.length, MOST_SLICES);
  for (let slice = 1; slice < slices; slice++) {
    const [from, to] = [slice, slice + 1].map((edge) => TURN * (edge / slices - 0.25));
    pen.polygon([disc, ...arc(disc, from, to, (angle) => disc.r * reachOf(shape, angle))], { fill: colours[slice] });
  }
}

/**
 * Returns the polygon that goes around a convex hull at a distance.
 * @param {Point[]} hull
 * @param {number} margin
 */
export function grownHull(hull, margin) {
  const outward = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.atan2(b.y - a.y, b.x - a.x) - TURN / 4;
  return hull.flatMap((corner, i) => {
    const from = outward(hull[(i + hull.length - 1) % hull.length], corner);
    const bend = (outward(corner, hull[(i + 1) % hull.length]) - from + TURN) % TURN;
    // A convex corner bends by half a turn at most. More is a straight one that rounding has bent backward.
    const sweep = bend > 0.75 * TURN ? 0 : bend;
    return arc(corner, from, from + (hull.length === 1 ? TURN : sweep), () => margin);
  });
}

/**
 * Tells whether a point is in a convex polygon.
 * @param {Point[]} corners
 * @param {Point} point
 */
export function encloses(corners, { x, y }) {
  const SLACK = 1; // for corners that rounding has bent
  return corners.every((a, i) => {
    const b = corners[(i + 1) % corners.length];
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x) >= -SLACK * Math.hypot(b.x - a.x, b.y - a.y);
  });
}
