// The image, with pan and zoom. Points are [x, y] in its pixels.

import { $, showBusy } from "./page.js";

const REACH = 11; // screen pixels within which a click hits a point
const crs = L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(1, 0, 1, 0) });

export const map = L.map("map", {
  crs, minZoom: -12, maxZoom: 4, zoomSnap: 0, preferCanvas: true,
  attributionControl: false, fadeAnimation: false, doubleClickZoom: false, boxZoom: false, keyboard: false,
}).setView([0, 0], 0);
map.createPane("mask").style.zIndex = 300;

export const view = { size: [1, 1], pointer: null };
export const at = ([x, y]) => L.latLng(y, x);
export const bounds = () => L.latLngBounds(at([0, 0]), at(view.size));
export const inPixels = (screenPixels) => screenPixels / 2 ** map.getZoom();
export const inside = (point) => point.map((value, axis) => Math.min(Math.max(value, 0), view.size[axis] - 0.01));
export const isInside = (point) => point.every((value, axis) => value >= 0 && value < view.size[axis]);
export const centre = () => [map.getCenter().lng, map.getCenter().lat];

export function fit() {
  map.invalidateSize();
  map.fitBounds(bounds(), { padding: [16, 16], animate: false });
}

let tiles;
export function showImage(number, size, tileSize) {
  const isSameSize = String(size) === String(view.size);
  view.size = size;
  tiles?.remove().off();
  if (!isSameSize) fit(); // frames of one camera keep the zoom, so that a place can be compared
  const options = { tileSize, bounds: bounds(), minZoom: -12, maxZoom: 4, maxNativeZoom: 0, detectRetina: false };
  tiles = L.tileLayer(`images/${number}/tiles/{z}/{x}/{y}`, options);
  tiles.on({ loading: () => showBusy("tiles", "Loading the image…"), load: () => showBusy("tiles", null) }).addTo(map);
}

export function nearest(items, point, place = (item) => item) {
  let best, least = inPixels(REACH);
  for (const item of items) {
    const [x, y] = place(item);
    const distance = Math.hypot(x - point[0], y - point[1]);
    if (distance < least) [best, least] = [item, distance];
  }
  return best;
}

// An editor's `grab` may take a drag from the map, by returning its `move` and `drop`.
export function listen(editor) {
  const pointOf = (event) => {
    const { lng, lat } = map.mouseEventToLatLng(event);
    return [lng, lat];
  };
  let drag, wasGrabbed;
  $("map").addEventListener("pointerdown", (event) => {
    const isOurs = !event.button && !event.target.closest(".leaflet-control");
    document.activeElement.blur();
    wasGrabbed = drag = isOurs ? editor().grab(pointOf(event)) : undefined;
    if (drag) map.dragging.disable();
  }, true);
  addEventListener("pointermove", (event) => {
    view.pointer = $("map").contains(event.target) ? pointOf(event) : null;
    if (drag) drag.move(pointOf(event));
    else editor().hover(view.pointer);
  });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => {
      drag?.drop();
      drag = undefined;
      map.dragging.enable();
    });
  }
  map.on("click", (event) => wasGrabbed || editor().click(pointOf(event.originalEvent)));
  map.on("contextmenu", (event) => editor().rightClick(pointOf(event.originalEvent)));
}
