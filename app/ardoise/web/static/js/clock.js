// The server gives a page its times as of the moment when the page was asked for.

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
// The wall clock, since performance.now() stops while a phone sleeps.
const askedAtMs = Date.now() - (performance.now() - (navigation?.requestStart ?? 0));

export const elapsedMs = () => Date.now() - askedAtMs;

/** A countdown's text, such as 1:05. @param {number} seconds */
export const minutesAndSeconds = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
