// A split's gain under each impurity.

const IMPURITIES = [
  (p) => Math.min(p, 1 - p),
  (p) => 2 * p * (1 - p),
  (p) => -Math.log2(p ** p * (1 - p) ** (1 - p)),
];

export function compute({ left, right, share }) {
  const mean = (f) => share * f(left) + (1 - share) * f(right);
  const p = Math.min(1, mean((child) => child));
  return {
    panels: IMPURITIES.map((impurity) => {
      const children = [left, right].map((child) => [child, impurity(child)]);
      const parent = [p, impurity(p)];
      return [children, [parent, [p, mean(impurity)]], children, [parent]];
    }),
    rows: [IMPURITIES.map((impurity) => impurity(p) - mean(impurity))],
  };
}
