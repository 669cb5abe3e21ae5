// The loss (θ − 1)² under an L2 and an L1 penalty, and where each is smallest.

export function compute({ strength }, { range: [low, high], samples }) {
  const thetas = Array.from({ length: samples }, (_, index) => low + ((high - low) * index) / (samples - 1));
  const panel = (power, best) => {
    const point = (theta) => [theta, (theta - 1) ** 2 + strength * Math.abs(theta) ** power];
    return [thetas.map(point), [point(best)]];
  };
  const [l2, l1] = [1 / (1 + strength), Math.max(0, 1 - strength / 2)];
  return { panels: [panel(2, l2), panel(1, l1)], rows: [[l2, l1]] };
}
