// The one state of a page. The server holds it, and commands alone change it.
// A command waits here, through lost connections and reloads, until the server has answered it.

import { $, complain, request, sentence } from "./page.js";

const RETRY = 1000, PATIENCE = 60000; // milliseconds
const isStep = ({ type }) => type === "undo" || type === "redo";

export class Store {
  state; // as the server last gave it, with the waiting commands previewed on it
  #answer; #options; #key; #sending; #trouble; #wake;
  #queue = []; #settlers = new Map(); #isStale = true; #isRunning = false; #wasRefused = false;

  // view() gives the query for the state, and preview(state, command) the state after a command.
  // show() draws the page, and visit(place) goes to where something was undone or redone.
  constructor(options) {
    this.#options = { view: () => ({}), preview: (state) => state, visit() {}, ...options };
    $("undo").onclick = () => this.step("undo");
    $("redo").onclick = () => this.step("redo");
    addEventListener("focus", () => this.refresh()); // another tab or a program may have saved
    addEventListener("online", () => this.#wake?.());
    addEventListener("beforeunload", (event) => {
      document.activeElement?.blur(); // a field that is being typed in sends its command
      const isOnItsWay = this.#queue.length === 1 && this.#sending && !this.#trouble;
      if (this.#queue.length && !isOnItsWay) event.preventDefault();
    });
  }

  get isSaved() { return !this.#queue.length; }
  get trouble() { return this.#trouble; }

  refresh() {
    this.#isStale = true;
    this.#run();
  }

  // Resolves to true once the command is on the disk, or to false if it was refused.
  send(command) {
    const receipt = crypto.randomUUID();
    this.#queue.push({ receipt, command });
    this.#wasRefused = false;
    this.#keep();
    this.#run();
    this.#show();
    return new Promise((settle) => this.#settlers.set(receipt, settle));
  }

  step(type) {
    if (this.#can(type)) this.send({ type });
  }

  // With no connection, only what still waits can be undone, since nothing else could be shown.
  #can(type) {
    const { done, undone, isNew } = this.#waiting();
    if ((type === "undo" ? done : undone).length) return true;
    if (this.#trouble || (type === "redo" && isNew)) return false;
    return Boolean(this.#answer?.history[type]) || this.#queue.some(({ command }) => isStep(command));
  }

  #waiting() {
    let done = [], undone = [], isNew = false;
    for (const { command } of this.#queue) {
      if (command.type === "undo") undone.push(...done.splice(-1));
      else if (command.type === "redo") done.push(...undone.splice(-1));
      else [done, undone, isNew] = [[...done, command], [], true];
    }
    return { done, undone, isNew };
  }

  #keep() {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(this.#queue));
    } catch {
      sessionStorage.removeItem(this.#key); // it is too large, and leaving the page asks first
    }
  }

  // One request at a time, so that no answer can overtake another.
  async #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#queue.length || this.#isStale) {
      this.#trouble = await this.#exchange().catch((error) => error.message);
      this.#sending = undefined;
      try {
        this.#show();
      } catch (error) {
        reportError(error); // a fault in drawing must not stop the saving
      }
      if (!this.#trouble) continue;
      this.#isStale = true;
      await new Promise((wake) => setTimeout((this.#wake = wake), RETRY));
    }
    this.#isRunning = false;
  }

  // Returns why it must be tried again, if it must.
  async #exchange() {
    const query = new URLSearchParams(this.#options.view()), signal = AbortSignal.timeout(PATIENCE);
    const next = (this.#sending = this.#queue[0]);
    this.#isStale = false;
    const answer = await (next ? request(`commands?${query}`, "POST", next, signal) : request(`state?${query}`, "GET", undefined, signal));
    this.#answer = answer;
    if (!this.#key) {
      this.#key = `unsaved ${answer.work}`;
      this.#queue.push(...JSON.parse(sessionStorage.getItem(this.#key) ?? "[]"));
    }
    if (answer.failed) return this.#fail(next.command, answer.failed);
    if (!next) return;
    this.#queue.shift();
    this.#keep();
    if (answer.refused) this.#refuse(next.command, answer.refused);
    else if (isStep(next.command)) this.#options.visit(answer.place);
    this.#settlers.get(next.receipt)?.(!answer.refused);
    this.#settlers.delete(next.receipt);
  }

  // A file that can never be written would hold up all the rest, so undoing its change drops it.
  #fail(command, reason) {
    const { done } = this.#waiting();
    if (isStep(command)) return sentence(reason);
    if (done.includes(command)) return `${sentence(reason)}. It is tried again until you undo it.`;
    this.#queue = this.#queue.filter((entry) => done.includes(entry.command));
    this.#keep();
  }

  #refuse(command, reason) {
    this.#wasRefused ||= !isStep(command);
    complain(sentence(reason));
    // An undo that was meant for this command would take back the one before it.
    if (!isStep(command) && this.#queue[0]?.command.type === "undo") this.#queue.shift();
    this.#keep();
  }

  #show() {
    const count = this.#queue.length, changes = count === 1 ? "1 change is" : `${count} changes are`;
    const [kind, text] = this.#trouble ? ["failed", count ? `${changes} not saved. Trying again…` : "No connection. Trying again…"]
      : count ? ["", "Saving…"]
      : this.#wasRefused ? ["refused", "A change was refused. The rest is saved"] : ["", "All changes saved"];
    Object.assign($("saved"), { textContent: text, className: kind });
    Object.assign($("trouble"), { textContent: this.#trouble ?? "", hidden: !this.#trouble });
    for (const type of ["undo", "redo"]) {
      const title = !count && this.#answer?.history[type];
      Object.assign($(type), { disabled: !this.#can(type), title: title ? `${$(type).textContent} ${title}` : "" });
    }
    if (this.#answer) this.state = this.#waiting().done.reduce((state, command) => this.#options.preview(state, command), this.#answer.state);
    this.#options.show();
  }
}
