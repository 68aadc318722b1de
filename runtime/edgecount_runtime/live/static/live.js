// The page asks only while it is on a screen, and only for the pictures that are in view.

import { ask, Card, setText } from "./card.js";
import { drawChart, number } from "./drawing.js";

// Milliseconds. Pictures come one at a time, so a wall of cameras costs no more than a few do.
const BETWEEN_FIGURES = 1000, BETWEEN_PICTURES = 500, BETWEEN_CHARTS = 30000;

const $ = (selector) => document.querySelector(selector);
const cards = new Map(), inView = new Set();
const scrolling = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
});
let overview, today, closeUp, answeredAt, chartedAt = -Infinity;

function showSite({ spaces, health, incomplete }) {
  const { capacity, free, taken, unknown } = spaces, isBlind = unknown === capacity;
  const big = capacity ? (isBlind ? "?" : number(free)) : number(health.counting);
  const isFull = !(free || unknown || incomplete), whole = `${incomplete ? "at least " : ""}${number(capacity)}`;
  const caption = capacity ? (isFull ? `free: all ${whole} are taken` : `free of ${whole}`) : "counting";
  const lacking = incomplete ? `. Incomplete: the spaces of ${incomplete.join(", ")} are left out.` : "";
  setText($("#free"), big);
  setText($("#caption"), caption);
  $("#free").className = !capacity ? "" : free ? "f" : isFull ? "t" : "u";
  document.title = `${big} ${caption} · edgecount`;
  $("#bar").hidden = !capacity;
  [taken, unknown, free].forEach((share, place) => { $("#bar").children[place].style.flexGrow = share; });
  setText($("#figures"), capacity ? `${number(taken)} taken, ${number(unknown)} unknown${lacking}` : "");
  const troubled = Object.keys(health.troubles), parts = [`${health.counting} of ${health.cameras} ${health.cameras === 1 ? "camera" : "cameras"} counting`];
  if (troubled.length && health.counting) parts.push(`check ${troubled.join(", ")}`);
  if (health.unwritten.length) parts.push(`cannot write: ${health.unwritten.join(", ")}`);
  setText($("#health"), parts.join(" · "));
  $("#health").className = `status ${health.status}`;
}

function showCameras({ cameras }) {
  const names = new Set(cameras.map((camera) => camera.name)), grid = $("#cameras");
  for (const [name, card] of cards) {
    if (names.has(name)) continue;
    scrolling.unobserve(card.root);
    card.remove();
    cards.delete(name);
  }
  cameras.forEach((camera, place) => {
    if (!cards.has(camera.name)) {
      scrolling.observe(cards.set(camera.name, new Card(camera.name)).get(camera.name).root);
      chartedAt = -Infinity;
    }
    const card = cards.get(camera.name);
    if (grid.children[place] !== card.root) grid.insertBefore(card.root, grid.children[place] ?? null);
    card.show(camera);
  });
  const licences = new Set(cameras.map((camera) => camera.licence).filter(Boolean));
  setText($("#licences"), licences.size ? `Model licence: ${[...licences].join("; ")}` : "");
}

function showCloseUp() {
  const camera = overview?.cameras.find(({ name }) => `#${encodeURIComponent(name)}` === location.hash), dialog = $("#close-up");
  if (closeUp?.name !== camera?.name) {
    closeUp?.remove();
    closeUp = camera && new Card(camera.name, true);
    if (closeUp) dialog.append(closeUp.root);
    closeUp?.show(camera);
    showCharts();
  }
  closeUp?.show(camera);
  if (closeUp && !dialog.open) dialog.showModal();
  if (!closeUp && dialog.open) dialog.close();
}

function showCharts() {
  if (!today) return;
  const series = (name) => (Object.hasOwn(today.charts, name) ? today.charts[name] : undefined);
  drawChart($("#site-chart"), series(""), today.steps, overview.spaces.capacity);
  for (const card of [...cards.values(), closeUp]) card?.showChart(series(card.name), today.steps);
}

async function refreshFigures() {
  try {
    overview = await ask("overview");
    answeredAt = new Date();
  } catch {
    const since = answeredAt ? ` These figures are from ${answeredAt.toLocaleTimeString()}.` : "";
    setText($("#offline"), `edgecount does not answer.${since}`);
    document.title = "No answer · edgecount";
    return showOffline(true);
  }
  showOffline(false);
  showSite(overview);
  showCameras(overview);
  showCloseUp();
  if (performance.now() - chartedAt < BETWEEN_CHARTS) return;
  const [from, until] = [0, 24].map((hour) => new Date().setHours(hour, 0, 0, 0) / 1000);
  const answer = await ask("charts", { from });
  today = { ...answer, steps: (until - from) / answer.step };
  // A camera that is only starting has no chart yet.
  chartedAt = overview.cameras.some((camera) => camera.reason === "it is starting") ? -Infinity : performance.now();
  showCharts();
}

function showOffline(isOffline) {
  $("#offline").hidden = !isOffline;
  document.body.classList.toggle("offline", isOffline);
}

// Returns the time to wait. A camera that has shown nothing yet does not wait its turn.
async function refreshPicture() {
  const shown = closeUp ? [closeUp] : [...cards.values()].filter((card) => inView.has(card.root));
  const [next, after] = shown.filter((card) => card.isBehind).sort((a, b) => a.askedAt - b.askedAt);
  if (!next || !$("#offline").hidden) return 100;
  await next.refresh();
  return after && !after.pictured ? 0 : BETWEEN_PICTURES;
}

async function repeat(step, pause) {
  for (;;) {
    const wait = document.hidden ? 200 : await step().catch(() => pause);
    await new Promise((resume) => setTimeout(resume, wait ?? pause));
  }
}

// The cookie now stands in for a token in the address, which would stay in the browser's history.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
addEventListener("hashchange", showCloseUp);
$("#back").addEventListener("click", () => $("#close-up").close());
$("#close-up").addEventListener("close", () => {
  if (closeUp) history.pushState(null, "", location.pathname);
  showCloseUp();
});
repeat(refreshFigures, BETWEEN_FIGURES);
repeat(refreshPicture, BETWEEN_PICTURES);
