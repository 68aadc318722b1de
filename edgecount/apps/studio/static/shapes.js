// Drawing and editing zones, bays and lines, which are the features of the zones file.

import { $, History, complain, element, request, save } from "./page.js";
import { at, inPixels, inside, map, nearest, view } from "./view.js";

const COLOURS = { zone: "#60a5fa", line: "#f5b544", free: "#3ecf8e", taken: "#ff6b7a", unknown: "#9aa6b8" };

export const tools = {
  select: ["v", "Click a zone or a line to select it. Then drag it, or one of its corners."],
  zone: ["z", "Click each corner. Click the last one again, or press Enter, to finish."],
  bays: ["b", "Click the row's four corners in order: first both ends of one long side, and then back along the other."],
  line: ["l", "Click both ends of the line. The arrow will show which way is forward."],
};
export const events = new EventTarget();

const layer = L.layerGroup();
const sketch = L.polyline([], { color: "#fff", weight: 2, dashArray: "5 5", interactive: false });
let history = new History({ features: [] });
let fileRevision, imageNumber, hasVideo, selected = -1, corners = [], figures = {}, crossings = {}, fault, timer;

const tool = () => document.body.dataset.tool;
const isLine = (feature) => feature.geometry.type === "LineString";
const isPoint = (value) => typeof value[0] === "number";
const mapPoints = (value, move) => (isPoint(value) ? move(value) : value.map((part) => mapPoints(part, move)));
const pointsOf = (value) => (isPoint(value) ? [value] : value.flatMap(pointsOf));

// The file may have been drawn on a frame of another size.
const stretch = () => view.size[0] / (history.present.image_size ?? view.size)[0];
const onImage = (point) => point.map((value) => value * stretch());
const inFile = (point) => point.map((value) => Math.round((10 * value) / stretch()) / 10);

export const features = () => history.present.features;
export const hasZones = () => features().some((feature) => !isLine(feature));

export async function load() {
  const { document, revision } = await request("zones");
  if (revision === fileRevision) return;
  [history, fileRevision, selected] = [new History(document), revision, -1];
  recount();
}

export function open(number, video) {
  [imageNumber, hasVideo, figures] = [number, video ?? hasVideo, {}];
  if (number === undefined) show();
  else recount();
}

export function activate(active) {
  corners = [];
  sketch.remove();
  if (active) layer.addTo(map);
  else layer.remove();
  recount();
}

async function recount() {
  if (!map.hasLayer(layer) || imageNumber === undefined) return;
  show();
  const asked = [imageNumber, history.present];
  const answer = await request(`images/${imageNumber}/zones`).catch((error) => ({ error: error.message }));
  if (asked[0] !== imageNumber || asked[1] !== history.present) return;
  [figures, fault] = [answer, answer.error];
  await followCrossings();
}

async function followCrossings() {
  crossings = await request("crossings").catch((error) => ({ error: error.message }));
  clearTimeout(timer);
  if (crossings.done === false) timer = setTimeout(followCrossings, 700);
  show();
}

function describe(feature) {
  const { name, capacity } = feature.properties;
  if (isLine(feature)) {
    const ways = Object.entries(crossings.counts?.[name] ?? {});
    return ["line", ways.map(([way, count]) => `${way} ${count}`).join(" · ")];
  }
  const own = Object.hasOwn(figures.zones ?? {}, name) ? figures.zones[name] : undefined;
  if (!own) return [capacity === 1 ? "unknown" : "zone", ""];
  if (capacity !== 1) return ["zone", capacity ? `${own.taken} of ${capacity}` : own.count === null ? "out of view" : own.count.toFixed(Number.isInteger(own.count) ? 0 : 1)];
  const state = own.occupied === null ? "unknown" : own.occupied ? "taken" : "free";
  return [state, state];
}

function show() {
  if (!map.hasLayer(layer)) return;
  layer.clearLayers();
  features().forEach(draw);
  $("shapes").replaceChildren(...features().map(row));
  $("spaces").hidden = !figures.spaces;
  $("free").value = figures.spaces?.free;
  $("capacity").textContent = `of ${figures.spaces?.capacity} spaces free`;
  $("shapes-note").textContent = note();
  showForm(features()[selected]);
  history.show();
}

