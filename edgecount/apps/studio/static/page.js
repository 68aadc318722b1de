// What every page of the studio uses: elements, lists, requests and messages.

export const $ = (id) => document.getElementById(id);

// Children that are strings become text, so that a name can never become markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Sets only the properties that differ, since a click on text that was replaced is lost.
export function update(target, properties) {
  for (const [name, value] of Object.entries(properties)) if (target[name] !== value) target[name] = value;
}

// One child for each item. make(item) builds it once, and fill(child, item, index) keeps it current.
export function showList(parent, items, keyOf, make, fill) {
  const keys = new Set(items.map(keyOf)), children = new Map();
  for (const child of [...parent.children]) {
    if (keys.has(child.key)) children.set(child.key, child);
    else child.remove();
  }
  let next = parent.firstElementChild;
  items.forEach((item, index) => {
    const child = children.get(keyOf(item)) ?? Object.assign(make(item), { key: keyOf(item) });
    fill(child, item, index);
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  });
}

export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1));

// A key that is held down, or the second click of a double click, is no decision.
export const isDeliberate = (event) => !event.repeat && !(event.detail > 1);
export const isTyping = ({ target }) => target.matches("input:not([type=checkbox], [type=range], [type=file]), select, textarea");
// Keys are shown as capitals, so they must work with Shift or Caps Lock too.
export const keyOf = ({ key }) => (key.length === 1 ? key.toLowerCase() : key);

const SILENT = `The studio does not answer. If it has stopped, start it again with --port ${location.port}, and open its new address in this tab: what is not saved will be saved then.`;
const MOST_KEPT_ALIVE = 16000; // characters; a browser finishes a small request after its page has gone

export async function request(path, method = "GET", content = undefined, signal = undefined) {
  const body = content instanceof FormData ? content : JSON.stringify(content);
  const response = await fetch(path, { method, body, signal, keepalive: body?.length < MOST_KEPT_ALIVE }).catch(() => {
    throw Object.assign(new Error(SILENT), { isSilent: true });
  });
  const answer = await response.json().catch(() => ({ error: "the studio failed; see its terminal" }));
  if (!response.ok) throw new Error(sentence(answer.error));
  return answer;
}

let toastTimer;
export function complain(problem) {
  Object.assign($("toast"), { textContent: problem.message ?? problem, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 9000);
}

// What the image is waiting for, by cause. Null says that a cause is over.
const causes = new Map();
export function showBusy(cause, text) {
  if (text) causes.set(cause, text);
  else causes.delete(cause);
  update($("busy"), { textContent: [...causes.values()].at(-1) ?? "", hidden: !causes.size });
}
