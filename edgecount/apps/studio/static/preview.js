// What a command will look like, until the server's own state takes its place.

export const isAt = (dot, [x, y]) => Math.hypot(dot.x - x, dot.y - y) < 0.02;
const shifted = (point, by) => point.map((value, axis) => value + by[axis]);

const LABELS = {
  AddDot: ({ dots }, { at, name }) => ({ dots: dots.some((dot) => isAt(dot, at)) ? dots : [...dots, { x: at[0], y: at[1], name }] }),
  ChangeDot({ dots }, { at, to = at, name }) {
    const index = dots.findIndex((dot) => isAt(dot, at));
    return index < 0 ? {} : { dots: dots.with(index, { ...dots[index], x: to[0], y: to[1], name: name ?? dots[index].name }) };
  },
  RemoveDot: ({ dots }, { at }) => ({ dots: dots.filter((dot) => !isAt(dot, at)) }),
  ClassAllDots: ({ dots }, { name }) => ({ dots: dots.map((dot) => ({ ...dot, name })) }),
  ReplaceDots: () => ({ dots: [], reviewed: false }),
  Paint: ({ strokes = [] }, command) => ({ strokes: [...strokes, command] }),
  Review: (_, { reviewed }) => ({ reviewed }),
};

const changing = (change) => ({ shapes }, command) => ({
  shapes: shapes.map((shape) => (shape.id === command.shape ? { ...shape, ...change(shape, command) } : shape)),
});
const adding = ({ shapes }, { shape: id, kind = "zone", name, corners }) => ({
  shapes: [...shapes, { id, kind, name, forward: "forward", backward: "backward", rings: [kind === "line" ? corners : [...corners, corners[0]]] }],
});
const marking = (change) => ({ ground }, command) => ({ ground: { ...ground, points: change(ground.points, command) } });

const ZONES = {
  AddShape: adding,
  AddRow: adding, // its outline, which the server will divide
  DescribeShape: changing((_, properties) => properties),
  MoveShape: changing(({ rings }, { by, corner }) => {
    const moves = (point) => corner === undefined || String(point) === String(rings.flat()[corner]);
    return { rings: rings.map((ring) => ring.map((point) => (moves(point) ? shifted(point, by) : point))) };
  }),
  TurnLine: changing(({ rings }) => ({ rings: rings.map((ring) => ring.toReversed()) })),
  RemoveShapes: ({ shapes }, command) => ({ shapes: shapes.filter(({ id }) => !command.shapes.includes(id)) }),
  ClearZones: () => ({ shapes: [], ground: { points: [] } }),
  AddPoint: marking((points, { at }) => [...points, { pixel: at, metres: [null, null] }]),
  ChangePoint: marking((points, { point, to, metres }) => points.map((own, index) => {
    const { east, north } = { east: own.metres[0], north: own.metres[1], ...metres };
    return index === point ? { pixel: to ?? own.pixel, metres: [east, north] } : own;
  })),
  RemovePoint: marking((points, { point }) => points.toSpliced(point, 1)),
};

export function preview(state, command) {
  const { labels, zones, classes } = state, { type } = command;
  if (type in LABELS && labels?.dots && command.image === state.image) return { ...state, labels: { ...labels, ...LABELS[type](labels, command) } };
  if (type in ZONES && zones.shapes) return { ...state, zones: { ...zones, ...ZONES[type](zones, command) } };
  if (type === "AddClass") return { ...state, classes: [...new Set([...classes, command.name])] };
  return state;
}
