// Zoom, hover, search, isolation and the switch between clusterings. Users' text only ever goes into textContent.
// Handlers are added as listeners: one set as a property cancels the browser's own action whenever it returns false.
const number = (n) => n.toLocaleString("en");
const counted = (n, one, many) => `${number(n)} ${n === 1 ? one : many}`;

let due = null; // what the next frame must draw: "all" or "marks"
function redraw(what = "all") {
  if (!due) {
    requestAnimationFrame(() => {
      const all = due === "all";
      due = null;
      draw(all);
    });
  }
  if (due !== "all") due = what;
}

let resting;
function moveCamera(x, y, k) {
  state.camera = { x, y, k };
  state.moving = true;
  clearTimeout(resting);
  resting = setTimeout(() => {
    state.moving = false;
    redraw();
  }, 150);
  redraw();
}

function lookAt(place, k) {
  state.camera = { x: canvas.clientWidth / 2 - place.x * k, y: canvas.clientHeight / 2 - place.y * k, k };
  redraw();
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const old = state.camera;
  const k = Math.min(Math.max(old.k * factor, wholeScale() / 2), wholeScale() * 200);
  moveCamera(x - ((x - old.x) * k) / old.k, y - ((y - old.y) * k) / old.k, k);
}

function lookAtGroup(g) {
  const { scene, layout } = state;
  const discs = scene.coarse ? [scene.groups[g]] : layout.nodes.filter((_, i) => scene.nodes[i].groups.includes(g));
  const span = (axis) => [Math.min(...discs.map((d) => d[axis] - d.r)), Math.max(...discs.map((d) => d[axis] + d.r))];
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const k = 0.78 * Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
  lookAt({ x: (left + right) / 2, y: (top + bottom) / 2 }, scene.coarse ? k : Math.min(k, 8 * wholeScale()));
}

function isolate(g) {
  const { scene } = state;
  state.isolated = g;
  state.chosen = null;
  for (const [row, element] of [...$("legend").children].entries()) element.classList.toggle("chosen", row === g);
  $("status").textContent = "";
  if (g !== null) {
    const { size } = scene.groups[g];
    const drawn = scene.nodes.filter((node) => (scene.coarse ? node.groups[0] === g : node.groups.includes(g))).length;
    const part = drawn < size ? `the ${number(drawn)} best connected of ` : "";
    $("status").textContent = `${titleOf(scene.groups[g])}: ${part}${counted(size, "member", "members")}${partOf("groups", g).replace("\n", " · ")}`;
    $("legend").children[g].scrollIntoView({ block: "nearest" });
    lookAtGroup(g);
  }
  redraw();
}

function showAll() {
  isolate(null);
  lookAt({ x: data.width / 2, y: data.height / 2 }, wholeScale());
}

const toggle = (g) => (g === state.isolated ? showAll() : isolate(g));

function choose(i) {
  const { scene, layout } = state;
  isolate(scene.coarse ? scene.nodes[i].groups[0] : null);
  if (!scene.coarse) lookAt(layout.nodes[i], Math.max(wholeScale(), 7 / layout.nodes[i].r));
  state.chosen = i;
  state.matches = null;
  $("status").textContent = describe({ node: i }).replaceAll("\n", " · ");
}

// Marks the nodes of a community that is above or below those that are drawn.
function markLevel(named) {
  const { groups } = state.scene;
  showAll();
  state.matches = new Set(named.nodes);
  const parts = named.groups.slice(0, 8).map((g) => groups[g].caption).join(", ") + (named.groups.length > 8 ? ", …" : "");
  $("status").textContent = `${titleOf(named)}: ${counted(named.size, "member", "members")}${parts && `, in ${parts}`}`;
}

// Returns a line that names the communities of other levels that hold a node or a group, coarsest first.
function partOf(kind, i) {
  const names = state.scene.otherLevels.filter((named) => named[kind].includes(i)).map((named) => named.caption);
  return names.length ? `\npart of ${names.reverse().join(" › ")}` : "";
}

