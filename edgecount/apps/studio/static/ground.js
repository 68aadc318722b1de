// Ground points, and the grid in metres that shows whether they are right.

import { dragging, send, state, ui } from "./app.js";
import { fill, watch } from "./fields.js";
import { $, complain, element, isDeliberate, sentence, showList, update } from "./page.js";
import { canDraw } from "./shapes.js";
import { Marks, at, inside, isInside, nearest, pinned, view } from "./view.js";

const grid = new Marks(({ lines, ...style }) => L.polyline(lines.map((line) => line.map(at)), { interactive: false, ...style }));
const pins = new Marks(({ pixel, text, className }) => pinned(pixel, element("span", { className }, element("b", {}, text))));

const ground = () => (ui.tab === "zones" && state()?.zones.ground) || { points: [] };
const indexAt = (point) => ground().points.indexOf(nearest(ground().points, point, ({ pixel }) => pixel));

// Leaflet's own clipping rounds to whole units, so it is given tenths of a pixel.
function onImage(line) {
  const fine = (point) => L.point(point).multiplyBy(10);
  const part = L.LineUtil.clipSegment(...line.map(fine), L.bounds([0, 0], fine(view.size)), false, true);
  return part ? [part.map(({ x, y }) => [x / 10, y / 10])] : [];
}

export function draw() {
  const own = ground(), isActive = ui.tool === "ground", lines = own.grid?.flatMap(onImage);
  const styles = isActive ? [{ color: "#10141a", weight: 3, opacity: 0.35 }, { color: "#facc15", weight: 1.2 }] : [{ color: "#facc15", weight: 1, opacity: 0.25 }];
  grid.show(lines ? styles.map((style) => ({ lines, ...style })) : []);
  pins.show(isActive ? own.points.map(({ pixel }, index) => ({ pixel, text: String(index + 1), className: index === own.worst ? "pin worst" : "pin" })) : []);
  $("ground-warning").hidden = isActive || !own.fault;
  if (!isActive) return;
  showList($("points"), [...own.points.keys()], (index) => index, row, (item, index) => {
    item.className = index === own.worst ? "worst" : "";
    item.querySelectorAll("input").forEach((input, axis) => fill(input, own.points[index].metres[axis]));
  });
  update($("ground-note"), { textContent: note(own), className: own.fault ? "doubtful" : "" });
}

function note({ points, fault, kept, step, miss }) {
  if (fault) return `${sentence(fault)}. Until they fit, the zones file ${kept ? "keeps the last points that did" : "has no ground points"}.`;
  if (!step) return "";
  const fit = points.length > 4 ? `No point is missed by more than ${miss.toFixed(2)} m.` : "Any four points fit, so a fifth would check them.";
  return `The squares are ${step} m wide. They should look as if painted on the ground, and match its lanes and cars. ${fit}`;
}

function row(index) {
  const field = (name) => Object.assign(element("input", { name, type: "number", step: "any", ariaLabel: `Point ${index + 1} ${name}` }), { index });
  const onclick = (event) => isDeliberate(event) && send({ type: "RemovePoint", point: index });
  return element("li", {}, element("b", {}, String(index + 1)), field("east"), field("north"), element("button", { type: "button", onclick, ariaLabel: `Delete point ${index + 1}` }, "×"));
}

export function click(point, event) {
  if (!canDraw() || !isDeliberate(event) || !isInside(point)) return;
  const index = indexAt(point);
  if (index < 0) send({ type: "AddPoint", at: inside(point) });
  [...$("points").children].at(index)?.querySelector("input").focus();
}

export function grab(start) {
  const point = indexAt(start), [x, y] = ground().points[point]?.pixel ?? [];
  if (point >= 0) return dragging((to) => ({ type: "ChangePoint", point, to: inside([x + to[0] - start[0], y + to[1] - start[1]]) }));
}

export const rightClick = (at) => indexAt(at) >= 0 && send({ type: "RemovePoint", point: indexAt(at) });
export const press = () => false;

watch($("points"), ({ index, name, value, valueAsNumber, validity }) => {
  if (validity.valid) send({ type: "ChangePoint", point: index, metres: { [name]: value ? valueAsNumber : null } });
  else complain("Metres are a number, such as 3.5.");
});
