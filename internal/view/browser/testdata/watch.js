// Observes a page for browser_test.go. It changes nothing: all input comes through the browser.
const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`the page tried to load ${event.blockedURI}`));

// The events whose default action the page cancelled. They reach the window after all of its own handlers.
const cancelled = [];
for (const type of ["keydown", "keyup", "beforeinput", "pointerdown", "click", "contextmenu", "wheel"]) {
  addEventListener(type, (event) => event.defaultPrevented && cancelled.push(event.key ?? type));
}

// The text of each figure that went to the printer.
const printed = [];
const notePrinted = () => printed.push($("sheet").textContent);

// The last message in the status line, which takes it away after a while.
let said = "";
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) if (target.id === "status" && addedNodes.length) said = addedNodes[0].textContent;
}).observe(document, { childList: true, subtree: true });

// The texts on the canvas since it was last cleared, each with its place and its width.
let written = [];
const { fillText, scale } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  fillText(text, x, y) {
    written.push({ text, x, y, width: this.measureText(text).width });
    fillText.call(this, text, x, y);
  },
  scale(x, y) {
    written = [];
    scale.call(this, x, y);
  },
});

// Waits until input has been answered and drawn.
async function settled() {
  const working = () => document.body.classList.contains("busy") || ($("picture") && explorer?.stage.restTimer);
  for (let calm = 0; calm < 2; calm = working() ? 0 : calm + 1) await new Promise(requestAnimationFrame);
  addEventListener("beforeprint", notePrinted); // once, and after the page's own listener
}

const $ = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const control = (text) => all("button, a").find((one) => one.textContent.startsWith(text) && one.checkVisibility());
const panelTitle = () => all("h2")[0].textContent;
const fact = (name) => all("dt").find((term) => term.textContent === name)?.nextElementSibling.textContent;
const listed = (list) => all(`ul[aria-label="${list}"] .row`);
const namesIn = (list) => listed(list).map((row) => row.querySelector("bdi").textContent);
const rowIn = (list, name) => listed(list)[namesIn(list).indexOf(name)];
const focused = () => document.activeElement.id || (document.activeElement.querySelector("bdi") ?? document.activeElement).textContent;

// These give discs of the picture, in its pixels.
const shown = () => explorer.stage.frame;
const node = (name) => shown().nodes[shown().network.nodes.findIndex((one, i) => one.name === name && shown().isOut(i))];
const disc = (label) => shown().groups[shown().network.groups.findIndex((one) => one.label === label)];
const zoomLevel = () => explorer.stage.camera.zoom.toFixed(1);
const litNodes = () => shown().inView.filter((i) => shown().emphasis.isLit(i)).length;

// Returns where an element, or a disc of the picture, is in the window. It scrolls to an element, as a reader would.
function placeOf(thing) {
  if (!(thing instanceof Element)) {
    const { x, y } = $("picture").getBoundingClientRect();
    return [x + thing.x, y + thing.y];
  }
  thing.scrollIntoView({ block: "nearest" });
  const box = thing.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

// Returns the colour of a pixel, which is some radii away from the middle of a disc.
function colourAt({ x, y, r }, right = 0, down = 0) {
  const at = [x + right * r, y + down * r].map((n) => n * devicePixelRatio);
  const pixel = $("network").getContext("2d").getImageData(...at, 1, 1).data;
  return `#${[...pixel.slice(0, 3)].map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

const colourOf = (label) => shown().network.groups.find((one) => one.label === label).colour;
