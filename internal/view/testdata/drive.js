// Uses a page through events, as a reader would, and checks what it shows. See page_test.go.
const failures = [];
addEventListener("error", (event) => failures.push(event.message));
addEventListener("securitypolicyviolation", (event) => failures.push(`the page tried to load ${event.blockedURI}`));

function expect(what, got, wanted) {
  if (got !== wanted) failures.push(`${what}: got ${got}, wanted ${wanted}`);
}

function run(scenario) {
  addEventListener("load", () => {
    try {
      scenario();
    } catch (error) {
      failures.push(error.stack);
    }
    document.body.dataset.result = failures.join("; ") || "passed";
  });
}

// Each action ends by drawing, since no frame comes while a scenario runs.
function point(type, place, more) {
  const box = canvas.getBoundingClientRect();
  const Kind = type === "wheel" ? WheelEvent : PointerEvent;
  canvas.dispatchEvent(new Kind(type, { clientX: box.left + screenX(place), clientY: box.top + screenY(place), ...more }));
  draw(true);
}

function act(id, type, properties) {
  Object.assign($(id), properties).dispatchEvent(new Event(type));
  draw(true);
}

// Looks above the middle of a disc, where no name is.
function colourAt(place, aside = 0) {
  const [x, y] = [screenX(place) + aside, screenY(place) - 0.6 * screenRadius(place)];
  const [r, g, b, alpha] = pen.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data;
  return alpha < 255 ? "faded" : "#" + [r, g, b].map((channel) => channel.toString(16).padStart(2, "0")).join("");
}

const named = (name) => state.layout.nodes.find((node) => node.name === name);

function nodes() {
  act("reset", "click");
  const { groups } = state.scene;
  expect("legend", $("legend").rows[0].textContent, "c0node 060.062");
  expect("elements made of text", document.querySelectorAll("img").length, 0);
  expect("title", $("title").textContent.startsWith("<\/script></text><img"), true);
  expect("colour", colourAt(named("node 7")), groups[1].colour);

  point("pointermove", named("node 7"));
  expect("tip", $("tip").textContent, "node 7\ncommunity c1\n5 neighbours");
  point("click", named("node 7"));
  expect("status", $("status").textContent, "Community c1: 6 members");
  expect("isolated", colourAt(named("node 8")), groups[1].colour);
  act("reset", "click");
  expect("status after reset", $("status").textContent, "");

  const [scale, x] = [state.camera.k, screenX(named("node 2"))];
  point("wheel", named("node 2"), { deltaY: -400 });
  expect("zoomed", state.camera.k > 2 * scale, true);
  expect("zoom keeps the pointer's place", Math.abs(screenX(named("node 2")) - x) < 2, true);
  act("reset", "click");

  act("search", "input", { value: "NODE 13" });
  expect("matches", $("matches").textContent, "node 13");
  expect("others fade", colourAt(named("node 8")), "faded");
  $("matches").firstChild.click();
  expect("found", $("status").textContent, "node 13 · community c2 · 5 neighbours");
  act("search", "input", { value: "<img" });
  expect("elements made of matches", document.querySelectorAll("img").length, 0);
  act("search", "input", { value: "" });

  const before = named("node 6");
  act("keep", "change", { checked: true });
  act("clustering", "change", { selectedIndex: 1 });
  expect("switched", $("summary").textContent.includes("circles"), true);
  expect("places kept", named("node 6"), before);
  act("reset", "click");
  expect("pie", [3, -3].map((aside) => colourAt(before, aside)).join(), [1, 0].map((g) => state.scene.groups[g].colour).join());
}

function communities() {
  act("reset", "click");
  const group = state.scene.groups[2];
  expect("notes", $("notes").textContent.includes("left out"), true);
  expect("members while closed", seen.inView.length, 0);
  expect("colour", colourAt(group), group.colour);
  point("pointermove", group);
  expect("tip", $("tip").textContent.startsWith("Community c2\n130 members"), true);
  point("click", group);
  expect("status", $("status").textContent, "Community c2: the 120 best connected of 130 members");
  expect("members while open", seen.inView.filter((i) => seen.lit[i]).length, 120);
  act("search", "input", { value: "node 523" });
  $("matches").firstChild.click();
  expect("found", $("status").textContent, "node 523 · community c4 · 129 neighbours");
}
