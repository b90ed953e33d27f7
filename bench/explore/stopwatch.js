// Finds the page's buttons, and times each click until the frame that shows its answer has been painted.
let clicked = 0;
let report;
const nextPaint = () => new Promise((resolve) => (report = resolve));
globalThis.painted = nextPaint();

addEventListener("pointerup", (event) => (clicked = event.timeStamp), true);
new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.id === "panel")) return;
  requestAnimationFrame(() => setTimeout(() => report(Math.round(performance.now() - clicked))));
}).observe(document, { childList: true, subtree: true });

const buttons = (within) => [...document.querySelectorAll(`#panel ${within} button`)];
globalThis.row = (list, place) => buttons(`ul[aria-label="${list}"]`).slice(0, place + 1).at(-1);
globalThis.named = (text) => buttons("").find((button) => button.textContent === text);
globalThis.above = () => buttons("nav").slice(1).at(-1);

// Waits as a reader would, and returns the middle of a button, or nothing if there is none.
globalThis.aim = async (button) => {
  if (!button) return [];
  button.scrollIntoView({ block: "center" });
  await new Promise((resolve) => setTimeout(resolve, 400));
  globalThis.painted = nextPaint();
  const { x, y, width, height } = button.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
};
