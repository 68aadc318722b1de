// Drawing and moving zones, bays and lines on the image.

import { Figures, dragging, goTo, send, show, state, ui } from "./app.js";
import { boxOf, rowOf, shapeAt, widthOf } from "./geometry.js";
import { dotLook } from "./labels.js";
import { $, element, isDeliberate } from "./page.js";
import { Marks, at, circles, inPixels, inside, map, nearest, pinned, view } from "./view.js";

export const COLOURS = { zone: "#60a5fa", line: "#f5b544", free: "#3ecf8e", taken: "#ff6b7a", unknown: "#9aa6b8" };
const LETTER = [6.5, 11]; // screen pixels, in a bay's name

const figures = new Figures("counts/zones"), points = circles();
const outlines = new Marks(({ rings, isLine, ...style }) => (isLine ? L.polyline : L.polygon)(rings.map((ring) => ring.map(at)), { interactive: false, ...style }));
const tags = new Marks(({ point, text, className, transform = "" }) => pinned(point, element("span", { className, style: `transform: ${transform}` }, text)));
let selectedId, corners = [], undoneCorners = [];

export const shapes = () => state()?.zones.shapes ?? [];
export const selected = () => shapes().find(({ id }) => id === selectedId);
export const isDrawing = () => corners.length > 0;
export const canDraw = () => Boolean(state()?.size.size && state().zones.shapes && !state().zones.fault);
export const counted = () => (state()?.size.size && state().zones.shapes ? figures.get(state().zones) : {});

