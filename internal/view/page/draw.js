// Draws a scene on the canvas. controls.js changes the state; scene.go describes the data.
"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const canvas = $("picture");
const pen = canvas.getContext("2d");
const [INK, SLATE, GREY] = ["#1f2430", "#667085", "#bfc3ca"];
const FADED = 0.1;
const OPEN_RADIUS = 70; // a disc this large on the screen shows its members
const QUICK_EDGES = 6000; // more are not drawn while the picture moves

for (const scene of data.scenes) {
  for (const list of ["notes", "groups", "nodes", "links"]) scene[list] ??= [];
  scene.edges ??= scene.coarse || data.scenes[0].coarse ? [] : (data.scenes[0].edges ?? []);
}

const isNamed = (group) => group.caption !== group.label;

const state = {
  scene: data.scenes[0], // what gives the colours
  layout: data.scenes[0], // what gives the places: another scene of the same nodes, when comparing
  camera: { x: 0, y: 0, k: 1 }, // a place p is on the screen at p * k + (x, y)
  isolated: null, // a group's number
  chosen: null, // a node's number
  hovered: null, // {node} or {group}
  matches: null, // the set of nodes that the search found
  moving: false,
};

const screenX = (p) => p.x * state.camera.k + state.camera.x;
const screenY = (p) => p.y * state.camera.k + state.camera.y;
const wholeScale = () => Math.min((canvas.clientWidth - 40) / data.width, (canvas.clientHeight - 30) / data.height);

// Nodes grow more slowly than the distances between them, so zooming in makes room.
function screenRadius(node) {
  const k = state.camera.k;
  return node.r * (state.scene.coarse ? k : k / Math.max(k / wholeScale(), 1) ** 0.35);
}

function onScreen(p, margin) {
  const [x, y] = [screenX(p), screenY(p)];
  return x > -margin && y > -margin && x < canvas.clientWidth + margin && y < canvas.clientHeight + margin;
}

function isOpen(g) {
  const group = state.scene.groups[g];
  const radius = group.r * state.camera.k;
  const near = radius > OPEN_RADIUS && state.camera.k > 1.5 * wholeScale();
  return (state.isolated === null ? near : g === state.isolated) && onScreen(group, radius);
}

// Returns whether each node is drawn at all, and whether at full strength.
function visibility() {
  const { scene, isolated, matches } = state;
  const open = scene.groups.map((_, g) => !scene.coarse || isOpen(g));
  const shown = scene.nodes.map((node) => !scene.coarse || open[node.groups[0]]);
  const lit = scene.nodes.map((node, i) => (isolated === null || node.groups.includes(isolated)) && (!matches || matches.has(i)));
  return { open, shown, lit };
}

function circle(x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function fill(colour, alpha) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.fill();
}

function stroke(colour, alpha, width) {
  Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width });
  pen.stroke();
}

function line(a, b, colour, alpha, width) {
  pen.beginPath();
  pen.moveTo(screenX(a), screenY(a));
  pen.lineTo(screenX(b), screenY(b));
  stroke(colour, alpha, width);
}

// Mixes a colour with white, for shapes that must hide what is under them.
function tint(colour, share) {
  const channels = [1, 3, 5].map((at) => Math.round(255 + (parseInt(colour.slice(at, at + 2), 16) - 255) * share));
  return `rgb(${channels})`;
}

function inkOn(colour) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * r + 0.587 * g + 0.114 * b < 135 ? "#fff" : INK;
}

function drawOutlines() {
  const { scene, layout, isolated } = state;
  for (const [g, group] of layout.groups.entries()) {
    if (!group.outline) continue;
    const corners = group.outline.map(([x, y]) => ({ x, y }));
    pen.beginPath();
    for (const [i, corner] of corners.entries()) {
      const outward = (from, to) => Math.atan2(to.y - from.y, to.x - from.x) - Math.PI / 2;
      const from = outward(corners.at(i - 1), corner);
      const to = corners.length === 1 ? from + 2 * Math.PI : outward(corner, corners[(i + 1) % corners.length]);
      const backward = corners.length > 2 && Math.sin(to - from) < 0 && Math.cos(to - from) > 0; // by rounding
      pen.arc(screenX(corner), screenY(corner), screenRadius({ r: layout.margin }), from, backward ? from : to);
    }
    fill(scene === layout ? group.colour : SLATE, scene === layout && (isolated ?? g) !== g ? 0.03 : 0.12);
  }
}

