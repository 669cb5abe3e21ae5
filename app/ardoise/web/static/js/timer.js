// The countdown. It only shows the deadline: the server keeps it.

import { untilReachable } from "./api.js";

const timer = document.getElementById("timer");
const [{ responseStart }] = performance.getEntriesByType("navigation");
// The wall clock, since performance.now() stops while a phone sleeps.
const end = Date.now() - (performance.now() - responseStart) + 1000 * timer.dataset.seconds;

function tick() {
  const leftMs = end - Date.now();
  const seconds = Math.max(0, Math.ceil(leftMs / 1000));
  timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  timer.classList.toggle("wrong", seconds <= 60);
  if (seconds) setTimeout(tick, leftMs % 1000 || 1000);
  else untilReachable(() => {}).then(() => location.replace(timer.dataset.results));
}

tick();
