// Observes a page for browser_test.go. It changes nothing: all input comes through the browser.
const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("securitypolicyviolation", (event) => faults.push(`the page tried to load ${event.blockedURI}`));

// The events whose default action the page cancelled. They reach the window after all of its own handlers.
const cancelled = [];
for (const type of ["keydown", "keyup", "beforeinput", "pointerdown", "mousedown", "click", "contextmenu", "wheel"]) {
  addEventListener(type, (event) => event.defaultPrevented && cancelled.push(type));
}

// Waits until input has been handled and drawn.
async function settled() {
  do {
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  } while (state.moving);
}

const named = (name) => state.layout.nodes.find((node) => node.name === name);

// Returns where an element, or a disc of the picture, is in the window.
function middleOf(thing) {
  const isElement = thing instanceof Element;
  const box = (isElement ? thing : canvas).getBoundingClientRect();
  return isElement ? [box.x + box.width / 2, box.y + box.height / 2] : [box.x + screenX(thing), box.y + screenY(thing)];
}

// Looks above the middle of a disc, where no name is.
function colourAt(place, aside = 0) {
  const [x, y] = [screenX(place) + aside, screenY(place) - 0.6 * screenRadius(place)];
  const [r, g, b, alpha] = pen.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data;
  return alpha < 255 ? "faded" : "#" + [r, g, b].map((channel) => channel.toString(16).padStart(2, "0")).join("");
}
