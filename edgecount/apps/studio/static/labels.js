// Editing one image's dots and mask.

import { Figures, dragging, send, show, state, store, ui } from "./app.js";
import { hasBeenSeen, openUnreviewed, refresh } from "./images.js";
import * as mask from "./mask.js";
import { $, complain, element, isDeliberate, plural, showBusy, showList, update } from "./page.js";
import { isAt } from "./preview.js";
import { at, centre, circles, inPixels, inside, isInside, map, nearest, rounded, view } from "./view.js";

const COLOURS = ["#22d3ee", "#fb923c", "#f472b6", "#a3e635", "#facc15", "#a78bfa", "#f87171", "#34d399", "#60a5fa"];
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const figures = new Figures("counts/labels"), marks = circles();
const brush = L.circleMarker([0, 0], { color: "#fff", weight: 1, fillOpacity: 0.1, interactive: false });
let selectedAt;

const placeOf = (dot) => [dot.x, dot.y];
const labels = () => (state()?.size.size && state().labels.dots ? state().labels : undefined);
const dots = () => labels()?.dots.filter((dot) => !dot.hidden) ?? [];
const selected = () => selectedAt && dots().find((dot) => isAt(dot, selectedAt));
const colourOf = (name) => COLOURS[store.state.classes.indexOf(name) % COLOURS.length] ?? "#fff";
export const dotLook = (dot) => ({ point: placeOf(dot), radius: 5, color: "#10141a", weight: 1.5, fillColor: colourOf(dot.name), fillOpacity: 1 });

// "" stands for no class, which comes first in a set whose labels have none.
function classes() {
  const { classes, classless } = store.state, used = dots().map((dot) => dot.name);
  return [...new Set([...(classless ? [""] : []), ...classes, ...used])];
}

function chosenClass() {
  const last = sessionStorage.getItem(`class ${ui.project?.folder}`);
  return classes().includes(last) ? last : (classes()[0] ?? "");
}

export function reset() {
  selectedAt = undefined;
  brush.remove();
}

export function draw() {
  const isActive = ui.tab === "labels", own = isActive ? labels() : undefined;
  const model = isActive && state()?.size.size ? figures.get(state().labels.mask ?? null) : {};
  mask.show(own?.mask, own?.strokes);
  marks.show(own ? looks(own, model) : []);
  showBusy("counting", isActive && state()?.labels.waiting && !state().size.error && "Counting this image…");
  if (!isActive) return;
  $("dot-count").value = own ? dots().length : "–";
  $("origin").textContent = own ? origin(own) : "";
  $("model-count").textContent = own ? comparison(own, model) : "";
  update($("review"), { textContent: own?.reviewed ? "✓ Reviewed" : "Mark as reviewed", disabled: !(own && hasBeenSeen()) });
  $("review").classList.toggle("primary", !own?.reviewed);
  $("clear").disabled = $("class-all").disabled = !own?.dots.length;
  $("use-found").disabled = !own?.stored || !model.found;
  if (!store.state) return;
  update($("class-all"), { textContent: chosenClass() ? `Make every dot “${chosenClass()}”` : "Take every dot's class away" });
  const tally = Object.groupBy(dots(), (dot) => dot.name), chosen = chosenClass();
  showList($("classes"), classes(), (name) => name, classRow, ({ firstChild: button }, name, index) => {
    const [colour, , count, key] = button.children;
    button.ariaPressed = name === chosen;
    colour.style.background = colourOf(name);
    update(count, { textContent: own ? String(tally[name]?.length ?? 0) : "" });
    update(key, { textContent: String(index + 1), hidden: index > 8 });
  });
}

function looks(own, model) {
  const outline = (dot, radius, style) => ({ point: placeOf(dot), radius, color: "#fff", weight: 1.5, fill: false, ...style });
  return [
    ...own.dots.map((dot) => (dot.hidden ? outline(dot, 3, { opacity: 0.45 }) : dotLook(dot))),
    ...(($("show-found").checked && model.found) || []).map((dot) => outline(dot, 9, { dashArray: "3 3" })),
    ...(selected() ? [outline(selected(), 10, { weight: 2 })] : []),
  ];
}

function origin({ dots, reviewed, stored }) {
  const hidden = dots.filter((dot) => dot.hidden).length;
  const text = reviewed ? "A person has checked these labels. They outrank any model's."
    : stored ? "These labels are not reviewed yet. Correct them, and then mark the image."
    : dots.length ? "These dots are the model's. Correct them, or accept them as they are."
    : "The model marks nothing here. Add the objects, or accept the image as empty.";
  return hidden ? `${text} The paint hides ${plural(hidden, "more dot")}.` : text;
}