function drawDiscs({ open, lit }) {
  const { scene, isolated, hovered, matches, camera } = state;
  const focus = isolated ?? hovered?.group;
  const widen = Math.sqrt(camera.k);
  const near = new Set([isolated]);
  for (const link of scene.links) {
    const own = link.a === focus || link.b === focus;
    if (own) near.add(link.a).add(link.b);
    line(scene.groups[link.a], scene.groups[link.b], own ? INK : SLATE, own ? 0.7 : isolated === null ? 0.35 : FADED, link.width * widen);
  }
  const found = matches && new Set(scene.nodes.filter((_, i) => lit[i]).map((node) => node.groups[0]));
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const [g, group] of scene.groups.entries()) {
    const [x, y, radius] = [screenX(group), screenY(group), group.r * camera.k];
    if (!onScreen(group, radius)) continue;
    const faded = isolated !== null && !near.has(g) || found && !found.has(g);
    circle(x, y, radius);
    stroke(open[g] && !faded || hovered?.group === g ? group.colour : "#fff", 1, open[g] ? 3 : 2);
    fill(open[g] ? tint(group.colour, 0.08) : faded ? tint(group.colour, 0.12) : group.fill, 1);
    const sizeOf = (text) => Math.min(18, (1.7 * radius) / Math.max(0.58 * text.length, 1.6));
    const text = [group.caption, group.label].find((choice) => sizeOf(choice) >= (group.fill === group.colour ? 7 : 10));
    if (open[g] || text === undefined) continue;
    Object.assign(pen, { font: `${sizeOf(text)}px Helvetica, Arial, sans-serif`, fillStyle: faded ? SLATE : inkOn(group.fill) });
    pen.fillText(text, x, y + 0.5);
  }
}

function drawEdges({ shown, lit }) {
  const { scene, layout, camera } = state;
  const { edges, nodes } = scene;
  if (state.moving && !scene.coarse && edges.length > 2 * QUICK_EDGES) return;
  const width = scene.coarse ? 0.8 : Math.min(Math.max((layout.margin * camera.k) / 14, 0.45), 1.3);
  for (const inner of [false, true]) {
    for (let e = 0; e < edges.length; e += 2) {
      const [a, b] = [edges[e], edges[e + 1]];
      if (!shown[a] || !lit[a] && !lit[b]) continue;
      const g = nodes[a].groups.find((g) => nodes[b].groups.includes(g));
      if (inner !== (g !== undefined)) continue;
      const alpha = inner ? scene.groups[g].alpha : scene.alpha;
      line(layout.nodes[a], layout.nodes[b], inner ? scene.groups[g].colour : SLATE, lit[a] && lit[b] ? alpha : alpha / 2, width);
    }
  }
}

function drawNode(i, alpha) {
  const [node, place] = [state.scene.nodes[i], state.layout.nodes[i]];
  const [x, y, radius] = [screenX(place), screenY(place), screenRadius(place)];
  const colours = node.groups.length ? node.groups.slice(0, 8).map((g) => state.scene.groups[g].colour) : [GREY];
  if (node.focus || i === state.chosen || i === state.hovered?.node || state.matches?.has(i)) {
    circle(x, y, radius + 3);
    fill(INK, alpha);
  }
  circle(x, y, radius + Math.min(radius / 5, 1.2));
  fill("#fff", alpha);
  for (const [slice, colour] of colours.entries()) {
    const angle = (slice) => 2 * Math.PI * (slice / colours.length - 0.25);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius, angle(slice), angle(slice + 1));
    fill(colour, alpha);
  }
}

