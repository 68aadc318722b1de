// The crops, a page at a time, and the filters above them.

import { $, element, sentence, showList, update } from "../page.js";
import { FILTERS, chosen, classOf, go, isOutside, isReady, listing, moveTo, place, shown, statusOf, store, ui, verdictOf } from "./app.js";

export const PAGE = 60;
export const columns = () => getComputedStyle($("crops")).gridTemplateColumns.split(" ").length;
export const turn = (pages) => moveTo((Math.floor(place() / PAGE) + pages) * PAGE);

export function showPicture(image, item) {
  const address = item && !item.blind ? `pictures/${item.key}` : "";
  image.hidden = !address;
  if (address && image.getAttribute("src") !== address) image.src = address;
}

function makeCrop({ key }) {
  const parts = [element("figure", {}, element("img", { alt: "" })), element("span"), element("small")];
  return element("li", {}, element("button", { tabIndex: -1, onclick: () => go({ key }) }, ...parts));
}

function fillCrop({ firstChild: button }, item) {
  const [figure, name, status] = button.children, isOut = isOutside(item) && verdictOf(item) !== "rejected";
  showPicture(figure.firstChild, item);
  button.dataset.status = statusOf(item);
  update(button, { ariaCurrent: String(item === chosen()), title: item.way ?? "" });
  update(name, { textContent: `${item.name} ${classOf(item)}` });
  update(status, { textContent: isOut ? "in no zone" : statusOf(item) });
}

function fillOptions(select, all, names) {
  const options = [...new Set(names)].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  select.replaceChildren(new Option(all, ""), ...options.map((name) => new Option(name, name)));
}

let listed, scrolledTo;
export function draw() {
  if (listed !== listing) {
    listed = listing;
    fillOptions($("kind"), "Any class", listing.items.map((item) => item.class));
    fillOptions($("way"), "Any line", listing.items.map((item) => item.way ?? "").filter(Boolean));
  }
  for (const name of Object.keys(FILTERS)) update($(name), { value: ui[name] });
  const items = shown(), page = Math.floor(place() / PAGE), pages = Math.max(Math.ceil(items.length / PAGE), 1);
  showList($("crops"), items.slice(page * PAGE, (page + 1) * PAGE), (item) => item.key, makeCrop, fillCrop);
  if (document.activeElement !== $("page-number")) update($("page-number"), { value: String(page + 1), max: String(pages) });
  update($("page-count"), { textContent: `of ${pages}` });
  update($("previous"), { disabled: page === 0 });
  update($("next"), { disabled: page + 1 === pages });
  const reason = store.state?.error ? sentence(store.state.error) : isReady() ? "There is nothing to show." : "Loading…";
  update($("nothing"), { textContent: reason, hidden: items.length > 0 });
  if (scrolledTo !== chosen()?.key) $("crops").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  scrolledTo = chosen()?.key;
}

// A field gives the keys back once it has been used.
for (const name of Object.keys(FILTERS)) {
  $(name).onchange = ({ target }) => {
    target.blur();
    go({ [name]: target.value, key: "" });
  };
}
$("page-number").onchange = ({ target }) => {
  target.blur();
  moveTo(((Math.round(target.value) || 1) - 1) * PAGE);
};
$("previous").onclick = () => turn(-1);
$("next").onclick = () => turn(1);
