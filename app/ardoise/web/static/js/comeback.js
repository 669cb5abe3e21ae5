// The end of a review, while a missed exercise is on its way back: count down, then go on to it.

import { untilReachable } from "./api.js";
import { minutesAndSeconds } from "./clock.js";

const clock = /** @type {HTMLElement} */ (document.getElementById("comeback"));
// The wall clock, since performance.now() stops while a phone sleeps.
// It counts from now, not from the request, so that it never ends before the exercise is due.
const end = Date.now() + 1000 * Number(clock.dataset.seconds);

function tick() {
  const leftMs = Math.max(0, end - Date.now());
  const seconds = Math.ceil(leftMs / 1000);
  clock.textContent = minutesAndSeconds(seconds);
  // An exercise is timed from when it opens, so it waits until someone is looking.
  if (seconds || document.hidden) setTimeout(tick, leftMs % 1000 || 1000);
  else untilReachable(() => {}).then(() => location.replace(String(clock.dataset.onward)));
}

tick();