function note() {
  if (fault ?? crossings.error) return fault ?? crossings.error;
  if (!features().length) return "Nothing is drawn yet. A zone has a count of its own, a bay is free or taken, and a line counts what crosses it.";
  if (!features().some(isLine)) return "They are saved in zones.geojson, and hold for every image.";
  if (!hasVideo) return "Lines count what crosses them in a video. Open one in the studio to see their counts.";
  return crossings.done ? "Lines are counted over the whole video." : `Counting crossings: ${Math.round(crossings.seconds ?? 0)} s of the video so far.`;
}

function draw(feature, index) {
  const [kind, text] = describe(feature), isSelected = index === selected;
  const places = mapPoints(feature.geometry.coordinates, (point) => at(onImage(point)));
  const style = { color: COLOURS[kind], weight: isSelected || kind === "line" ? 3 : 1.5, fillOpacity: isSelected ? 0.3 : 0.15, interactive: false };
  const shape = (kind === "line" ? L.polyline : L.polygon)(places, style).addTo(layer);
  if (kind === "line") drawArrow(places);
  if (feature.properties.capacity !== 1) {
    const content = element("span", {}, [feature.properties.name, text].filter(Boolean).join(": "));
    const options = { permanent: true, className: "tag", ...(kind === "line" ? { direction: "top", offset: [0, -22] } : { direction: "center" }) };
    L.tooltip(options).setLatLng(shape.getCenter()).setContent(content).addTo(layer);
  }
  for (const point of isSelected ? pointsOf(feature.geometry.coordinates) : []) {
    L.circleMarker(at(onImage(point)), { radius: 5, color: COLOURS[kind], fillColor: "#fff", fillOpacity: 1, interactive: false }).addTo(layer);
  }
}

// Forward is towards (−Δy, Δx).
function drawArrow([from, to]) {
  const angle = Math.atan2(to.lng - from.lng, from.lat - to.lat);
  const html = element("div", { style: `transform: rotate(${angle}rad) translateX(13px)` });
  const icon = L.divIcon({ html, className: "arrow", iconSize: [26, 26] });
  L.marker([(from.lat + to.lat) / 2, (from.lng + to.lng) / 2], { icon, interactive: false, keyboard: false }).addTo(layer);
}

function row(feature, index) {
  const [kind, text] = describe(feature);
  const button = element("button", { ariaPressed: index === selected, onclick: () => show((selected = index)) },
    element("i", { style: `background: ${COLOURS[kind]}` }), element("span", {}, feature.properties.name), element("output", {}, text));
  return element("li", {}, button);
}

function showForm(feature) {
  const form = $("shape");
  form.hidden = !feature;
  if (!feature || form.querySelector("input:focus")) return;
  form.dataset.kind = isLine(feature) ? "line" : "zone";
  $("remove-row").hidden = !rowOf(feature);
  $("shape-kind").textContent = isLine(feature) ? "Line" : feature.properties.capacity === 1 ? "Bay" : "Zone";
  for (const input of form.querySelectorAll("input")) input.value = feature.properties[input.name] ?? "";
}

function change(changed) {
  history.push({ type: "FeatureCollection", image_size: view.size, ...history.present, features: changed });
  store();
}

function store() {
  const document = history.present;
  show();
  save(async () => {
    fileRevision = (await request("zones", "PUT", { document, revision: fileRevision ?? "" })).revision;
    recount();
  }, () => load((fileRevision = undefined)));
}

export const step = (way) => history.step(way) && store();
const replace = (changes) => change(features().with(selected, { ...features()[selected], ...changes }));

