// Gradient descent on a line's mean squared error, from (0, 0).

export function compute({ rate }, { x, y, steps }) {
  const meanOverResiduals = ([b, w], f) => x.reduce((sum, xi, i) => sum + f(y[i] - b - w * xi, xi), 0) / x.length;
  const path = [[0, 0]];
  while (path.length <= steps) {
    const theta = path.at(-1);
    const gradient = [meanOverResiduals(theta, (r) => -2 * r), meanOverResiduals(theta, (r, xi) => -2 * xi * r)];
    path.push(theta.map((value, index) => value - rate * gradient[index]));
  }
  const last = path.at(-1);
  return {
    panels: [[path, path, [last]], [path.map(([, w], step) => [step, w])]],
    rows: [[...last, meanOverResiduals(last, (r) => r * r)]],
  };
}
