// The frame around the editors: the list of images, the tabs, the tools and the keys.

import * as adapt from "./adapt.js";
import * as labels from "./labels.js";
import { $, allSaved, complain, element, isSaving, plural, request, showBusy } from "./page.js";
import * as shapes from "./shapes.js";
import { fit, listen, map, showImage } from "./view.js";

const PAN = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };
const state = document.body.dataset;
const editor = () => (state.tab === "zones" ? shapes : labels);
const rows = new Map();
let project, current, order = [], timer;

async function refresh() {
  project = await request("project");
  const { images } = project, reviewed = images.filter((image) => image.state === "reviewed").length;
  const waiting = images.filter((image) => image.count === undefined && !image.error).length;
  document.title = `${project.name} · edgecount studio`;
  Object.assign($("project"), { textContent: project.name, title: project.folder });
  $("model-name").textContent = project.model;
  $("reviewed-share").value = reviewed / Math.max(images.length, 1);
  $("reviewed-count").textContent = `${reviewed} of ${images.length} reviewed${waiting ? ` · counting ${waiting}` : ""}`;
  labels.addClasses(project.classes);
  showList();
  clearTimeout(timer);
  if (waiting) timer = setTimeout(refresh, 1500);
}

function showList() {
  const { images } = project;
  const rank = ({ state, doubt }) => (state === "reviewed" ? -2 : (doubt ?? -1));
  order = [...images.keys()];
  if ($("order").value === "doubt") order.sort((a, b) => rank(images[b]) - rank(images[a]));
  $("images").replaceChildren(...order.map((number) => row(number, images[number])));
}

function row(number, image) {
  if (!rows.has(number)) {
    const picture = element("img", { loading: "lazy", alt: "" });
    picture.src = `images/${number}/thumbnail`;
    const parts = [picture, element("span", {}, image.name), element("small")];
    rows.set(number, element("li", {}, element("button", { title: image.name, onclick: () => open(number) }, ...parts)));
  }
  const button = rows.get(number).firstChild;
  button.ariaCurrent = number === current;
  button.className = image.error ? "failed" : image.state;
  button.lastChild.textContent = summary(image);
  return rows.get(number);
}

function summary({ error, state, count, doubt }) {
  if (error) return "Cannot be counted";
  if (state === "reviewed") return "✓ Reviewed";
  if (count === undefined) return "Counting…";
  return `${plural(Math.round(count), "object")} · ${Math.round(doubt)} unsure`;
}

function showEmpty(text) {
  Object.assign($("empty"), { textContent: text ?? "", hidden: !text });
}

async function open(number) {
  current = number;
  history.replaceState(null, "", `#${number}`);
  shapes.open(undefined);
  await labels.open(number, null); // no click may land on the last image's labels meanwhile
  showList();
  rows.get(number).scrollIntoView({ block: "nearest" });
  $("image-name").textContent = project.images[number].name;
  showEmpty(null);
  showBusy("counting", "Counting this image…");
  await load(number).catch((error) => number === current && showEmpty(error.message));
  if (number === current) showBusy("counting", null);
}

// An orthomosaic can be looked at long before it has been counted.
async function load(number) {
  const { size } = await request(`images/${number}/size`);
  if (number !== current) return;
  showImage(number, size, project.tile);
  await allSaved();
  const loaded = await request(`images/${number}`);
  if (number !== current) return;
  await labels.open(number, loaded);
  shapes.open(number, project.video);
}

const openNext = (way) => order.length && open(order.at((order.indexOf(current) + way) % order.length));

function openUnreviewed() {
  const place = order.indexOf(current), later = [...order.slice(place + 1), ...order.slice(0, place)];
  const next = later.find((number) => project.images[number].state !== "reviewed");
  if (next !== undefined) open(next);
}

function chooseTool(name) {
  state.tool = name;
  $("hint").textContent = editor().tools[name][1];
  for (const button of document.querySelectorAll("button[data-tool]")) button.ariaPressed = button.dataset.tool === name;
  labels.activate(state.tab === "labels");
  shapes.activate(state.tab === "zones");
}

async function chooseTab(name) {
  state.tab = name;
  for (const button of document.querySelectorAll("nav button")) button.ariaPressed = button.dataset.tab === name;
  if (name === "adapt") return adapt.open(project);
  map.invalidateSize();
  chooseTool(Object.keys(editor().tools)[0]);
}

// The keys are shown as capitals, so they must work with Shift or Caps Lock too.
const keyOf = ({ key }) => (key.length === 1 ? key.toLowerCase() : key);

function press(event) {
  const key = keyOf(event), isTyping = event.target.matches("input:not([type=checkbox], [type=range]), select");
  if (isTyping || state.tab === "adapt" || $("keys").open || event.altKey) return;
  const tool = Object.keys(editor().tools).find((name) => editor().tools[name][0] === key);
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z") return;
    editor().step(event.shiftKey ? 1 : -1);
  } else if (tool) chooseTool(tool);
  else if (key === "n" || key === "p") openNext(key === "n" ? 1 : -1);
  else if (key === "f") fit();
  else if ("+=-".includes(key)) map.zoomIn(key === "-" ? -1 : 1);
  else if (key === "?") $("keys").showModal();
  else if (!editor().press({ key, shiftKey: event.shiftKey })) {
    if (!(key in PAN)) return;
    map.panBy(PAN[key]);
  }
  event.preventDefault();
}

// Another tab, or a command, may have changed the files meanwhile.
async function catchUp() {
  if (current === undefined || isSaving()) return;
  await Promise.all([refresh(), shapes.load()]);
  const [number, known] = [current, labels.revision()];
  if (known === undefined) return;
  const { revision } = await request(`images/${number}`);
  if (number === current && known === labels.revision() && revision !== known && !isSaving()) open(number);
}

addEventListener("unhandledrejection", (event) => complain(event.reason));
addEventListener("beforeunload", (event) => isSaving() && event.preventDefault());
addEventListener("keydown", press);
addEventListener("focus", catchUp);
for (const button of document.querySelectorAll("nav button")) button.onclick = () => chooseTab(button.dataset.tab);
for (const button of document.querySelectorAll("button[data-tool]")) button.onclick = () => chooseTool(button.dataset.tool);
$("order").onchange = () => showList($("order").blur());
$("undo").onclick = () => editor().step(-1);
$("redo").onclick = () => editor().step(1);
$("fit").onclick = fit;
$("show-keys").onclick = () => $("keys").showModal();
labels.events.addEventListener("saved", refresh);
labels.events.addEventListener("reviewed", openUnreviewed);
shapes.events.addEventListener("drawn", () => chooseTool("select"));
adapt.events.addEventListener("model", async () => {
  await Promise.all([refresh(), chooseTab("labels")]);
  open(current);
});
listen(editor);

await refresh();
await chooseTab("labels");
shapes.load().catch(complain);
const linked = Number(location.hash.slice(1) || NaN);
if (order.length) open(order.includes(linked) ? linked : order[0]);
else showEmpty(`There are no images in ${project.folder}/images. Add some, and start the studio again.`);
