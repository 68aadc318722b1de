// What every part of the page uses: elements, requests, messages, saving and undoing.

export const $ = (id) => document.getElementById(id);

// Children that are strings become text, so that a name can never become markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1));

export async function request(path, method = "GET", body = undefined) {
  const response = await fetch(path, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The studio does not answer. Start it again, and open the new address.");
  });
  const answer = await response.json().catch(() => ({ error: "the studio failed; see its terminal" }));
  if (!response.ok) throw new Error(sentence(answer.error));
  return answer;
}

let toastTimer;
export function complain(error) {
  Object.assign($("toast"), { textContent: error.message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 9000);
}

// What the image is waiting for, by cause. Null says that a cause is over.
const causes = new Map();
export function showBusy(cause, text) {
  if (text) causes.set(cause, text);
  else causes.delete(cause);
  Object.assign($("busy"), { textContent: [...causes.values()].at(-1) ?? "", hidden: !causes.size });
}

// Saves go out one at a time, since each must name the revision that the last one made.
let queue = Promise.resolve();
let waiting = 0;
export const allSaved = () => queue;
export const isSaving = () => waiting > 0;

export function save(send, recover) {
  waiting++;
  $("saved").textContent = "Saving…";
  queue = queue.then(async () => {
    let outcome = "All changes saved";
    try {
      await send();
    } catch (error) {
      outcome = "The last change was not saved";
      complain(error);
      await recover().catch(complain);
    }
    if (!--waiting) $("saved").textContent = outcome;
  });
  return queue;
}

export class History {
  past = [];
  future = [];

  constructor(present) {
    this.present = present;
  }

  push(state) {
    this.past.push(this.present);
    this.present = state;
    this.future = [];
  }

  // Back for -1, and forwards for 1. Says whether there was anywhere to go.
  step(way) {
    const [from, to] = way < 0 ? [this.past, this.future] : [this.future, this.past];
    if (!from.length) return false;
    to.push(this.present);
    this.present = from.pop();
    return true;
  }

  show() {
    $("undo").disabled = !this.past.length;
    $("redo").disabled = !this.future.length;
  }
}
