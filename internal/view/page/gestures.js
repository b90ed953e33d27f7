// Turns a mouse, fingers and keys on the picture into moves, taps and pointing.
import { isShortcut, onKeys } from "./dom.js";

/**
 * @typedef {object} Gestures
 * @property {(from: Point, to: Point, factor: number) => void} move takes one pixel to another, and zooms about it
 * @property {(at: Point, reach: number) => void} tap
 * @property {(at: Point | null, reach: number) => void} point
 */

/**
 * Returns how far a pointer may miss a node, or slip in a tap, in pixels.
 * @param {PointerEvent} event
 */
function slackOf(event) {
  return event.pointerType === "touch" ? 12 : 4;
}

/**
 * Returns the middle of one or two pointers, and how far apart they are.
 * @param {Map<number, Point>} pointers
 */
function gripOf(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

/**
 * @param {HTMLElement} surface
 * @param {Gestures} gestures
 * @param {number} factor
 */
export function zoomMiddle(surface, { move }, factor) {
  const middle = { x: surface.clientWidth / 2, y: surface.clientHeight / 2 };
  move(middle, middle, factor);
}

export const ZOOM_STEP = 1.6;

/**
 * @param {HTMLElement} surface
 * @param {Gestures} gestures
 */
export function listenForGestures(surface, gestures) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragging = false;
  const pointOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    dragging = pressed.size > 1;
  });
  surface.addEventListener("pointermove", (event) => {
    const [last, now] = [pressed.get(event.pointerId), pointOf(event)];
    if (!last) return gestures.point(now, slackOf(event));
    dragging ||= Math.hypot(now.x - last.x, now.y - last.y) > slackOf(event);
    if (!dragging) return;
    const before = gripOf(pressed);
    const after = gripOf(pressed.set(event.pointerId, now));
    gestures.move(before, after, after.spread / before.spread);
  });
  surface.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && !dragging) gestures.tap(pointOf(event), slackOf(event));
  });
  surface.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => gestures.point(null, 0));

  const onWheel = (/** @type {WheelEvent} */ event) => {
    // A sideways swipe goes back or forward in the browser.
    if (isShortcut(event) || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    gestures.move(pointOf(event), pointOf(event), Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });

  const STEP = 60;
  const pan = (/** @type {number} */ x, /** @type {number} */ y) => () => gestures.move({ x, y }, { x: 0, y: 0 }, 1);
  const zoom = (/** @type {number} */ factor) => () => zoomMiddle(surface, gestures, factor);
  onKeys(surface, {
    ArrowLeft: pan(-STEP, 0),
    ArrowRight: pan(STEP, 0),
    ArrowUp: pan(0, -STEP),
    ArrowDown: pan(0, STEP),
    "+": zoom(ZOOM_STEP),
    "=": zoom(ZOOM_STEP),
    "-": zoom(1 / ZOOM_STEP),
  });
}
