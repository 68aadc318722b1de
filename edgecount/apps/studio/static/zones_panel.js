// The panel beside the zones: the chosen shape's form, the list of shapes, and their file.

import { goTo, send, state, store, ui } from "./app.js";
import { fill, watch } from "./fields.js";
import { boxOf, rowOf } from "./geometry.js";
import { $, complain, element, isDeliberate, request, sentence, showList, update } from "./page.js";
import * as shapes from "./shapes.js";
import { at, map } from "./view.js";

const form = $("shape");

export function draw() {
  if (ui.tab !== "zones") return;
  const counted = shapes.counted(), { spaces } = counted, chosen = shapes.selected();
  $("spaces").textContent = spaces ? `${spaces.free} of ${spaces.capacity} spaces free${spaces.unknown ? `, ${spaces.unknown} unknown` : ""}` : "";
  $("shapes").ariaBusy = Boolean(counted.isOld);
  showList($("shapes"), shapes.shapes(), ({ id }) => id, row, ({ firstChild: button }, shape) => {
    const [kind, text] = shapes.describe(shape, counted), [colour, name, figure] = button.children;
    button.ariaPressed = shape === chosen;
    colour.style.background = shapes.COLOURS[kind];
    update(name, { textContent: shape.name });
    update(figure, { textContent: text });
  });
  drawForm(chosen);
  drawNote(counted);
  drawFile();
}

function row({ id }) {
  const onclick = () => {
    goTo({ tool: "select", shape: id });
    if (shapes.selected()?.rings.length) map.panInside(at(boxOf(shapes.selected()).middle), { padding: [40, 40] });
  };
  return element("li", {}, element("button", { onclick }, element("i"), element("span"), element("output")));
}

// The form has its room whether or not it is shown, so that the list never moves.
function drawForm(shape) {
  if (form.shape !== shape?.id && form.contains(document.activeElement)) document.activeElement.blur();
  form.shape = shape?.id;
  form.hidden = !shape;
  $("no-shape").hidden = Boolean(shape);
  if (!shape) return;
  form.dataset.kind = shape.kind;
  for (const input of form.querySelectorAll("input")) fill(input, input.name === "classes" ? shape.classes?.join(", ") : shape[input.name]);
  form.elements.classes.title = `Some of ${state().counted.join(", ")}, with commas between`;
  const { length } = rowOf(shape, shapes.shapes());
  update($("remove-row"), { hidden: length < 2, textContent: `Delete its row of ${length}` });
}

function drawNote({ error, crossings }) {
  const zones = state()?.zones, fault = zones?.error ?? zones?.fault ?? error ?? crossings?.error;
  const hasLines = shapes.shapes().some(({ kind }) => kind === "line");
  const text = fault ? sentence(fault)
    : !zones || ui.tool === "ground" ? ""
    : !zones.shapes.length ? "Nothing is drawn yet. A zone has a count of its own, a bay is free or taken, and a line counts what crosses it."
    : !hasLines ? ""
    : !ui.project.video ? "Lines count what crosses them in a video. Open one in the studio to see their counts."
    : crossings?.done ? "Lines are counted over the whole video." : `Counting crossings: ${Math.round(crossings?.seconds ?? 0)} s of the video so far.`;
  update($("shapes-note"), { textContent: text, className: fault ? "failed" : "muted" });
  $("draw-again").hidden = !zones?.fault;
}

function drawFile() {
  if (!store.state) return;
  const { file, files, target, exists, original } = store.state.zones;
  showList($("zones-files"), Object.keys(files), (key) => key, (key) => element("option", { value: key }, files[key]), () => {});
  update($("zones-files"), { value: file });
  $("download-zones").hidden = !exists;
  const place = `${exists ? "are" : "will be"} saved in ${target}`;
  update($("zones-target"), { textContent: original ? `${original} is another tool's file, and stays as it is. Your changes ${place}: give that to --zones.` : `They ${place}.` });
}

function valueOf({ name, value, valueAsNumber }) {
  if (name === "capacity") return value ? valueAsNumber : null;
  if (name !== "classes") return value.trim();
  const names = value.split(",").map((word) => word.trim()).filter(Boolean);
  return names.length ? names : null;
}

watch(form, (input) => {
  const value = valueOf(input);
  if (value === "") complain("A name cannot be empty.");
  else if (!input.validity.valid) complain("A capacity is a whole number above zero, or is left empty.");
  else send({ type: "DescribeShape", shape: form.shape, [input.name]: value });
});
$("remove").onclick = () => shapes.remove([shapes.selected()]);
$("remove-row").onclick = () => shapes.remove(rowOf(shapes.selected(), shapes.shapes()));
for (const name of ["pointerenter", "pointerleave", "focus", "blur"]) $("remove-row").addEventListener(name, shapes.draw);
$("flip").onclick = (event) => isDeliberate(event) && send({ type: "TurnLine", shape: form.shape });
$("draw-again").onclick = () => send({ type: "ClearZones" });
$("zones-files").onchange = ({ target }) => {
  send({ type: "OpenZones", file: target.value });
  target.blur();
};
$("open-zones").onclick = () => $("zones-input").click();
$("zones-input").onchange = ({ target }) => {
  const chosen = new FormData();
  for (const file of target.files) chosen.append("file", file);
  target.value = "";
  if (chosen.has("file")) request("zones", "POST", chosen).then(({ file }) => send({ type: "OpenZones", file }), complain);
};