export function select(id) {
  selectedId = id;
  show();
  $("shapes").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

export function reset() {
  [selectedId, corners, undoneCorners] = [undefined, [], []];
}

// A shape's colour, and its figures in words.
export function describe({ kind, name, capacity, forward, backward }, { zones = {}, crossings }) {
  const own = (table) => (table && Object.hasOwn(table, name) ? table[name] : undefined);
  if (kind === "line") {
    const ways = own(crossings?.counts);
    return ["line", ways ? [forward, backward].map((way) => `${way} ${ways[way] ?? 0}`).join(" · ") : ""];
  }
  const zone = own(zones);
  if (!zone) return [capacity === 1 ? "unknown" : "zone", ""];
  if (capacity === 1) return Array(2).fill({ true: "taken", false: "free" }[zone.occupied] ?? "unknown");
  if (zone.count === null) return ["zone", "out of view"];
  if (zone.capacity) return ["zone", `${zone.capacity - zone.taken - (zone.unknown ?? 0)} of ${zone.capacity} free`];
  return ["zone", zone.count.toFixed(Number.isInteger(zone.count) ? 0 : 1)];
}

export function draw() {
  const isActive = ui.tab === "zones", known = isActive ? counted() : {}, chosen = isActive ? selected() : undefined;
  const drawn = isActive ? shapes().filter(({ rings }) => rings.length) : [];
  const doomed = chosen && $("remove-row").matches(":hover, :focus") ? rowOf(chosen, drawn) : [];
  const sketch = [...corners, ...(view.pointer ? [view.pointer] : []), corners[0]];
  outlines.show([
    ...drawn.map((shape) => {
      const isLit = shape === chosen || doomed.includes(shape), isLine = shape.kind === "line";
      const color = doomed.includes(shape) ? "#fff" : COLOURS[describe(shape, known)[0]];
      return { rings: shape.rings, isLine, color, weight: isLit || isLine ? 3 : 1.5, fillOpacity: isLit ? 0.35 : 0.15 };
    }),
    ...(isDrawing() ? [{ rings: [sketch], isLine: true, color: "#fff", weight: 2, dashArray: "5 5" }] : []),
  ]);
  tags.show(ui.tool === "ground" ? [] : [...bayNames(drawn.filter((shape) => shape !== chosen)), ...drawn.flatMap((shape) => tagsOf(shape, describe(shape, known)[1], shape === chosen))]);
  const handle = (point) => ({ point, radius: 5, color: "#10141a", weight: 1.5, fillColor: "#fff", fillOpacity: 1 });
  const found = ui.tool === "ground" ? [] : (known.found ?? []).map((dot) => ({ ...dotLook(dot), radius: 3, weight: 1 }));
  points.show([...found, ...[...corners, ...(chosen?.rings.flat() ?? [])].map(handle)]);
}

function tagsOf(shape, figure, isSelected) {
  const { middle } = boxOf(shape), text = [shape.name, figure].filter(Boolean).join(": ");
  if (shape.kind === "line") {
    const [[x0, y0], [x1, y1]] = shape.rings[0], point = [(x0 + x1) / 2, (y0 + y1) / 2];
    const angle = Math.atan2(x1 - x0, y0 - y1); // forward is towards (−Δy, Δx)
    const away = Math.sin(angle) < -0.3 ? 16 : -28;
    return [
      { point, text: "", className: "arrow", transform: `rotate(${angle}rad) translateX(13px)` },
      { point, text, className: "tag", transform: `translateY(${away}px)` },
    ];
  }
  if (shape.capacity !== 1) return [{ point: middle, text, className: "tag" }];
  return isSelected ? [{ point: middle, text: shape.name, className: "tag" }] : [];
}

// A narrow bay has room for its number alone, and the smallest show theirs only after a zoom.
function bayNames(drawn) {
  const [letter, height] = LETTER.map(inPixels), inView = map.getBounds(), placed = [];
  for (const bay of drawn.filter(({ capacity }) => capacity === 1)) {
    const point = boxOf(bay).middle, fits = (name) => name && letter * name.length < widthOf(bay);
    const text = [bay.name, bay.name.match(/\d+$/)?.[0]].find(fits);
    const isInTheWay = (other) => Math.abs(other.point[1] - point[1]) < height && Math.abs(other.point[0] - point[0]) < (letter * (other.text.length + text.length)) / 2;
    if (text && inView.contains(at(point)) && !placed.some(isInTheWay)) placed.push({ point, text, className: "bay-name" });
  }
  return placed;
}

function freeName(stem) {
  const isTaken = (name) => shapes().some((shape) => `${shape.name}-`.startsWith(`${name}-`));
  let number = 1;
  while (isTaken(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

function finish() {
  const kind = ui.tool, drawn = { shape: crypto.randomUUID(), corners };
  reset();
  if (kind === "bays") return send({ type: "AddRow", ...drawn, name: freeName("row"), count: Math.round($("bay-count").value) });
  send({ type: "AddShape", ...drawn, kind, name: freeName(kind) });
  goTo({ tool: "select", shape: drawn.shape });
}

export function click(point, event) {
  if (ui.tool === "select") return isDeliberate(event) && select(shapeAt(shapes(), point)?.id);
  if (!canDraw()) return;
  if (nearest(corners, point)) return ui.tool === "zone" && corners.length > 2 && finish();
  if (!isDeliberate(event)) return;
  [corners, undoneCorners] = [[...corners, inside(point)], []];
  if (corners.length === { line: 2, bays: 4 }[ui.tool]) finish();
  else show();
}

export const hover = () => isDrawing() && draw();
export const rightClick = () => step("undo");

// While a shape is being drawn, its corners are what is undone. Says whether that was so.
export function step(way) {
  const [from, to] = way === "undo" ? [corners, undoneCorners] : [undoneCorners, corners];
  if (!isDrawing() && !from.length) return false;
  to.push(...from.splice(-1));
  show();
  return true;
}

export function grab(point) {
  const shape = selected(), own = shape?.rings.flat() ?? [], held = nearest(own, point);
  if (!shape || (!held && shapeAt(shapes(), point) !== shape)) return;
  return dragging((to) => ({ type: "MoveShape", shape: shape.id, corner: held && own.indexOf(held), by: [to[0] - point[0], to[1] - point[1]] }));
}

export function remove(doomed) {
  selectedId = undefined;
  send({ type: "RemoveShapes", shapes: doomed.map(({ id }) => id) });
}

// Says whether the key was ours.
export function press(key) {
  if (key === "Enter" && ui.tool === "zone" && corners.length > 2) finish();
  else if (key === "Escape") show(reset());
  else if (key !== "Delete" && key !== "Backspace") return false;
  else if (selected()) remove([selected()]);
  else step("undo");
  return true;
}

map.on("moveend", () => ui.tab === "zones" && draw());
