// Which shape lies under a point, and which bays make a row. A shape's `rings` are lists of [x, y].

import { distance, inPixels } from "./view.js";

const between = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
const sidesOf = ({ rings }) => rings.flatMap((ring) => ring.map((end, index) => [ring.at(index - 1), end]));

export function boxOf({ rings }) {
  const box = L.bounds(rings.flat());
  return { middle: Object.values(box.getCenter()), size: Object.values(box.getSize()) };
}

// Its mean width, which for a slanting bay is much less than its box's.
export function widthOf(shape) {
  const area = sidesOf(shape).reduce((sum, [a, b]) => sum + (a[0] * b[1] - a[1] * b[0]) / 2, 0);
  return Math.abs(area) / boxOf(shape).size[1];
}

function holds(shape, [x, y]) {
  if (shape.kind === "line") {
    const near = ([a, b]) => L.LineUtil.pointToSegmentDistance(L.point(x, y), L.point(a), L.point(b)) < inPixels(8);
    return sidesOf(shape).slice(1).some(near);
  }
  const crosses = ([[ax, ay], [bx, by]]) => ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  return sidesOf(shape).filter(crosses).length % 2 === 1;
}

// The smallest comes first, so that a bay or a line inside a zone can be reached.
export function shapeAt(shapes, point) {
  const span = (shape) => (shape.kind === "line" ? 0 : Math.hypot(...boxOf(shape).size));
  return shapes.filter((shape) => holds(shape, point)).sort((a, b) => span(a) - span(b))[0];
}

// A four-sided bay's sides, in order around it.
function fourSides(bay) {
  const sides = sidesOf(bay).filter(([a, b]) => distance(a, b));
  return bay.capacity === 1 && sides.length === 4 ? sides : [];
}

const gap = ([a, b], [c, d]) => Math.min(distance(a, c) + distance(b, d), distance(a, d) + distance(b, c)) / 2;
const across = (sides, side) => L.point(between(...sides[side])).subtract(between(...sides[(side + 2) % 4]));
const lengthOf = ({ x, y }) => Math.hypot(x, y);
const isAhead = (a, b) => a.x * b.x + a.y * b.y > 0.7 * lengthOf(a) * lengthOf(b);

// The bays that follow one another across a side, and then across the opposite one.
function beyond(bay, side, others) {
  const found = [];
  for (let own = fourSides(bay); ; ) {
    const way = across(own, side);
    let next, least = Math.min(1.2 * lengthOf(way), 0.3 * distance(...own[side]));
    for (const [other, theirs] of others) {
      theirs.forEach((their, index) => {
        const apart = gap(their, own[side]), onward = (index + 2) % 4;
        if (apart >= least || other === bay || found.includes(other) || !isAhead(way, across(theirs, onward))) return;
        [next, least] = [{ other, theirs, onward }, apart];
      });
    }
    if (!next) return found;
    found.push(next.other);
    [own, side] = [next.theirs, next.onward];
  }
}

// Names tell only of rows that were drawn here. Another tool may number a whole car park through.
export function rowOf(bay, shapes) {
  const stemOf = ({ name, capacity }) => capacity === 1 && name.match(/^(row-\d+)-\d+$/)?.[1];
  if (stemOf(bay)) return shapes.filter((other) => stemOf(other) === stemOf(bay));
  const own = fourSides(bay), others = shapes.map((other) => [other, fourSides(other)]);
  if (!own.length) return [bay];
  const rows = [0, 1].map((side) => [...new Set([bay, ...beyond(bay, side, others), ...beyond(bay, side + 2, others)])]);
  const narrow = lengthOf(across(own, 0)) < lengthOf(across(own, 1)) ? 0 : 1;
  // Two rows may stand back to back, so only three or more tell which way a row runs.
  return rows[1 - narrow].length > Math.max(rows[narrow].length, 2) ? rows[1 - narrow] : rows[narrow];
}
