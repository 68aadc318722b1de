// The review's one state, and what follows from it.
// The listing holds what the model found. A mark is [verdict, class, whether it is in no zone].

import { complain, request } from "../page.js";
import { Store } from "../store.js";

export const events = new EventTarget();
export const show = () => events.dispatchEvent(new Event("show"));
export const FILTERS = { filter: "all", kind: "", way: "", order: "doubt" };
export const ui = { ...FILTERS, key: "", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), isAdding: false };
export let listing = { items: [], maps: [] };
export const store = new Store({ preview, show: follow, visit: ({ key }) => reveal(key) });

const NOTHING = { marks: {}, added: [], classes: [], notes: [], unmatched: [] };
export const state = () => (store.state?.edition && store.state.edition === listing.edition ? store.state : NOTHING);
export const isReady = () => state() !== NOTHING;

// The totals wait for the server, which alone knows the zones and the vehicles.
function preview(before, { type, key, verdict, class: name, site, point }) {
  if (before.error) return before;
  if (type === "Forget") return { ...before, unmatched: before.unmatched.filter(([id]) => id !== key) };
  // Laid over the marks, since copying thousands of them would slow each key.
  const after = { ...before, marks: Object.create(before.marks) }, isAdded = before.marks[key]?.[0] === "added";
  if (type === "Add") {
    after.added = [...before.added.filter((item) => item.key !== key), { key, name: "new", class: name, about: "", site, point, blind: true }];
    after.marks[key] = ["added", name];
  } else if (isAdded && verdict !== "accepted") {
    after.added = before.added.filter((item) => item.key !== key);
    after.marks[key] = undefined;
  } else after.marks[key] = verdict && [isAdded ? "added" : verdict, name, before.marks[key]?.[2]];
  return after;
}

// A rerun changes the listing.
let isFetching = false;
function follow() {
  show();
  if (!store.state?.edition || isReady() || isFetching) return;
  isFetching = true;
  request("listing").then((answer) => (listing = answer), complain).finally(() => {
    setTimeout(() => {
      isFetching = false;
      if (!isReady()) store.refresh();
    }, 1000);
    show();
  });
}

// Each class with its count. Once a class has a key, it keeps that key.
const counts = new Map();
export function classes() {
  for (const name of counts.keys()) counts.set(name, 0);
  for (const [name, count] of state().classes) counts.set(name, count);
  return [...counts];
}

export const verdictOf = (item) => state().marks[item.key]?.[0];
export const givenClass = (item) => state().marks[item.key]?.[1];
export const classOf = (item) => givenClass(item) ?? item.class;
export const isOutside = (item) => state().marks[item.key]?.[2] ?? item.outside;
export const statusOf = (item) => verdictOf(item) ?? (item.outside ? "outside" : item.doubt ? "doubtful" : "counted");

function isChanged(item) {
  const wasLeftOut = listing.kind === "survey" && item.doubt;
  return (verdictOf(item) && (verdictOf(item) !== "accepted" || wasLeftOut)) || classOf(item) !== item.class;
}

// The list is made again only when what it depends on has changed: it may be very long.
// No verdict takes a crop out of it, since the next one would slip under the pointer.
let made = { basis: "", items: [] };
export function shown() {
  const { added } = state(), basis = JSON.stringify([isReady() && listing.edition, Object.keys(FILTERS).map((name) => ui[name]), added]);
  if (basis !== made.basis) {
    const passes = { doubtful: (item) => item.doubt, changed: isChanged }[ui.filter] ?? (() => true);
    const items = (isReady() ? [...listing.items, ...added] : [])
      .filter((item) => passes(item) && (!ui.kind || item.class === ui.kind) && (!ui.way || item.way === ui.way));
    if (ui.order === "time") items.sort((a, b) => a.rank - b.rank);
    made = { basis, items, places: new Map(items.map((item, index) => [item.key, index])) };
  }
  return made.items;
}

// Where the chosen one has gone, as by an undo of adding it, its neighbour stands in.
let lastPlace = 0;
export function place() {
  const last = shown().length - 1;
  return last < 0 ? 0 : (lastPlace = made.places.get(ui.key) ?? Math.min(lastPlace, last));
}
export const chosen = () => shown()[place()];

let linkTimer;
export function go(changes) {
  if (Object.keys(FILTERS).some((name) => name in changes)) lastPlace = 0;
  Object.assign(ui, changes);
  // A browser stops following a page that changes its address many times a second.
  clearTimeout(linkTimer);
  linkTimer = setTimeout(link, 200);
  show();
}

function link() {
  const { isAdding, ...where } = ui;
  history.replaceState(null, "", `#${new URLSearchParams(where)}`);
}

export function moveTo(index) {
  const item = shown()[Math.max(0, Math.min(index, shown().length - 1))];
  if (item) go({ key: item.key });
}

// Chooses an item, even one that the filters hide.
export function reveal(key) {
  const isHidden = !shown().some((item) => item.key === key) && [...listing.items, ...state().added].some((item) => item.key === key);
  go(isHidden ? { ...FILTERS, order: ui.order, key } : { key });
}

export function judge(verdict, name) {
  const item = chosen(), next = shown()[place() + 1];
  if (!item) return;
  store.send({ type: "Judge", key: item.key, verdict, class: verdict === "accepted" ? name ?? givenClass(item) : undefined });
  if (verdict && next) go({ key: next.key });
}
