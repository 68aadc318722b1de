// Editing one image's dots and mask. A state is never changed, so that undoing is going back.

import * as mask from "./mask.js";
import { $, History, element, request, save } from "./page.js";
import { at, centre, inPixels, inside, isInside, map, nearest, view } from "./view.js";

const COLOURS = ["#22d3ee", "#fb923c", "#f472b6", "#a3e635", "#facc15", "#a78bfa", "#f87171", "#34d399", "#60a5fa"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const placeOf = (dot) => [dot.x, dot.y];

export const tools = {
  dot: ["d", "Click to add a dot, drag one to move it, and right-click to delete it. Drag the image to pan."],
  ignore: ["i", "Paint over what should be neither learnt nor scored."],
  restore: ["e", "Paint over ignored parts to bring them back."],
};
export const events = new EventTarget();

const dotLayer = L.layerGroup().addTo(map);
const foundLayer = L.layerGroup().addTo(map);
const ring = L.circleMarker([0, 0], { radius: 10, color: "#fff", weight: 2, fill: false, interactive: false });
const brush = L.circleMarker([0, 0], { color: "#fff", weight: 1, fillOpacity: 0.1, interactive: false });
const markers = new Map();
let image, history, selected, classes = [], chosenClass, isActive = true;

const tool = () => document.body.dataset.tool;
const colourOf = (name) => COLOURS[classes.indexOf(name) % COLOURS.length] ?? "#fff";

export function addClasses(names) {
  classes = [...new Set([...classes, ...names])].filter(Boolean);
  chosenClass ??= classes[0];
}

export async function open(number, loaded) {
  image = loaded && { number, ...loaded, savedMask: loaded.mask };
  if (!image) return clear();
  const dots = loaded.dots ?? loaded.found;
  addClasses(dots.map((dot) => dot.name));
  history = new History({ dots, mask: loaded.mask, reviewed: loaded.reviewed });
  selected = undefined;
  await mask.show(loaded.mask, loaded.maskSize);
  show();
}

function clear() {
  showDots([]);
  foundLayer.clearLayers();
  ring.remove();
  mask.show(null);
  $("dot-count").value = $("model-count").value = "–";
}

export const revision = () => image?.revision;

export function activate(active) {
  isActive = active;
  brush.remove();
  show();
}

function show() {
  if (!image) return;
  const { dots, reviewed } = history.present;
  showDots(isActive ? dots : image.found);
  foundLayer.clearLayers();
  for (const dot of isActive && $("show-found").checked ? image.found : []) {
    L.circleMarker(at(placeOf(dot)), { radius: 9, color: "#fff", weight: 1.5, dashArray: "3 3", fill: false, interactive: false }).addTo(foundLayer);
  }
  if (isActive && dots.includes(selected)) ring.setLatLng(at(placeOf(selected))).addTo(map);
  else ring.remove();
  $("dot-count").value = dots.length;
  $("model-count").value = image.count.toFixed(Number.isInteger(image.count) ? 0 : 1);
  $("review").textContent = reviewed ? "✓ Reviewed" : "Mark as reviewed";
  $("review").classList.toggle("primary", !reviewed);
  $("origin").textContent = reviewed ? "A person has checked these labels. They outrank any model's."
    : image.revision ? "These labels are not reviewed yet. Correct them, and then mark the image."
    : dots.length ? "These dots are the model's. Correct them, or accept them as they are."
    : image.count >= 1 ? "The model counts objects here, but does not say where they are. Dot them yourself."
    : "The model finds nothing here. Add what it missed, or accept the image as empty.";
  $("classes").replaceChildren(...classes.map((name, index) => classRow(name, index, dots)));
  if (isActive) history.show();
}

// An orthomosaic has thousands of dots, so only those that changed are drawn again.
function showDots(dots) {
  const wanted = new Set(dots);
  for (const [dot, marker] of markers) {
    if (!wanted.has(dot) && markers.delete(dot)) dotLayer.removeLayer(marker);
  }
  for (const dot of dots.filter((dot) => !markers.has(dot))) {
    const style = { radius: 5, color: "#10141a", weight: 1.5, fillColor: colourOf(dot.name), fillOpacity: 1, interactive: false };
    markers.set(dot, L.circleMarker(at(placeOf(dot)), style).addTo(dotLayer));
  }
}

function classRow(name, index, dots) {
  const count = dots.filter((dot) => dot.name === name).length;
  const button = element("button", { ariaPressed: name === chosenClass, onclick: () => choose(name) },
    element("i", { style: `background: ${colourOf(name)}` }), element("span", {}, name),
    element("output", {}, String(count)), index < 9 ? element("kbd", {}, String(index + 1)) : "");
  return element("li", {}, button);
}

function change(changes) {
  if (!image) return;
  history.push({ ...history.present, ...changes });
  store();
}

function store() {
  const own = image, { dots, reviewed, mask: painted } = history.present;
  const picture = painted === own.savedMask ? null : mask.picture();
  own.savedMask = painted;
  show();
  save(async () => {
    const body = { dots, reviewed, mask: picture, revision: own.revision };
    own.revision = (await request(`images/${own.number}`, "PUT", body)).revision;
    events.dispatchEvent(new Event("saved"));
    show();
  }, async () => own === image && open(own.number, await request(`images/${own.number}`)));
}

export async function step(way) {
  if (!image || !history.step(way)) return;
  await mask.show(history.present.mask);
  store();
}

// A dot in an ignored part would not be read, so the paint around it goes.
function put(old, changes) {
  selected = { ...old, ...changes, score: 1 };
  const { dots } = history.present, place = placeOf(selected), isCovered = mask.covers(place);
  if (isCovered) mask.stroke(place, place, Math.max(selected.width ?? 0, inPixels(40)) / 2, false);
  const changed = old ? dots.map((dot) => (dot === old ? selected : dot)) : [...dots, selected];
  change({ dots: changed, ...(isCovered && { mask: mask.picture() }) });
}

function moveTo(dot, point) {
  const [x, y] = inside(point);
  put(dot, { x, y });
}

const add = ([x, y]) => image && isInside([x, y]) && put(undefined, { x, y, name: chosenClass });
const remove = (dot) => dot && change({ dots: history.present.dots.filter((other) => other !== dot) });
const current = () => (history?.present.dots.includes(selected) ? selected : undefined);

function choose(name) {
  chosenClass = name;
  if (current() && selected.name !== name) put(selected, { name });
  else show();
}

export function grab(point) {
  if (!image) return;
  if (tool() !== "dot") return paint(point);
  const dot = nearest(history.present.dots, point, placeOf);
  if (!dot) return;
  selected = dot;
  show();
  let place;
  return {
    move(to) {
      if (!place && Math.hypot(to[0] - point[0], to[1] - point[1]) < inPixels(3)) return;
      place = inside([dot.x + to[0] - point[0], dot.y + to[1] - point[1]]);
      for (const marker of [markers.get(dot), ring]) marker.setLatLng(at(place));
    },
    drop: () => place && moveTo(dot, place),
  };
}

function paint(last) {
  const move = (to) => {
    mask.stroke(last, to, inPixels($("brush").valueAsNumber), tool() === "ignore");
    hover((last = to));
  };
  move(last);
  const drop = () => change({ mask: mask.picture(), dots: history.present.dots.filter((dot) => !mask.covers(placeOf(dot))) });
  return { move, drop };
}

export function hover(point) {
  if (point && tool() !== "dot") brush.setRadius($("brush").valueAsNumber).setLatLng(at(point)).addTo(map);
  else brush.remove();
}

export const click = add;
export const rightClick = (point) => image && remove(nearest(history.present.dots, point, placeOf));

function review(reviewed) {
  change({ reviewed });
  if (reviewed) events.dispatchEvent(new Event("reviewed"));
}

function selectNext(way) {
  const { dots } = history.present;
  selected = dots.at((dots.indexOf(selected) + way) % dots.length);
  if (selected) map.panInside(at(placeOf(selected)), { padding: [60, 60] });
  show();
}

// Says whether the key was ours.
export function press({ key, shiftKey }) {
  if (!image) return false;
  if (key in ARROWS && current()) {
    const length = inPixels(shiftKey ? 12 : 2);
    moveTo(selected, placeOf(selected).map((value, axis) => value + length * ARROWS[key][axis]));
  } else if (key === "Delete" || key === "Backspace") remove(current());
  else if (key === "a") add(view.pointer ?? centre());
  else if (key === "r") review(true);
  else if (key === "[" || key === "]") selectNext(key === "]" ? 1 : -1);
  else if (classes[key - 1]) choose(classes[key - 1]);
  else if (key === "Escape") show((selected = undefined));
  else return false;
  return true;
}

$("review").onclick = () => image && review(!history.present.reviewed);
$("clear").onclick = () => change({ dots: [] });
$("show-found").onchange = show;
$("new-class").onsubmit = (event) => {
  event.preventDefault();
  const name = event.target.elements.name.value.trim();
  event.target.reset();
  document.activeElement.blur();
  selected = undefined;
  addClasses([name]);
  if (name) choose(name);
};
