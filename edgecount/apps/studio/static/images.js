// The list of images, and the one that is on show.

import { goTo, show, state, store, ui } from "./app.js";
import { $, element, request, showList, update } from "./page.js";
import { hideImage, showImage } from "./view.js";

const GLANCE = 500; // milliseconds for which an image must be in sight before it can be reviewed
let order = [], settled = 0, onShow = {}, timer, asked = 0;

// It goes on asking, so that counting, adapting and other tabs show without a reload.
export async function refresh() {
  clearTimeout(timer);
  const turn = ++asked, project = await request("project").catch(() => undefined);
  if (turn !== asked) return;
  if (project) ui.project = project;
  else store.refresh(); // which tells the user
  const isBusy = !project || project.adapting.state === "running" || project.images.some(isCounting);
  timer = setTimeout(refresh, isBusy ? 1000 : 4000);
  show();
}

const isCounting = ({ doubt, error }) => doubt === null && !error;
const numberOf = (name) => ui.project.images.findIndex((image) => image.name === name);
export const hasBeenSeen = () => onShow.name === ui.image && Boolean(onShow.isSeen);
export const pictureFault = () => onShow.name === ui.image && onShow.hasFailed && !onShow.isSeen && !store.trouble;

// The images up to the furthest that was opened keep their places, so that going back leads back.
function sort() {
  const { images } = ui.project, rank = ({ state, doubt }) => (state === "reviewed" ? -2 : (doubt ?? -1));
  if (order.length === images.length && $("images").matches(":hover")) return;
  const kept = new Set(order.slice(0, settled)), rest = [...images.keys()].filter((number) => !kept.has(number));
  if ($("order").value === "doubt") rest.sort((a, b) => rank(images[b]) - rank(images[a]));
  order = [...kept, ...rest];
}

export function draw() {
  if (!ui.project) return;
  const { images, name, folder, camera } = ui.project;
  sort();
  if (numberOf(ui.image) < 0 && images.length) return goTo({ image: images[camera ? images.length - 1 : order[0]].name });
  settled = Math.max(settled, order.indexOf(numberOf(ui.image)) + 1);
  const reviewed = images.filter((image) => image.state === "reviewed").length, waiting = images.filter(isCounting).length;
  document.title = `${name} · edgecount studio`;
  update($("project"), { textContent: name, title: folder });
  $("take-frame").hidden = !camera;
  $("reviewed-share").value = reviewed / Math.max(images.length, 1);
  $("reviewed-count").textContent = `${reviewed} of ${images.length} reviewed${waiting ? ` · counting ${waiting}` : ""}`;
  showList($("images"), order, (number) => number, row, ({ firstChild: button }, number) => {
    const image = images[number];
    update(button, { ariaCurrent: String(image.name === ui.image), className: image.error ? "failed" : image.state });
    update(button.lastChild, { textContent: summary(image) });
  });
  drawPicture();
}

function row(number) {
  const { name } = ui.project.images[number], picture = element("img", { loading: "lazy", alt: "" });
  picture.src = `images/${number}/thumbnail`;
  return element("li", {}, element("button", { title: name, onclick: () => goTo({ image: name }) }, picture, element("span", {}, name), element("small")));
}

function summary({ error, state, doubt }) {
  if (state === "reviewed") return "✓ Reviewed";
  if (error) return "Cannot be counted";
  if (state === "labelled") return "Not reviewed yet";
  if (doubt === null) return "Counting…";
  return Math.round(doubt) ? `About ${Math.round(doubt)} in doubt` : "Little in doubt";
}

function drawPicture() {
  const size = ui.tab !== "adapt" && state()?.size.size;
  onShow.wasCutOff ||= onShow.hasFailed && store.trouble;
  if (onShow.name !== ui.image || (onShow.wasCutOff && !store.trouble)) {
    hideImage();
    onShow = {};
    $("images").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    onShow.name = ui.image;
  }
  if (!size || onShow.layer) return;
  const own = onShow;
  own.layer = showImage(numberOf(ui.image), size, ui.project.tile).on({
    tileerror: () => store.refresh((own.hasFailed = true)),
    load: () => own.hasFailed || setTimeout(() => show((own.isSeen = true)), GLANCE),
  });
}

function openAt(place) {
  if (order.length) goTo({ image: ui.project.images[order.at(place % order.length)].name });
}

export const openNext = (way) => ui.project && openAt(order.indexOf(numberOf(ui.image)) + way);

export function openUnreviewed() {
  const place = order.indexOf(numberOf(ui.image));
  const ahead = [...order.slice(place + 1), ...order.slice(0, place)].findIndex((number) => ui.project.images[number].state !== "reviewed");
  if (ahead >= 0) openAt(place + 1 + ahead);
}

$("order").onchange = () => {
  $("order").blur();
  settled = 0;
  show();
};
$("take-frame").onclick = async () => {
  $("take-frame").disabled = true;
  const { image } = await request("frames", "POST").finally(() => ($("take-frame").disabled = false));
  await refresh();
  goTo({ image });
};