function describe({ node, group }) {
  const { nodes, groups } = state.scene;
  if (node === undefined) {
    const { size, conductance, hub } = groups[group];
    return `${titleOf(groups[group])}${partOf("groups", group)}\n${counted(size, "member", "members")}\nconductance ${conductance}\nhub: ${hub}`;
  }
  const labels = nodes[node].groups.map((g) => groups[g].caption);
  const membership = labels.length ? `${labels.length > 1 ? "communities" : "community"} ${labels.join(", ")}` : "no community";
  return `${nodes[node].name}\n${membership}${partOf("nodes", node)}\n${counted(nodes[node].degree, "neighbour", "neighbours")}`;
}

// Returns what is under a point of the screen.
function pick(x, y) {
  const { scene, layout, camera } = state;
  const gap = (disc, radius) => Math.hypot(screenX(disc) - x, screenY(disc) - y) - radius;
  let [node, nearest] = [undefined, 4];
  for (const i of seen.inView) {
    const distance = gap(layout.nodes[i], screenRadius(layout.nodes[i]));
    if (distance < nearest) [node, nearest] = [i, distance];
  }
  if (node !== undefined) return { node };
  const group = scene.coarse ? scene.groups.findIndex((disc) => gap(disc, disc.r * camera.k) < 1) : -1;
  return group < 0 ? null : { group };
}

function hover(target, x, y) {
  const changed = target?.node !== state.hovered?.node || target?.group !== state.hovered?.group;
  state.hovered = target;
  canvas.classList.toggle("pointing", target !== null);
  const tip = $("tip");
  tip.hidden = target === null;
  if (target) {
    tip.textContent = describe(target);
    tip.style.left = `${Math.max(0, Math.min(x + 14, canvas.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y + 14 + tip.offsetHeight > canvas.clientHeight ? y - 8 - tip.offsetHeight : y + 14}px`;
  }
  if (changed) redraw("marks");
}

// With these keys held, an event is the browser's or the system's.
const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

// Calls action when a key is pressed, but not as part of a shortcut or while an input method composes a character.
function onKey(target, key, action) {
  target.addEventListener("keydown", (event) => {
    if (event.key === key && !isShortcut(event) && !event.isComposing) action(event);
  });
}

function element(tag, text, action) {
  const made = Object.assign(document.createElement(tag), { textContent: text });
  if (action) {
    made.tabIndex = 0;
    made.addEventListener("click", action);
    onKey(made, "Enter", action);
  }
  return made;
}

function withSwatch(made, colour) {
  const swatch = Object.assign(element("span", ""), { className: "swatch" });
  swatch.style.background = colour;
  made.prepend(swatch);
  return made;
}

const titleOf = (group) => (isNamed(group) ? `${group.caption} (${group.label})` : `Community ${group.label}`);

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function search() {
  const { nodes, groups, otherLevels, coarse } = state.scene;
  const wanted = fold($("search").value.trim());
  const find = (texts) => [...texts.keys()].filter((i) => texts[i].includes(wanted)).sort((a, b) => texts[a].length - texts[b].length);
  const found = wanted ? find(nodes.map((node) => fold(node.name))) : [];
  const foundGroups = wanted ? find(groups.map((group) => fold(isNamed(group) ? titleOf(group) : group.label))).slice(0, 2) : [];
  const foundLevels = wanted ? find(otherLevels.map((named) => fold(titleOf(named)))).slice(0, 2) : [];
  const items = [
    ...found.slice(0, 6).map((i) => withSwatch(element("li", nodes[i].name, () => choose(i)), groups[nodes[i].groups[0]]?.colour ?? GREY)),
    ...foundGroups.map((g) => withSwatch(element("li", titleOf(groups[g]), () => isolate(g)), groups[g].colour)),
    ...foundLevels.map((i) => withSwatch(element("li", titleOf(otherLevels[i]), () => markLevel(otherLevels[i])), GREY)),
  ];
  if (found.length > 6) items.push(element("li", `and ${number(found.length - 6)} more nodes`));
  if (wanted && !items.length) items.push(element("li", coarse ? "No such node among the main members" : "No such node"));
  $("matches").replaceChildren(...items);
  state.matches = found.length ? new Set(found) : null;
  redraw();
}

