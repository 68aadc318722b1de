// The totals, the chosen crop with its buttons, and the state of the report.

import { $, element, isDeliberate, request, sentence, showList, update } from "../page.js";
import { chosen, classOf, classes, isOutside, isReady, judge, listing, state, statusOf, store, verdictOf } from "./app.js";
import { showPicture } from "./sheet.js";

const POLL = 400; // milliseconds
const figure = (number) => number.toLocaleString("en");
const deliberately = (action) => (event) => isDeliberate(event) && action();
const text = (child, textContent) => update(child, { textContent });

function describe(item) {
  const isLeftOut = listing.kind === "survey" && !verdictOf(item);
  return [
    item.doubt && `${isLeftOut ? "Not counted" : "Doubtful"}: ${item.doubt}.`,
    classOf(item) !== item.class && verdictOf(item) !== "added" && `The model says ${item.class}.`,
    isOutside(item) && "It is in no zone that counts it.",
    item.way ? `At ${item.way}; ${item.about}.` : item.about,
  ].filter(Boolean).join(" ");
}

function drawChosen(item) {
  showPicture($("large"), item);
  $("close-up").dataset.status = item ? statusOf(item) : "";
  text($("item-name"), item ? `${item.name} ${classOf(item)}: ${statusOf(item)}` : "");
  text($("item-about"), item ? describe(item) : "");
  for (const control of [$("accept"), $("reject"), ...$("new-class").elements]) update(control, { disabled: !item });
  update($("clear"), { disabled: !item || !verdictOf(item) });
  const make = ([name]) => element("li", {}, element("button", { onclick: deliberately(() => judge("accepted", name)) }, element("kbd"), element("span", {}, name), element("output")));
  showList($("classes"), classes(), ([name]) => name, make, ({ firstChild: button }, [name, count], index) => {
    update(button, { ariaPressed: String(Boolean(item) && classOf(item) === name), disabled: !item });
    update(button.firstChild, { textContent: String(index + 1), hidden: index > 8 });
    text(button.lastChild, figure(count));
  });
}

// "Saved" must hold for the report too, which is written a moment after the corrections.
function drawFiles({ behind, fault, folder, names }) {
  const status = fault ? `${sentence(fault)}. It is tried again.` : behind ? `Updating ${folder}…`
    : names.length ? `In ${folder}, with every correction:` : `The first correction makes one, in ${folder}.`;
  update($("files-status"), { textContent: status, className: fault ? "failed" : "muted" });
  showList($("files"), names, String, (name) => element("li", {}, element("a", { href: `files/${encodeURIComponent(name)}`, download: name }, name)), () => {});
  update($("files"), { inert: behind || !store.isSaved });
  if (!behind || !store.isSaved || store.trouble) return;
  if (fault) Object.assign($("saved"), { textContent: "Corrections saved, but the report is not updated", className: "failed" });
  else if (!$("saved").className) text($("saved"), "Corrections saved. Updating the report…");
}

async function poll() {
  const { files } = state();
  if (files?.behind && store.isSaved && !store.trouble) {
    const now = await request("files").catch(() => ({}));
    if (now.behind !== files.behind || now.fault !== files.fault) store.refresh();
  }
  setTimeout(poll, POLL);
}

export function draw() {
  const { count, checked, added, notes, unmatched, files } = state();
  text($("total"), isReady() ? figure(count) : "–");
  text($("total-name"), listing.kind === "crossings" ? "crossings" : "counted");
  text($("checked"), isReady() ? figure(checked) : "–");
  text($("checked-of"), `checked of ${figure(listing.items.length + added.length)}`);
  showList($("notes"), notes.map((note, index) => [index, note]), ([index]) => index, () => element("li"), (row, [, note]) => text(row, note));
  drawChosen(chosen());
  $("lost").hidden = !unmatched.length;
  const forget = (key) => element("button", { onclick: deliberately(() => store.send({ type: "Forget", key })) }, "Forget");
  showList($("unmatched"), unmatched, ([key]) => key, ([key, words]) => element("li", {}, element("span", {}, words), forget(key)), () => {});
  if (files) drawFiles(files);
}

$("accept").onclick = deliberately(() => judge("accepted"));
$("reject").onclick = deliberately(() => judge("rejected"));
$("clear").onclick = deliberately(() => judge(null));
$("new-class").onsubmit = (event) => {
  event.preventDefault();
  const name = event.target.elements.name.value.trim();
  if (name) judge("accepted", name);
  event.target.reset();
  document.activeElement.blur();
};
poll();
