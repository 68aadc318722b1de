// The parts of the image that are ignored, on a canvas that lies over it.

import { bounds, map, view } from "./view.js";

const LONGEST = 2048; // pixels
const canvas = document.createElement("canvas"), context = canvas.getContext("2d");
const overlay = L.svgOverlay(canvas, bounds(), { opacity: 0.55, pane: "mask" });
const stored = new Image();
let wanted = {};

// `picture` is the stored mask as a data address, and `strokes` are Paint commands that still wait.
export function show(picture, strokes = []) {
  const key = JSON.stringify([view.size, strokes]);
  if (picture === wanted.picture && key === wanted.key) return;
  wanted = { picture, strokes, key };
  if (!picture && !strokes.length) overlay.remove();
  else if (picture && picture !== stored.src) stored.src = picture;
  else if (!picture || stored.complete) draw();
}

function draw() {
  const { picture, strokes } = wanted, factor = Math.min(1, LONGEST / Math.max(...view.size));
  if (!picture && !strokes.length) return;
  [canvas.width, canvas.height] = view.size.map((side) => Math.max(Math.round(side * factor), 1));
  if (picture) context.drawImage(stored, 0, 0, canvas.width, canvas.height);
  context.scale(factor, factor);
  for (const { stroke, radius, ignores } of strokes) {
    Object.assign(context, {
      globalCompositeOperation: ignores ? "source-over" : "destination-out",
      strokeStyle: "#823caa", lineCap: "round", lineJoin: "round", lineWidth: 2 * radius,
    });
    context.beginPath();
    context.moveTo(stroke[0][0] + 0.01, stroke[0][1]);
    for (const point of stroke) context.lineTo(...point);
    context.stroke();
  }
  overlay.addTo(map).setBounds(bounds());
}

stored.onload = draw;

export function covers([x, y]) {
  const factor = canvas.width / view.size[0];
  return map.hasLayer(overlay) && context.getImageData(x * factor, y * factor, 1, 1).data[3] > 127;
}
