// Charts, and the zones and lines over a picture. Names go in as text, never as markup.

const NAME_SIZES = [13, 11, 9]; // pixels on the screen
const ruler = document.createElement("canvas").getContext("2d");

export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

export const number = (value) => Math.round(value).toLocaleString();

// `steps` is the number in the whole day, of which the series hold those that have passed.
export function drawChart(figure, series, steps, capacity) {
  const kind = ["taken", "crossings", "count"].find((each) => series?.[each]);
  figure.hidden = !kind;
  if (!kind) return;
  const values = series[kind], most = Math.max(0, ...values), top = Math.max(kind === "taken" ? capacity : 0, most, 1);
  const bars = (heights) => heights.map((height, step) => (height ? `M${step} ${top}v${-height}h1v${height}z` : "")).join("");
  const plot = shape("svg", { viewBox: `0 0 ${steps} ${top}`, preserveAspectRatio: "none", "shape-rendering": "crispEdges" });
  const unknown = (series.unknown ?? []).map((value, step) => value && value + values[step]);
  plot.append(shape("path", { class: "unknown", d: bars(unknown) }), shape("path", { d: bars(values) }));
  const caption = {
    taken: `Taken today: the highest 5-minute mean is ${number(most)} of ${number(top)}${series.unknown?.some((value) => value >= 0.5) ? ". Grey is unknown." : ""}`,
    crossings: `Crossings today: ${number(values.reduce((sum, value) => sum + value, 0))}`,
    count: `In view today: the highest 5-minute mean is ${number(most)}`,
  }[kind];
  const hours = element("div", "hours");
  hours.append(...["00:00", "06:00", "12:00", "18:00", "24:00"].map((hour) => element("span", "", hour)));
  figure.replaceChildren(element("figcaption", "", caption), plot, hours);
}

// The largest size at which a name lies inside its bay, level or else along the bay's longest side.
function fitName(name, outline, corners, [x, y], pixel) {
  const sides = corners.map(([x0, y0], at) => [corners.at(at - 1)[0] - x0, corners.at(at - 1)[1] - y0]);
  const [across, down] = sides.reduce((longest, side) => (Math.hypot(...side) > Math.hypot(...longest) ? side : longest));
  const slope = Math.atan(down / across) || 0, along = slope > 1.2 ? slope - Math.PI : slope;
  const area = new Path2D(outline);
  ruler.font = "600 100px system-ui, sans-serif";
  const reach = [ruler.measureText(name).width / 200, 0.45]; // from its middle, for a size of 1
  const fits = ({ size, angle }) => [[1, 1], [1, -1], [-1, 1], [-1, -1]].every((signs) => {
    const [u, v] = signs.map((sign, axis) => sign * reach[axis] * size * pixel);
    return ruler.isPointInPath(area, x + u * Math.cos(angle) - v * Math.sin(angle), y + u * Math.sin(angle) + v * Math.cos(angle));
  });
  return [0, along].flatMap((angle) => NAME_SIZES.map((size) => ({ size, angle }))).find(fits);
}

// Returns each zone with its `path` and `label`. A bay that is too small here for its name has none.
export function drawShapes(svg, shapes) {
  const pixel = shapes.width / (svg.clientWidth || shapes.width), labels = [];
  const label = (text, [x, y], { size = NAME_SIZES[0], angle = 0 } = {}) => {
    const transform = `rotate(${(angle * 180) / Math.PI} ${x} ${y})`;
    labels.push(shape("text", { x, y, transform, "font-size": size * pixel }, text));
    return labels.at(-1);
  };
  const zones = shapes.zones.map((zone) => {
    const outline = zone.rings.map((ring) => `M${ring.join("L")}z`).join(""), path = shape("path", { d: outline });
    const corners = zone.rings.reduce((longest, ring) => (ring.length > longest.length ? ring : longest));
    const middle = [0, 1].map((axis) => corners.map((corner) => corner[axis])).map((all) => (Math.min(...all) + Math.max(...all)) / 2);
    const fit = zone.bay === null ? {} : fitName(zone.name, outline, corners, middle, pixel);
    path.append(shape("title", {}, zone.name));
    return { ...zone, path, label: fit && label(zone.name, middle, fit) };
  });
  const lines = shapes.lines.map(({ name, points }) => {
    const [[x0, y0], [x1, y1]] = points, [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
    const scale = (8 * pixel) / (Math.hypot(x1 - x0, y1 - y0) || 1), [dx, dy] = [(x1 - x0) * scale, (y1 - y0) * scale];
    const arrow = `M${x} ${y}l${-3 * dy} ${3 * dx}m${dy - dx} ${-dx - dy}l${dx - dy} ${dx + dy}l${dx + dy} ${dy - dx}`;
    label(name, [x + 2.5 * dy, y - 2.5 * dx]);
    return shape("path", { class: "line", d: `M${points.join("L")}${arrow}` });
  });
  svg.setAttribute("viewBox", `0 0 ${shapes.width} ${shapes.height}`);
  svg.replaceChildren(...zones.map((zone) => zone.path), ...lines, ...labels);
  return zones;
}
