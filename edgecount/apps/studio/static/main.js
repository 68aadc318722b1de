// The frame around the editors: the tabs, the tools and the keys.

import * as adapt from "./adapt.js";
import { events, goTo, show, state, store, ui } from "./app.js";
import * as ground from "./ground.js";
import * as images from "./images.js";
import * as labels from "./labels.js";
import { $, complain, isTyping, keyOf, sentence, update } from "./page.js";
import * as shapes from "./shapes.js";
import { fit, listen, map } from "./view.js";
import * as zonesPanel from "./zones_panel.js";

const PAN = 80; // screen pixels
// For each tab, its tools with their keys and hints.
const TOOLS = {
  labels: {
    dot: ["d", "Click to add a dot, drag one to move it, and right-click to delete it. Drag the image to pan."],
    ignore: ["i", "Paint over what should be neither learnt nor scored. The dots under the paint are kept."],
    restore: ["e", "Paint over ignored parts to bring them back, with their dots."],
  },
  zones: {
    select: ["v", "Click a zone or a line to select it. Then drag it, or one of its corners."],
    zone: ["z", "Click each corner, and press Enter to finish. Backspace takes a corner back."],
    bays: ["b", "Click the row's four corners: both ends of one long side, and then back along the other."],
    line: ["l", "Click both ends of the line. The arrow will show which way is forward."],
    ground: ["g", "Click a mark on the ground, and type its metres. Drag a point to move it."],
  },
  adapt: { none: [] },
};
const editor = () => (ui.tab === "labels" ? labels : ui.tool === "ground" ? ground : shapes);
let wasSaved = true;

function go({ tab = ui.tab, image = ui.image, tool, shape }) {
  tool ??= shape ? "select" : ui.tool in TOOLS[tab] ? ui.tool : Object.keys(TOOLS[tab])[0];
  const isOtherImage = image !== ui.image, isOtherTab = tab !== ui.tab;
  if (isOtherImage || tool !== ui.tool) labels.reset();
  if (tool !== ui.tool) shapes.reset();
  if (isOtherImage) ui.dragged = undefined;
  Object.assign(ui, { tab, image, tool });
  Object.assign(document.body.dataset, { tab, tool });
  history.replaceState(null, "", `#${new URLSearchParams(image ? { tab, image } : { tab })}`);
  if (isOtherImage) store.refresh();
  if (isOtherTab && tab !== "adapt") map.invalidateSize();
  if (shape) shapes.select(shape);
  else show();
}

// What stands in the image's place, if it cannot be shown.
function obstacle() {
  if (ui.project?.images.length === 0) return `There are no images in ${ui.project.folder}/images. Add some, and start the studio again.`;
  if (!state()) return store.trouble && "This image will be shown when the studio answers.";
  const fault = state().size.error ?? (ui.tab === "labels" && state().labels.error);
  return fault ? sentence(fault) : images.pictureFault() && `${ui.image} is damaged, and cannot be shown.`;
}

function draw() {
  for (const button of document.querySelectorAll("nav button")) button.ariaPressed = button.dataset.tab === ui.tab;
  for (const button of document.querySelectorAll("button[data-tool]")) button.ariaPressed = button.dataset.tool === ui.tool;
  for (const part of [images, labels, shapes, zonesPanel, ground, adapt]) part.draw();
  $("hint").textContent = TOOLS[ui.tab][ui.tool][1] ?? "";
  update($("image-name"), { textContent: ui.image ?? "" });
  update($("model-name"), { textContent: store.state?.model ?? "" });
  update($("empty"), { textContent: obstacle() || "", hidden: !obstacle() });
  if (shapes.isDrawing()) $("undo").disabled = false;
  if (store.isSaved && !wasSaved) images.refresh();
  wasSaved = store.isSaved;
}

const step = (way) => shapes.step(way) || store.step(way);

function press(event) {
  const key = keyOf(event), tools = TOOLS[ui.tab];
  if (isTyping(event) || ui.tab === "adapt" || $("keys").open || event.altKey || ui.dragged) return;
  const tool = Object.keys(tools).find((name) => tools[name][0] === key);
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    step(event.shiftKey || key === "y" ? "redo" : "undo");
  } else if (tool) goTo({ tool });
  else if (key === "n" || key === "p") images.openNext(key === "n" ? 1 : -1);
  else if (key === "f") fit();
  else if ("+=-".includes(key)) map.zoomIn(key === "-" ? -1 : 1);
  else if (key === "?") $("keys").showModal();
  else if (!editor().press(key, event)) {
    if (!(key in labels.ARROWS)) return;
    map.panBy(labels.ARROWS[key].map((way) => way * PAN));
  }
  event.preventDefault();
}

events.addEventListener("show", draw);
events.addEventListener("go", ({ detail }) => go(detail));
addEventListener("unhandledrejection", (event) => complain(event.reason));
addEventListener("keydown", press);
for (const button of document.querySelectorAll("nav button, button[data-tool]")) button.onclick = () => goTo({ ...button.dataset });
for (const way of ["undo", "redo"]) $(way).onclick = () => step(way);
$("fit").onclick = fit;
$("show-keys").onclick = () => $("keys").showModal();
listen(editor);

const linked = new URLSearchParams(location.hash.slice(1));
go({ tab: Object.hasOwn(TOOLS, linked.get("tab")) ? linked.get("tab") : "labels", image: linked.get("image") ?? undefined });
store.refresh();
await images.refresh();
if (!linked.has("tab") && ui.project?.opens) goTo({ tab: ui.project.opens });
