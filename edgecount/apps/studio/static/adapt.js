// Starting `adapt`, following it, and handing over what it made.

import { $, allSaved, plural, request, sentence } from "./page.js";
import * as shapes from "./shapes.js";

export const events = new EventTarget();
const form = $("start");
let timer, shownResult;

export async function open(project) {
  const count = (state) => project.images.filter((image) => image.state === state).length;
  const reviewed = count("reviewed"), unlabelled = count("unlabelled");
  $("plan").textContent = [
    reviewed ? `Your labels for ${plural(reviewed, "image")} outrank any model's.` : "You need no labels of your own.",
    unlabelled ? `A large, slow teacher labels the most varied of the images that have none (${unlabelled}).` : "",
    "A small model learns from them, and is scored on the latest ones",
  ].join(" ") + (reviewed < 4 ? ". Review four or more to score it against your own labels." : " that you reviewed.");
  form.elements.zones.parentElement.hidden = !shapes.hasZones();
  form.elements.zones.checked &&= shapes.hasZones();
  show(await request("adapt"));
}

function show(job) {
  const isRunning = job.state === "running";
  $("run").disabled = isRunning;
  $("cancel").hidden = !isRunning;
  $("progress").hidden = job.state === "idle" || job.state === "done";
  [...$("steps").children].forEach((item, index) => {
    item.className = index + 1 < job.step ? "past" : index + 1 === job.step ? "now" : "";
  });
  $("share").value = (job.step - 1 + job.share) / $("steps").children.length;
  $("status").className = job.state;
  $("status").textContent = {
    running: job.log.findLast((line) => !line.startsWith("warning")) ?? "Starting…",
    cancelled: "Cancelled. Start again to go on from where it stopped.",
    failed: sentence(job.error),
  }[job.state];
  $("log").textContent = job.log.join("\n");
  showResult(isRunning ? null : job.result);
  clearTimeout(timer);
  if (isRunning) timer = setTimeout(async () => show(await request("adapt")), 1000);
}

function showResult(result) {
  $("result").hidden = $("page").hidden = $("page-tabs").hidden = !result;
  $("no-result").hidden = Boolean(result);
  if (!result) return;
  const zones = shapes.features().length ? " --zones zones.geojson" : "";
  const isGood = result.passed && result.improved;
  $("outcome").textContent = isGood ? "Put it on the device" : "Check it before you use it";
  Object.assign($("verdict"), { textContent: result.verdict, className: isGood ? "good" : "doubtful" });
  $("drift").textContent = result.drift;
  $("download").classList.toggle("primary", isGood);
  $("command").textContent = `unzip bundle.zip\nedgecount verify bundle\nedgecount count photo.jpg -m bundle${zones}\nedgecount watch /dev/video0 -m bundle${zones}`;
  $("licence").textContent = `Licence: ${result.licence}`;
  if (shownResult !== JSON.stringify(result)) showPage("comparison");
  shownResult = JSON.stringify(result);
}

function showPage(name) {
  $("page").src = `adapt/${name}`;
  for (const button of $("page-tabs").children) button.ariaPressed = button.dataset.page === name;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const { minutes, macs, zones } = form.elements;
  await allSaved();
  show(await request("adapt", "POST", { minutes: minutes.valueAsNumber, macs: Number(macs.value) || null, zones: zones.checked }));
};
$("cancel").onclick = async () => show(await request("adapt", "DELETE"));
$("page-tabs").onclick = ({ target }) => target.dataset.page && showPage(target.dataset.page);
$("use").onclick = async () => {
  await request("adapt/show", "POST");
  events.dispatchEvent(new Event("model"));
};
