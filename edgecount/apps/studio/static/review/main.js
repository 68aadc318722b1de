// The review page's frame, and its keys.

import { $, complain, isDeliberate, isTyping, keyOf, update } from "../page.js";
import { classes, events, judge, listing, moveTo, place, shown, store, verdictOf } from "./app.js";
import * as ground from "./ground.js";
import * as panel from "./panel.js";
import * as sheet from "./sheet.js";

const VERDICTS = { a: "accepted", r: "rejected", c: null };
const MOVES = {
  ArrowRight: () => moveTo(place() + 1),
  ArrowLeft: () => moveTo(place() - 1),
  ArrowDown: () => moveTo(place() + sheet.columns()),
  ArrowUp: () => moveTo(place() - sheet.columns()),
  Home: () => moveTo(0),
  End: () => moveTo(Infinity),
  PageDown: () => sheet.turn(1),
  PageUp: () => sheet.turn(-1),
  n: () => sheet.turn(1),
  p: () => sheet.turn(-1),
  u() {
    const from = place(), later = shown().findIndex((item, index) => index > from && !verdictOf(item));
    const found = later < 0 ? shown().findIndex((item) => !verdictOf(item)) : later;
    if (found >= 0) moveTo(found);
  },
  "?": () => $("keys").showModal(),
};

function draw() {
  document.body.dataset.kind = listing.kind ?? "";
  update($("project"), { textContent: listing.title ?? "" });
  for (const part of [sheet, panel, ground]) part.draw();
}

function press(event) {
  const key = keyOf(event), [name] = (/^[1-9]$/.test(key) && classes()[key - 1]) || [];
  if (isTyping(event) || $("keys").open || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    store.step(event.shiftKey || key === "y" ? "redo" : "undo");
  } else if (name) isDeliberate(event) && judge("accepted", name);
  else if (key in VERDICTS) isDeliberate(event) && judge(VERDICTS[key]);
  else if (key in MOVES) MOVES[key]();
  // Enter, held on a button, would press it for one crop after another.
  else if (!ground.press(key, event) && !(key === "Enter" && event.repeat)) return;
  event.preventDefault();
}

events.addEventListener("show", draw);
addEventListener("unhandledrejection", (event) => complain(event.reason));
addEventListener("keydown", press);
$("show-keys").onclick = MOVES["?"];
store.refresh();
