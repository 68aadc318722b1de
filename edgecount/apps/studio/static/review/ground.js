// A survey's map: its mosaic, its zones and a dot for each object.

import { $, update } from "../page.js";
import { at, bounds, circles, fit, listen, map, nearest, rounded, view } from "../view.js";
import { FILTERS, chosen, go, isReady, listing, reveal, show, state, statusOf, store, ui } from "./app.js";

const COLOURS = { counted: "#7fb0ff", doubtful: "#f5b544", accepted: "#3ecf8e", added: "#3ecf8e", rejected: "#ff6b7a", outside: "#9aa6b8" };
const dots = circles(), ring = circles(), backdrop = L.layerGroup().addTo(map);
let site = 0, drawnMap, drawnState, followed;

const here = () => [...listing.items, ...state().added].filter((item) => item.site === site);

function drawBackdrop() {
  drawnMap = listing.maps[site];
  view.size = drawnMap.size;
  backdrop.clearLayers().addLayer(L.imageOverlay(`pictures/${drawnMap.picture}`, bounds(), { pane: "tilePane" }));
  for (const corners of drawnMap.zones) backdrop.addLayer(L.polygon(corners.map(at), { color: "#ffe600", weight: 1, fill: false, interactive: false }));
  $("site").replaceChildren(...listing.maps.map((_, index) => new Option(`Site ${index + 1}`, index)));
  Object.assign($("site"), { value: site, hidden: listing.maps.length < 2 });
  drawnState = undefined;
  fit();
}

export function draw() {
  if (!isReady() || !listing.maps.length) return;
  const item = chosen(), isOther = item?.key !== followed;
  site = Math.min(isOther && item ? item.site : site, listing.maps.length - 1);
  followed = item?.key;
  if (drawnMap !== listing.maps[site]) drawBackdrop();
  if (drawnState !== state()) dots.show(here().map((each) => ({ point: each.point, radius: 4, color: "#000", weight: 1, fillOpacity: 1, fillColor: COLOURS[statusOf(each)] })));
  drawnState = state();
  ring.show(item?.site === site ? [{ point: item.point, radius: 13, color: "#fff", weight: 2, fill: false }] : []);
  if (isOther && item && !map.getBounds().contains(at(item.point))) map.panTo(at(item.point), { animate: false });
  $("add").ariaPressed = ui.isAdding;
  $("map").classList.toggle("adding", ui.isAdding);
  update($("hint"), { textContent: ui.isAdding ? "Click the middle of the object. Escape cancels." : "Click a dot to choose it. Drag to move, and scroll to zoom." });
}

// Adding ends with its click, so that a stray one adds nothing.
function click(point) {
  if (!ui.isAdding) {
    const item = nearest(here(), point, (each) => each.point);
    return item && reveal(item.key);
  }
  const key = crypto.randomUUID().replaceAll("-", "").slice(-16);
  const [commonest] = state().classes.reduce((best, each) => (each[1] > best[1] ? each : best));
  store.send({ type: "Add", key, edition: listing.edition, site, point: rounded(point), class: commonest });
  go({ ...FILTERS, key, isAdding: false });
}

// Returns whether the key is one of the map's.
export function press(key, event) {
  if (listing.kind !== "survey") return false;
  if (key === "m") event.repeat || go({ isAdding: !ui.isAdding });
  else if (key === "Escape") go({ isAdding: false });
  else if (key === "f") fit();
  else if ("+=-".includes(key)) map.zoomIn(key === "-" ? -1 : 1);
  else return false;
  return true;
}

$("add").onclick = () => go({ isAdding: !ui.isAdding });
$("fit").onclick = fit;
$("site").onchange = ({ target }) => {
  site = Number(target.value);
  target.blur();
  show();
};
listen(() => ({ click, grab() {}, rightClick() {} }));
