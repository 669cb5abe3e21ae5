// A hard-margin SVM. In the plane, two or three points fix the band: it is the widest of theirs that holds no point.

const TOLERANCE = 1e-9;

const dot = (u, v) => u[0] * v[0] + u[1] * v[1];
const minus = (u, v) => [u[0] - v[0], u[1] - v[1]];
const times = (k, u) => [k * u[0], k * u[1]];
const turned = (u) => [-u[1], u[0]];

// The band with `lone` on one edge and `facing`, one or two points of the other class, on the other.
function restingOn(lone, facing) {
  const across = minus(lone.x, facing[0].x);
  const normal = facing[1] ? turned(minus(facing[1].x, facing[0].x)) : across;
  const w = times((2 * lone.y) / dot(normal, across), normal);
  return { w, b: lone.y - dot(w, lone.x), support: [lone, ...facing] };
}

function fit(points) {
  const candidates = points.flatMap((lone) => {
    const others = points.filter(({ y }) => y !== lone.y);
    const groups = others.flatMap((first, index) => [[first], ...others.slice(index + 1).map((second) => [first, second])]);
    return groups.map((facing) => restingOn(lone, facing));
  });
  const clear = candidates.filter(({ w, b }) => points.every(({ x, y }) => y * (dot(w, x) + b) > 1 - TOLERANCE));
  return clear.sort((one, other) => dot(one.w, one.w) - dot(other.w, other.w))[0];
}

function levelLine({ w, b }, score, reach) {
  const foot = times((score - b) / dot(w, w), w);
  return [reach, -reach].map((step) => minus(foot, times(step / Math.hypot(...w), turned(w))));
}

export function compute(isKept, { points, reach }) {
  const kept = Object.entries(points)
    .filter(([name]) => isKept[name])
    .map(([name, [x1, x2, y]]) => ({ name, x: [x1, x2], y }));
  const band = fit(kept);
  const support = kept.filter((point) => band?.support.includes(point));
  const groups = [kept.filter(({ y }) => y > 0), kept.filter(({ y }) => y < 0), support];
  return {
    panels: [[
      ...[0, 1, -1].map((score) => (band ? levelLine(band, score, reach) : [])),
      ...groups.map((group) => group.map(({ x }) => x)),
    ]],
    rows: band ? [[2 / Math.hypot(...band.w)], [support.map(({ name }) => name).join(", ")]] : [[null], [null]],
  };
}