// The model's own count is a second figure, so it shows only when it is asked for.
function comparison({ mask }, { count, found, error, isOld }) {
  if (error) return error;
  if (!$("show-found").checked) return "";
  if (isOld) return "Counting…";
  const isSum = !Number.isInteger(count) || count !== found.length;
  const text = `${store.state.model} counts ${count.toFixed(isSum ? 1 : 0)}${mask ? " outside the paint" : ""}, as edgecount evaluate does.`;
  return isSum ? `${text} It sums a density map, so that need not be the number of its rings.` : text;
}

function classRow(name) {
  const parts = [element("i"), element("span", {}, name || "No class"), element("output"), element("kbd")];
  return element("li", {}, element("button", { onclick: () => choose(name) }, ...parts));
}

// Only a dot that was picked on purpose is selected, so choosing a class never changes another.
function choose(name) {
  const dot = selected();
  sessionStorage.setItem(`class ${ui.project.folder}`, name);
  selectedAt = undefined;
  if (dot && dot.name !== name) send({ type: "ChangeDot", at: placeOf(dot), name });
  else show();
}

function add(point) {
  if (!isInside(point)) return;
  if (mask.covers(point)) return complain("This part is ignored. Paint over it with Restore before you add a dot.");
  selectedAt = undefined;
  send({ type: "AddDot", at: inside(point), name: chosenClass() });
}

const remove = (dot) => dot && send({ type: "RemoveDot", at: placeOf(dot) });

export function grab(point) {
  if (!labels()) return;
  if (ui.tool !== "dot") return paint(point);
  const dot = nearest(dots(), point, placeOf);
  return dot && dragging((to) => {
    selectedAt = undefined;
    return { type: "ChangeDot", at: placeOf(dot), to: inside([dot.x + to[0] - point[0], dot.y + to[1] - point[1]]) };
  });
}

function paint(start) {
  const stroke = [], radius = inPixels($("brush").valueAsNumber), ignores = ui.tool === "ignore";
  const drag = dragging((point) => {
    stroke.push(rounded(point));
    return { type: "Paint", stroke: [...stroke], radius, ignores };
  });
  drag.move(start);
  return drag;
}

export function hover(point) {
  if (point && ui.tool !== "dot") brush.setRadius($("brush").valueAsNumber).setLatLng(at(point)).addTo(map);
  else brush.remove();
}

export function click(point, event) {
  if (!labels() || ui.tool !== "dot" || !isDeliberate(event)) return;
  const dot = nearest(dots(), point, placeOf);
  if (dot) show((selectedAt = placeOf(dot)));
  else add(point);
}

export const rightClick = (point) => remove(nearest(dots(), point, placeOf));

async function review(event, reviewed) {
  if (!isDeliberate(event) || !hasBeenSeen()) return;
  const { image } = ui, isSaved = await send({ type: "Review", reviewed });
  if (isSaved && reviewed && image === ui.image && store.isSaved) openUnreviewed();
  refresh();
}

function selectNext(way) {
  const all = dots(), place = all.indexOf(selected());
  const dot = all.at(((place < 0 && way < 0 ? 0 : place) + way) % all.length);
  selectedAt = dot && placeOf(dot);
  if (dot) map.panInside(at(selectedAt), { padding: [60, 60] });
  show();
}

// Says whether the key was ours.
export function press(key, event) {
  if (!labels()) return false;
  if (key in ARROWS && selected()) {
    const from = placeOf(selected()), length = inPixels(event.shiftKey ? 12 : 2);
    selectedAt = inside(from.map((value, axis) => value + length * ARROWS[key][axis]));
    send({ type: "ChangeDot", at: from, to: selectedAt });
  } else if (key === "Delete" || key === "Backspace") remove(selected());
  else if (key === "a") isDeliberate(event) && add(view.pointer ?? centre());
  else if (key === "r") review(event, true);
  else if (key === "[" || key === "]") selectNext(key === "]" ? 1 : -1);
  else if (classes()[key - 1] !== undefined) choose(classes()[key - 1]);
  else if (key === "Escape") show(reset());
  else return false;
  return true;
}

$("review").onclick = (event) => {
  $("review").blur(); // or a held Enter would press it again
  review(event, !labels().reviewed);
};
$("clear").onclick = () => send({ type: "ReplaceDots" });
$("use-found").onclick = () => send({ type: "ReplaceDots", by_model: true });
$("class-all").onclick = () => send({ type: "ClassAllDots", name: chosenClass() });
$("show-found").onchange = show;
$("new-class").onsubmit = (event) => {
  event.preventDefault();
  const typed = event.target.elements.name.value.trim();
  const name = classes().find((own) => own.toLowerCase() === typed.toLowerCase()) ?? typed;
  event.target.reset();
  document.activeElement.blur();
  if (!name) return;
  reset();
  send({ type: "AddClass", name });
  choose(name);
};