function freeName(stem) {
  const isTaken = (name) => features().some(({ properties }) => `${properties.name}-`.startsWith(`${name}-`));
  let number = 1;
  while (isTaken(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

const feature = (type, coordinates, properties) => ({ type: "Feature", properties, geometry: { type, coordinates: mapPoints(coordinates, inFile) } });
const polygon = (ring, properties) => feature("Polygon", [[...ring, ring[0]]], properties);

async function finish() {
  const drawn = corners, kind = tool();
  corners = [];
  sketch.remove();
  let made;
  if (kind === "line") made = [feature("LineString", drawn, { name: freeName("line"), forward: "forward", backward: "backward" })];
  else if (kind === "zone") made = [polygon(drawn, { name: freeName("zone") })];
  else {
    const { bays } = await request("bays", "POST", { corners: drawn, count: Math.round($("bay-count").value) });
    made = bays.map((bay, index) => polygon(bay, { name: `${freeName("row")}-${index + 1}`, capacity: 1 }));
  }
  selected = kind === "bays" ? -1 : features().length;
  change([...features(), ...made]);
  if (kind !== "bays") events.dispatchEvent(new Event("drawn"));
}

export function click(point) {
  if (tool() === "select") return show((selected = hit(point)));
  if (nearest(corners, point)) return tool() === "zone" && corners.length > 2 && finish();
  corners.push(inside(point));
  hover(point);
  if (corners.length === { line: 2, bays: 4 }[tool()]) finish().catch(complain);
}

export function hover(point) {
  if (corners.length && point) sketch.setLatLngs([...corners, point, corners[0]].map(at)).addTo(map);
}

export function rightClick() {
  corners.pop();
  sketch.setLatLngs(corners.map(at));
}

function holds({ geometry }, point) {
  const rings = { LineString: [geometry.coordinates], Polygon: geometry.coordinates }[geometry.type] ?? geometry.coordinates.flat();
  const sides = rings.flatMap((ring) => ring.slice(1).map((end, index) => [ring[index], end].map((corner) => L.point(onImage(corner)))));
  const { x, y } = L.point(point);
  if (geometry.type === "LineString") return sides.some(([a, b]) => L.LineUtil.pointToSegmentDistance(L.point(x, y), a, b) < inPixels(8));
  return sides.filter(([a, b]) => a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y)).length % 2 === 1;
}

// The smallest comes first, so that a bay or a line inside a zone can be reached.
function hit(point) {
  const span = ({ geometry }) => (geometry.type === "LineString" ? 0 : Math.hypot(...Object.values(L.bounds(pointsOf(geometry.coordinates)).getSize())));
  const [smallest] = features().filter((feature) => holds(feature, point)).sort((a, b) => span(a) - span(b));
  return features().indexOf(smallest);
}

export function grab(point) {
  const before = history.present, original = features()[selected];
  if (tool() !== "select" || !original) return;
  const corner = nearest(pointsOf(original.geometry.coordinates), point, onImage);
  if (!corner && hit(point) !== selected) return;
  let geometry;
  return {
    move(to) {
      const shift = (own) => inFile(onImage(own).map((value, axis) => value + to[axis] - point[axis]));
      const coordinates = mapPoints(original.geometry.coordinates, (own) => (!corner || String(own) === String(corner) ? shift(own) : own));
      geometry = { ...original.geometry, coordinates };
      history.present = { ...before, features: before.features.with(selected, { ...original, geometry }) };
      show();
    },
    drop() {
      history.present = before;
      if (geometry) replace({ geometry });
    },
  };
}

// The bays of a row have names that differ only in their last number.
const rowOf = ({ properties }) => properties.capacity === 1 && String(properties.name).match(/^(.+)-\d+$/)?.[1];

function remove(wholeRow = false) {
  const chosen = features()[selected];
  const kept = features().filter((other) => (wholeRow ? rowOf(other) !== rowOf(chosen) : other !== chosen));
  selected = -1;
  if (kept.length < features().length) change(kept);
}

// Says whether the key was ours.
export function press({ key }) {
  if (key === "Enter" && tool() === "zone" && corners.length > 2) finish();
  else if (key === "Escape") activate(true, (selected = -1));
  else if (key === "Delete" || key === "Backspace") remove();
  else return false;
  return true;
}

$("remove").onclick = () => remove();
$("remove-row").onclick = () => remove(true);
$("flip").onclick = () => {
  const { geometry } = features()[selected];
  replace({ geometry: { ...geometry, coordinates: geometry.coordinates.toReversed() } });
};
$("shape").onsubmit = (event) => event.preventDefault();
$("shape").onchange = ({ target }) => {
  if (!target.reportValidity()) return;
  const value = target.type === "number" ? target.valueAsNumber || undefined : target.value.trim();
  replace({ properties: { ...features()[selected].properties, [target.name]: value } });
};
