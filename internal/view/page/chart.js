// The page of a chart, which Go has drawn. Choosing one of its marks fades those that share no thread with it.
import { readAddress, writeAddress } from "./address.js";
import { INK } from "./colour.js";
import { byId, onKeys } from "./dom.js";
import { offerToSave } from "./save.js";
import { showTip } from "./tip.js";

const FADED = { band: 0.4, other: 0.15 };

const chart = /** @type {SVGSVGElement} */ (byId("chart", HTMLElement).firstElementChild);
const marks = [.../** @type {NodeListOf<SVGGElement>} */ (chart.querySelectorAll(".mark"))];

/** @param {SVGGElement} mark */
function threadsOf(mark) {
  return mark.dataset.threads?.split(" ") ?? [];
}

/** @param {number} [place] of the chosen mark */
function showChoice(place) {
  const chosen = marks[place ?? -1];
  const threads = new Set(chosen ? threadsOf(chosen) : []);
  for (const mark of marks) {
    const lit = !chosen || mark === chosen || threadsOf(mark).some((thread) => threads.has(thread));
    const id = mark.querySelector("text"); // it must stay legible, as it says where the ribbons lead
    id?.style.setProperty("fill", lit ? "" : INK);
    mark.setAttribute("opacity", String(lit ? 1 : FADED[id ? "band" : "other"]));
    mark.ariaPressed = String(mark === chosen);
  }
  byId("caption", HTMLElement).textContent = chosen?.ariaLabel ?? "";
}

/** @param {number} [place] of a mark, which is let go if it is chosen already */
function chooseMark(place) {
  const mark = marks[place ?? -1]?.ariaPressed === "true" ? undefined : place;
  showTip(""); // the caption says the same
  writeAddress({ mark }, "push");
  showChoice(mark);
}

/** @param {SVGGElement} mark */
function middleOfMark(mark) {
  const { x, y, width, height } = mark.getBBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The marks are one stop for Tab, and an arrow goes to the nearest in its direction.
 * @param {SVGGElement} from
 * @param {number} right
 * @param {number} down
 */
function moveFocus(from, right, down) {
  const ASIDE = 3; // how much more a step out of line costs than one along it
  const start = middleOfMark(from);
  const costs = marks.map(middleOfMark).map(({ x, y }) => {
    const [along, aside] = [(x - start.x) * right + (y - start.y) * down, (x - start.x) * down + (y - start.y) * right];
    return along > 0.01 ? along + ASIDE * Math.abs(aside) : Infinity;
  });
  const least = Math.min(...costs);
  if (least === Infinity) return;
  const next = marks[costs.indexOf(least)];
  for (const mark of marks) mark.tabIndex = mark === next ? 0 : -1;
  next.focus();
}

const firstMark = chart.querySelector(".band") ?? marks[0];
for (const [i, mark] of marks.entries()) {
  const title = mark.querySelector("title");
  const text = title?.textContent ?? "";
  title?.remove(); // or the browser would add a tip of its own
  Object.assign(mark, { role: "button", ariaLabel: text, tabIndex: mark === firstMark ? 0 : -1 });
  mark.addEventListener("click", () => chooseMark(i));
  mark.addEventListener("pointermove", (event) => showTip(text, { x: event.clientX, y: event.clientY }));
  mark.addEventListener("focus", () => mark.matches(":focus-visible") && showTip(text, mark.getBoundingClientRect()));
  for (const leaving of ["pointerleave", "blur"]) mark.addEventListener(leaving, () => showTip(""));
  onKeys(mark, {
    Enter: () => chooseMark(i),
    " ": () => chooseMark(i),
    ArrowLeft: () => moveFocus(mark, -1, 0),
    ArrowRight: () => moveFocus(mark, 1, 0),
    ArrowUp: () => moveFocus(mark, 0, -1),
    ArrowDown: () => moveFocus(mark, 0, 1),
  });
}
if (marks.length > 0) chart.role = "group"; // an image would hide them from screen readers

onKeys(document, { Escape: () => chooseMark() });
addEventListener("popstate", () => showChoice(readAddress().mark));
offerToSave(() => /** @type {SVGSVGElement} */ (chart.cloneNode(true)));
showChoice(readAddress().mark);
