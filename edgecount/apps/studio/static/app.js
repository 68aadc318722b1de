// What the parts of the page share: the store, where the user is looking, and the model's counts.

import { request } from "./page.js";
import { preview } from "./preview.js";
import { Store } from "./store.js";

export const events = new EventTarget();
const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

// `dragged` is the command that will be sent when the pointer is let go.
export const ui = { tab: "labels", tool: "dot", image: undefined, project: undefined, dragged: undefined };
export const show = () => tell("show");
export const goTo = (place) => tell("go", place);
export const store = new Store({ view: () => (ui.image ? { image: ui.image } : {}), preview, show, visit: goTo });
export const send = (command) => store.send({ image: ui.image, file: store.state?.zones.file, ...command });

// Nothing, until the state is that of the image on show.
export function state() {
  if (!ui.project || !ui.image || store.state?.image !== ui.image) return undefined;
  return ui.dragged ? preview(store.state, { image: ui.image, ...ui.dragged }) : store.state;
}

// A drag whose command is `commandAt(point)`.
export const dragging = (commandAt) => ({
  move(point) {
    ui.dragged = commandAt(point);
    show();
  },
  drop() {
    const command = ui.dragged;
    ui.dragged = undefined;
    if (command) send(command);
  },
});

// The model's figures, which take a while, and are asked for again when what they depend on changes.
export class Figures {
  #path; #key; #image; #answer; #isAsking = false; #isDue = false;

  constructor(path) {
    this.#path = path;
  }

  // Until new ones have come, it gives the image's last figures, marked as `isOld`.
  get(...causes) {
    const key = JSON.stringify([ui.image, store.state.model, ...causes]);
    if ((key !== this.#key || this.#isDue) && store.isSaved && !ui.dragged && !this.#isAsking) this.#ask(key, ui.image);
    return { ...(this.#image === ui.image && this.#answer), isOld: key !== this.#key };
  }

  async #ask(key, image) {
    [this.#isAsking, this.#isDue] = [true, false];
    const answer = await request(`${this.#path}?${new URLSearchParams({ image })}`).catch((error) => ({ error: error.message, isSilent: error.isSilent }));
    [this.#isAsking, this.#key, this.#image, this.#answer] = [false, key, image, answer];
    if (answer.isSilent || answer.crossings?.done === false) setTimeout(() => show((this.#isDue = true)), 700);
    if (store.state.labels?.waiting) store.refresh();
    show();
  }
}
