// The image, with pan and zoom. Points are [x, y] in its pixels.

import { $, showBusy } from "./page.js";

const REACH = 11; // screen pixels within which a click hits a point
const SLIP = 4; // and by which a hand may move during a click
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
export const rounded = (point) => point.map((value) => Math.round(100 * value) / 100);
export const inside = (point) => rounded(point.map((value, axis) => Math.min(Math.max(value, 0), view.size[axis] - 0.01)));
export const isInside = (point) => point.every((value, axis) => value >= 0 && value < view.size[axis]);
export const centre = () => [map.getCenter().lng, map.getCenter().lat];
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function fit() {
  map.invalidateSize();
  map.fitBounds(bounds(), { padding: [16, 16], animate: false });
}

let tiles;
export function hideImage() {
  tiles?.off().remove();
  showBusy("tiles", null);
}

// The layer that it returns fires "load" and "tileerror".
export function showImage(number, size, tileSize) {
  const isSameSize = String(size) === String(view.size);
  view.size = size;
  hideImage();
  if (!isSameSize) fit(); // frames of one camera keep the zoom, so that a place can be compared
  const options = { tileSize, bounds: bounds(), minZoom: -12, maxZoom: 4, maxNativeZoom: 0, detectRetina: false };
  tiles = L.tileLayer(`images/${number}/tiles/{z}/{x}/{y}`, options);
  return tiles.on({ loading: () => showBusy("tiles", "Loading the image…"), load: () => showBusy("tiles", null) }).addTo(map);
}

// Marks on the image. There may be thousands, so only those whose looks changed are drawn again.
export class Marks {
  #drawn = new Map(); #make;

  // `make(look)` gives a Leaflet layer, and a look is plain data.
  constructor(make) {
    this.#make = make;
  }

  show(looks) {
    const wanted = new Map(looks.map((look) => [JSON.stringify(look), look]));
    for (const [key, layer] of this.#drawn) if (!wanted.has(key) && this.#drawn.delete(key)) layer.remove();
    for (const [key, look] of wanted) if (!this.#drawn.has(key)) this.#drawn.set(key, this.#make(look).addTo(map));
  }
}

export const circles = () => new Marks(({ point, ...style }) => L.circleMarker(at(point), { interactive: false, ...style }));
export const pinned = (point, html) => L.marker(at(point), { icon: L.divIcon({ html, className: "pinned", iconSize: [0, 0] }), interactive: false, keyboard: false });

export function nearest(items, point, place = (item) => item) {
  let best, least = inPixels(REACH);
  for (const item of items) {
    const apart = distance(place(item), point);
    if (apart < least) [best, least] = [item, apart];
  }
  return best;
}

// An editor's `grab` may take a drag from the map, by returning its `move` and `drop`.
export function listen(editor) {
  const pointOf = (event) => {
    const { lng, lat } = map.mouseEventToLatLng(event);
    return [lng, lat];
  };
  let drag, start, hasMoved;
  $("map").addEventListener("pointerdown", (event) => {
    const isOurs = !event.button && !event.target.closest(".leaflet-control");
    document.activeElement.blur();
    [start, hasMoved] = [pointOf(event), false];
    drag = isOurs ? editor().grab(start) : undefined;
    if (drag) map.dragging.disable();
  }, true);
  addEventListener("pointermove", (event) => {
    view.pointer = $("map").contains(event.target) ? pointOf(event) : null;
    if (drag && (hasMoved ||= distance(start, pointOf(event)) > inPixels(SLIP))) drag.move(pointOf(event));
    editor().hover?.(view.pointer);
  });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => {
      drag?.drop();
      drag = undefined;
      map.dragging.enable();
    });
  }
  map.on("click", ({ originalEvent }) => hasMoved || editor().click(pointOf(originalEvent), originalEvent));
  map.on("contextmenu", ({ originalEvent }) => editor().rightClick(pointOf(originalEvent)));
}
