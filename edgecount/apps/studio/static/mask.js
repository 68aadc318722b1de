// The parts of the image that are ignored, painted on a canvas that lies over it.

import { bounds, map, view } from "./view.js";

const canvas = document.createElement("canvas");
const context = canvas.getContext("2d", { willReadFrequently: true });
const overlay = L.svgOverlay(canvas, bounds(), { opacity: 0.55, pane: "mask" }).addTo(map);
const onCanvas = (length) => (length * canvas.width) / view.size[0];

// `picture` is a data address, or null for no paint at all.
export async function show(picture, size = [canvas.width, canvas.height]) {
  const image = new Image();
  if (picture) await Object.assign(image, { src: picture }).decode();
  [canvas.width, canvas.height] = size;
  if (picture) context.drawImage(image, 0, 0);
  overlay.setBounds(bounds());
}

export function stroke(from, to, radius, ignores) {
  Object.assign(context, {
    globalCompositeOperation: ignores ? "source-over" : "destination-out",
    strokeStyle: "#823caa", lineCap: "round", lineWidth: Math.max(2 * onCanvas(radius), 3),
  });
  context.beginPath();
  context.moveTo(...from.map(onCanvas));
  context.lineTo(onCanvas(to[0]) + 0.01, onCanvas(to[1]));
  context.stroke();
}

export const covers = (point) => context.getImageData(...point.map(onCanvas), 1, 1).data[3] > 127;
export const picture = () => canvas.toDataURL();