function show(scene) {
  const comparable = !scene.coarse && !state.layout.coarse;
  const kept = comparable && $("keep").checked;
  Object.assign(state, { scene, layout: kept ? state.layout : scene, hovered: null });
  $("keeping").hidden = scene.coarse;
  $("summary").textContent = scene.summary;
  const notes = [...scene.notes, scene.coarse ? "Click a disc to open it to its main members; the others are left out." : "Click a node to isolate its community."];
  if (state.layout !== scene) notes.unshift(`Places and outlines are those of “${state.layout.property}”.`);
  $("notes").textContent = notes.join(" ");
  $("legend").replaceChildren();
  for (const [g, group] of scene.groups.entries()) {
    const row = element("tr", "", () => toggle(g));
    const cells = [group.caption, group.hub, number(group.size), group.conductance].map((text) => Object.assign(element("td", text), { title: text }));
    row.append(withSwatch(cells[0], group.colour), ...cells.slice(1));
    $("legend").append(row);
  }
  search();
  kept ? isolate(null) : showAll();
  draw(true);
}

function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

let drag = null;
canvas.addEventListener("pointerdown", (event) => {
  drag = event.button === 0 ? { x: event.clientX, y: event.clientY, from: state.camera, moved: false } : null;
});
canvas.addEventListener("pointerleave", () => hover(null));
canvas.addEventListener("pointermove", (event) => {
  if (!drag || !event.buttons) return hover(pick(...pointOf(event)), ...pointOf(event));
  const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
  drag.moved ||= Math.hypot(dx, dy) > 4;
  if (!drag.moved) return;
  hover(null);
  moveCamera(drag.from.x + dx, drag.from.y + dy, state.camera.k);
});
canvas.addEventListener("click", (event) => {
  const dragged = drag?.moved;
  drag = null;
  if (dragged) return;
  const target = pick(...pointOf(event));
  const groups = target?.node === undefined ? [target?.group] : state.scene.nodes[target.node].groups;
  // Each click on a node that is in several communities goes on to the next.
  const next = groups[groups.indexOf(state.isolated) + 1];
  hover(null);
  if (next !== undefined) isolate(next);
  else if (state.isolated !== null) showAll();
  else isolate(null);
});
canvas.addEventListener("wheel", (event) => {
  // A sideways swipe goes back or forward in the browser.
  if (isShortcut(event) || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...pointOf(event));
}, { passive: false });
$("in").addEventListener("click", () => zoom(1.6));
$("out").addEventListener("click", () => zoom(1 / 1.6));
$("reset").addEventListener("click", showAll);
$("search").addEventListener("input", search);
onKey($("search"), "Enter", () => $("matches").firstChild?.click());
for (const id of ["clustering", "keep"]) $(id).addEventListener("change", () => show(data.scenes[$("clustering").selectedIndex]));
onKey(document, "Escape", (event) => {
  const clearsSearch = event.target === $("search") && $("search").value !== "";
  if (!clearsSearch) showAll();
});
new ResizeObserver(() => (state.isolated === null ? lookAt({ x: data.width / 2, y: data.height / 2 }, wholeScale()) : lookAtGroup(state.isolated))).observe(canvas);

$("title").textContent = document.title;
$("switch").hidden = data.scenes.length < 2;
$("clustering").append(...data.scenes.map((scene) => element("option", scene.property)));
show(data.scenes[0]);