// Returns a function that writes a name on the first side of a disc that has room.
function namer(taken) {
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", globalAlpha: 1, lineJoin: "round", lineWidth: 3 });
  return (text, x, y, radius, bold, sides) => {
    if (text.length > 28) text = text.slice(0, 27) + "…";
    pen.font = `${bold ? "bold 13" : "11"}px Helvetica, Arial, sans-serif`;
    const [w, h] = [pen.measureText(text).width / 2 + 1, 5];
    const box = sides
      .map(([dx, dy]) => ({ x: x + dx * (radius + w + 2), y: y + dy * (radius + h + 3), w, h }))
      .find((box) => !taken.some((t) => Math.abs(t.x - box.x) < t.w + w && Math.abs(t.y - box.y) < t.h + h));
    if (!box) return;
    taken.push(box);
    Object.assign(pen, { strokeStyle: "#ffffffd9", fillStyle: INK });
    pen.strokeText(text, box.x, box.y);
    pen.fillText(text, box.x, box.y);
  };
}

const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.7, 0.9], [-0.7, 0.9], [0.7, -0.9], [-0.7, -0.9]];

function drawNames(candidates, marked) {
  const { scene, layout, isolated } = state;
  const few = candidates.length <= 200;
  const disc = (i) => [screenX(layout.nodes[i]), screenY(layout.nodes[i]), screenRadius(layout.nodes[i])];
  const write = namer(few ? candidates.map(disc).map(([x, y, r]) => ({ x, y, w: 0.8 * r, h: 0.8 * r })) : []);
  const name = (i) => {
    const [{ name, groups }, [x, y, radius]] = [scene.nodes[i], disc(i)];
    const size = Math.min(1.1 * radius, 12);
    if (groups.length !== 1 || size < 7 || 0.56 * size * name.length > 1.9 * radius) return write(name, x, y, radius, i === marked[0], SIDES);
    Object.assign(pen, { font: `${size}px Helvetica, Arial, sans-serif`, fillStyle: inkOn(scene.groups[groups[0]].colour) });
    pen.fillText(name, x, y + 0.5);
  };
  marked.slice(0, few ? 60 : 1).forEach(name);
  if (!scene.coarse && scene === layout && (!few || scene.groups.length > 9 || scene.groups.some(isNamed))) {
    for (const [g, group] of scene.groups.slice(0, 30).entries()) {
      if (!group.outline || (isolated ?? g) !== g) continue;
      const top = Math.min(...group.outline.map(([, y]) => y));
      write(group.caption, screenX(group), screenY({ y: top }), screenRadius({ r: layout.margin }), true, [[0, -1]]);
    }
  }
  candidates.filter((i) => (few || disc(i)[2] > 8) && !marked.includes(i)).slice(0, 300).forEach(name);
}

// The picture is kept without the marks of the pointer, so that moving it does not draw all the edges again.
const backdrop = document.createElement("canvas");
let seen;

function draw(all) {
  const { scene, layout } = state;
  const density = window.devicePixelRatio;
  if (all || !seen || scene.coarse) {
    for (const c of [canvas, backdrop]) [c.width, c.height] = [canvas.clientWidth * density || 1, canvas.clientHeight * density || 1];
    pen.scale(density, density);
    seen = visibility();
    scene.coarse ? drawDiscs(seen) : drawOutlines();
    drawEdges(seen);
    seen.inView = [...scene.nodes.keys()].filter((i) => seen.shown[i] && onScreen(layout.nodes[i], 20));
    for (const i of seen.inView) drawNode(i, seen.lit[i] ? 1 : FADED);
    backdrop.getContext("2d").drawImage(canvas, 0, 0);
  } else {
    pen.globalAlpha = 1;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(backdrop, 0, 0, canvas.width / density, canvas.height / density);
  }
  const subject = state.hovered?.node ?? state.chosen;
  const marked = subject === null ? seen.inView.filter((i) => scene.nodes[i].focus) : [subject];
  if (subject !== null && seen.shown[subject]) {
    scene.edges.forEach((end, e) => end === subject && marked.push(scene.edges[e ^ 1]));
    for (const i of marked) line(layout.nodes[subject], layout.nodes[i], INK, marked.length > 60 ? 0.25 : 0.7, 1);
    for (const i of marked) drawNode(i, 1);
  }
  drawNames(seen.inView.filter((i) => seen.lit[i]), marked.filter((i) => seen.shown[i]));
}
