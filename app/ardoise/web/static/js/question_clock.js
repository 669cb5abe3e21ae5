// One question's timer. The server knows when it started, so a reload or another tab shows the same time.

import { elapsedMs, minutesAndSeconds } from "./clock.js";

const WARNING_SECONDS = 10;

const clock = /** @type {HTMLElement} */ (document.getElementById("clock"));
const digits = /** @type {HTMLElement} */ (clock.querySelector("[role=timer]"));
const bar = /** @type {HTMLProgressElement} */ (clock.querySelector("progress"));
const status = /** @type {HTMLElement} */ (clock.querySelector("[role=status]"));

function tick() {
  const leftMs = Math.max(0, 1000 * Number(clock.dataset.left) - elapsedMs());
  const seconds = Math.ceil(leftMs / 1000);
  digits.textContent = minutesAndSeconds(seconds);
  bar.value = seconds;
  // A screen reader says each notice once, and never the digits, which would talk over the learner.
  const notice = seconds > WARNING_SECONDS ? "" : status.dataset[seconds ? "soon" : "over"];
  if (status.textContent !== notice) status.textContent = notice ?? "";
  if (seconds) setTimeout(tick, leftMs % 1000 || 1000);
}

tick();
