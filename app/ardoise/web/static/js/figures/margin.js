// The 0/1 loss, the hinge and the log-loss at a margin, with their slopes.

export function compute({ m }, { reach }) {
  const rows = [
    [m < 0 ? 1 : 0, m === 0 ? null : 0],
    [Math.max(0, 1 - m), m === 1 ? null : m < 1 ? -1 : 0],
    [Math.log1p(Math.exp(-m)), -1 / (1 + Math.exp(m))],
  ];
  const tangents = rows.map(([loss, slope]) => (slope === null ? [] : [-reach, reach].map((step) => [m + step, loss + step * slope])));
  return { panels: [[...tangents, ...rows.map(([loss]) => [[m, loss]])]], rows };
}
