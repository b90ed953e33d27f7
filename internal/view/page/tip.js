// The note beside the pointer.
import { byId } from "./dom.js";

const tip = byId("tip", HTMLElement);

/**
 * @param {string} text whose first line is its heading; with none, the tip goes
 * @param {Point} at in the window
 */
export function showTip(text, at = { x: 0, y: 0 }) {
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = "0"; // to be measured with all the room that there is
  tip.style.left = `${Math.max(0, Math.min(at.x + 14, innerWidth - tip.offsetWidth))}px`;
  tip.style.top = `${at.y + 14 + tip.offsetHeight > innerHeight ? at.y - 8 - tip.offsetHeight : at.y + 14}px`;
}
