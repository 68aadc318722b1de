// Starting `adapt`, following it, and handing over what it made.

import { Figures, goTo, show, store, ui } from "./app.js";
import { refresh } from "./images.js";
import { $, element, plural, request, sentence, showList, update } from "./page.js";

const GATES = {
  passed: "It passed the gate: quantizing changes its counts little.",
  undecided: "Its gate is undecided, since too few objects have judged what quantizing does to its counts. Measure that on more images, with edgecount verify bundle --images FOLDER.",
  failed: "It failed the gate: quantizing changes its counts too much.",
};
const form = $("start"), plan = new Figures("adapt/plan");
let filledFrom, shownResult;

const keyOf = ({ minutes, macs, zones }) => String([minutes, macs, zones]);
const hasZones = () => Boolean(store.state.zones.shapes?.some(({ kind }) => kind === "zone"));

function settings() {
  const { minutes, macs, zones } = form.elements;
  return { minutes: minutes.valueAsNumber, macs: Number(macs.value) || null, zones: zones.checked && hasZones() };
}

export function draw() {
  const job = ui.project?.adapting;
  $("adapt-badge").textContent = job?.state === "running" ? ` ${Math.round(100 * job.progress)}%` : "";
  if (ui.tab !== "adapt" || !job || !store.state) return;
  drawForm(job);
  drawProgress(job);
  drawResult(job);
}

// The form starts as the last run's, since only the same settings let a run go on.
function drawForm(job) {
  const { minutes, macs, zones } = form.elements, last = keyOf(job.settings);
  if (filledFrom !== last) [filledFrom, minutes.value, macs.value, zones.checked] = [last, job.settings.minutes, job.settings.macs ?? "", job.settings.zones];
  zones.parentElement.hidden = !hasZones();
  const isStopped = job.state === "cancelled" || job.state === "failed", isSame = keyOf(settings()) === last;
  update($("run"), { textContent: isStopped && isSame ? "Go on" : "Start", disabled: job.state === "running" || Boolean(job.obstacle) || !store.isSaved });
  $("obstacle").textContent = job.obstacle ? sentence(job.obstacle) : isStopped && !isSame ? "With other settings, training starts again from its beginning." : "";
  const count = (state) => ui.project.images.filter((image) => image.state === state).length;
  const reviewed = count("reviewed"), unlabelled = count("unlabelled"), { dots, kinds } = plan.get(store.state.labels, ui.project.images.map(({ state }) => state));
  update($("subject"), { textContent: dots ? subject(Object.entries(dots), kinds) : "" });
  update($("plan"), { textContent: [
    reviewed ? `Your labels for ${plural(reviewed, "image")} outrank any model's.` : "You need no labels of your own.",
    unlabelled ? "A large, slow teacher labels the most varied images that have none. It is downloaded the first time (88 MB)." : "",
    reviewed < 4 ? "Review four or more images to score the new model against your own labels." : "The new model is scored on the latest images that you reviewed.",
  ].join(" ") });
}

// `kinds` are the classes' usual names, by which a van is a car.
function subject(dots, kinds) {
  if (!dots.length) return "It will count vehicles. To count something else, add a class, dot every such object in two images, and mark them as reviewed.";
  const tally = dots.map(([name, count]) => `${name || "no class"} (${plural(count, "dot")})`).join(", ");
  if (!kinds.every((kind) => ["car", "truck", "bus", "vehicle"].includes(kind))) return `It will count what you reviewed: ${tally}.`;
  return `It will count vehicles, since you reviewed: ${tally}. If those dots mark something else, add a class and give it to them first.`;
}

function drawProgress(job) {
  const isRunning = job.state === "running", warnings = job.log.filter((line) => line.startsWith("warning"));
  $("cancel").hidden = !isRunning;
  $("progress").hidden = job.state === "idle";
  $("steps").hidden = $("share").hidden = job.state === "done";
  [...$("steps").children].forEach((item, index) => {
    item.className = index + 1 < job.step ? "past" : index + 1 === job.step ? "now" : "";
  });
  $("share").value = job.progress;
  const text = {
    running: job.log.findLast((line) => !warnings.includes(line)) ?? "Starting…",
    cancelled: "Cancelled. With the same labels and settings, it goes on from where it stopped.",
    failed: sentence(job.error),
  }[job.state];
  update($("status"), { textContent: text ?? "The run has ended.", className: job.state });
  showList($("warnings"), [...new Set(warnings)], (line) => line, (line) => element("li", {}, sentence(line.replace(/^warning: /, ""))), () => {});
  update($("log"), { textContent: job.log.join("\n") });
}

// `result` is the latest run's, and `kept` the bundle at the output, which may be an earlier run's.
function drawResult({ state, result, kept }) {
  $("result").hidden = state === "running" || !(result || kept);
  $("page").hidden = $("page-tabs").hidden = !result;
  $("no-result").hidden = Boolean(result);
  const isNew = Boolean(result?.at_output), isGood = isNew && result.improved && kept?.gate === "passed";
  $("outcome").textContent = isGood ? "Put it on the device" : isNew ? "Check it before you use it"
    : !result ? "The bundle of an earlier run" : kept ? "The earlier bundle stays" : "The new model was not kept";
  update($("verdict"), { textContent: result?.verdict ?? "", className: isGood ? "good" : "doubtful" });
  $("kept").hidden = !kept;
  $("download-rejected").hidden = !result || isNew;
  if (kept) {
    const { file, files, exists, target } = store.state.zones, name = exists ? target.split(/[\\/]/).at(-1) : store.state.zones.original && files[file];
    const zones = name ? ` --zones ${/^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}` : "";
    update($("drift"), { textContent: `The bundle counts ${kept.classes.join(", ")}. ${GATES[kept.gate]}` });
    $("download").classList.toggle("primary", Boolean(isGood));
    update($("command"), { textContent: `unzip bundle.zip\nedgecount verify bundle\nedgecount count photo.jpg -m bundle${zones}\nedgecount watch /dev/video0 -m bundle${zones}` });
    update($("licence"), { textContent: `Licence: ${kept.licence}` });
  }
  if (result && shownResult !== JSON.stringify(result)) showPage("comparison");
  shownResult = JSON.stringify(result);
}

function showPage(name) {
  $("page").src = `adapt/${name}`;
  for (const button of $("page-tabs").children) button.ariaPressed = button.dataset.page === name;
}

form.oninput = show;
form.onsubmit = (event) => {
  event.preventDefault();
  $("run").disabled = true;
  request("adapt", "POST", settings()).finally(refresh);
};
$("cancel").onclick = () => request("adapt", "DELETE").finally(refresh);
$("page-tabs").onclick = ({ target }) => target.dataset.page && showPage(target.dataset.page);
$("use").onclick = async () => {
  await request("adapt/show", "POST");
  goTo({ tab: "labels" });
  location.reload(); // every figure is now another model's
};
