// One camera: its figures, its picture and its chart.

import { drawChart, drawShapes, element, number } from "./drawing.js";

const STATES = { f: "free", t: "taken", u: "unknown" };
const PATIENCE = 8000; // milliseconds

export async function ask(path, query = {}) {
  const answer = await fetch(`${path}?${new URLSearchParams(query)}`, { signal: AbortSignal.timeout(PATIENCE) });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.json();
}

export const setText = (node, text) => { if (node.textContent !== text) node.textContent = text; };

function headline({ spaces, count, totals }) {
  if (spaces) {
    if (spaces.unknown === spaces.capacity) return `${number(spaces.capacity)} unknown`;
    return `${number(spaces.free)} of ${number(spaces.capacity)} free${spaces.unknown ? `, ${number(spaces.unknown)} unknown` : ""}`;
  }
  const lines = Object.values(totals);
  if (lines.length) return `${number(lines.reduce((sum, line) => sum + line.forward + line.backward, 0))} crossed`;
  return count === null ? "" : `${number(count)} in view`;
}

export class Card {
  constructor(name, isCloseUp = false) {
    this.root = document.querySelector("#card").content.firstElementChild.cloneNode(true);
    Object.assign(this, { name, isCloseUp, zones: [], askedAt: 0, state: {} });
    this.part("h2").textContent = name;
    this.part("img").alt = `The latest picture of ${name}`;
    if (!isCloseUp) for (const link of this.root.querySelectorAll("a")) link.href = `#${encodeURIComponent(name)}`;
    this.resizing = new ResizeObserver(() => this.layOut());
    this.resizing.observe(this.part(".view"));
  }

  part(selector) { return this.root.querySelector(selector); }

  remove() {
    this.resizing.disconnect();
    this.root.remove();
  }

  show(state) {
    this.state = state;
    const trouble = state.reason ?? state.fault, status = this.part(".status");
    setText(this.part(".title b"), headline(state));
    setText(this.part(".cover"), state.reason ?? "");
    setText(status, state.reason ? "Not counting" : state.fault ?? `Counting with ${state.model}${state.age > 5 ? `, ${number(state.age)} s ago` : ""}`);
    status.className = `status ${state.reason ? "down" : trouble ? "degraded" : ""}`;
    this.part(".totals").replaceChildren(...Object.entries(state.totals).map(([name, line]) =>
      element("li", "", `${name}: ${number(line.forward)} ${line.forward_name}, ${number(line.backward)} ${line.backward_name}`)));
    if (state.width) this.part(".view").style.setProperty("--shape", `${state.width} / ${state.height}`);
    else this.part("img").hidden = true;
    this.colour();
  }

  showChart(series, steps) { drawChart(this.part(".chart"), series, steps, this.state.spaces?.capacity ?? 0); }

  get isBehind() { return this.state.layout && this.pictured !== this.wanted; }

  get width() { return Math.min(Math.ceil((this.part(".view").clientWidth * Math.min(devicePixelRatio, 2)) / 160) * 160, this.isCloseUp ? 1920 : 960); }

  get wanted() { return `${this.state.layout} ${this.state.frame} ${this.width}`; }

  // The next picture is loaded out of sight, so nothing flickers.
  async refresh() {
    const { wanted } = this, old = this.part("img"), image = Object.assign(new Image(), { alt: old.alt });
    this.askedAt = performance.now();
    if (this.shapes?.layout !== this.state.layout) {
      this.shapes = await ask("shapes", { camera: this.name });
      this.layOut();
    }
    image.src = `picture?${new URLSearchParams({ camera: this.name, width: this.width, at: Date.now() })}`;
    await Promise.race([image.decode(), new Promise((_, fail) => setTimeout(fail, PATIENCE))]);
    old.replaceWith(image);
    this.pictured = wanted;
  }

  layOut() {
    if (!this.shapes) return;
    this.zones = drawShapes(this.part(".view svg"), this.shapes);
    const bays = this.isCloseUp ? this.zones.filter((zone) => zone.bay !== null) : [];
    for (const zone of bays) {
      zone.chip = element("li", "", zone.name);
      zone.chip.onmouseenter = () => zone.path.classList.add("picked");
      zone.chip.onmouseleave = () => zone.path.classList.remove("picked");
    }
    this.part(".bays").replaceChildren(...bays.map((zone) => zone.chip));
    this.colour();
  }

  colour() {
    const { bays, areas, layout } = this.state, fits = layout === this.shapes?.layout;
    for (const zone of this.zones) {
      if (zone.bay === null) {
        const [count, taken, capacity] = fits && Object.hasOwn(areas, zone.name) ? areas[zone.name] : [null];
        setText(zone.label, `${zone.name}: ${count === null ? "unknown" : capacity ? `${taken} of ${capacity} taken` : number(count)}`);
        continue;
      }
      const mark = (fits && bays[zone.bay]) || "u", title = `${zone.name}: ${STATES[mark]}`;
      if (mark === zone.mark) continue;
      zone.mark = mark;
      zone.path.setAttribute("class", mark);
      zone.path.firstChild.textContent = title;
      if (zone.chip) Object.assign(zone.chip, { className: mark, title });
    }
  }
}
