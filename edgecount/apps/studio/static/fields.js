// Text fields whose values belong to the state, and which must never lose what is being typed.

import { show } from "./app.js";

export function fill(input, value) {
  input.stated = String(value ?? "");
  if (input !== document.activeElement || !input.isTyped) input.value = input.stated;
}

// `commit(input)` is called on Enter, or when a field in `parent` is left. Escape abandons the text.
export function watch(parent, commit) {
  const finish = ({ target }) => {
    if (!target.isTyped || target.sent === target.value) return;
    target.sent = target.value;
    commit(target);
  };
  parent.addEventListener("input", ({ target }) => Object.assign(target, { isTyped: true, sent: undefined }));
  parent.addEventListener("change", finish);
  parent.addEventListener("focusout", (event) => {
    finish(event);
    event.target.isTyped = false;
    queueMicrotask(show);
  });
  parent.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape") return;
    Object.assign(target, { isTyped: false, value: target.stated ?? target.value }).blur();
  });
  parent.addEventListener("submit", (event) => event.preventDefault());
}
