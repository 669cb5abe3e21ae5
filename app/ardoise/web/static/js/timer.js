// The countdown. It only shows the deadline: the server keeps it.

import { call, untilReachable } from "./api.js";
import { elapsedMs, minutesAndSeconds } from "./clock.js";
import * as unsent from "./unsent.js";

const timer = document.getElementById("timer");
const notice = document.getElementById("time-up");

// A teacher can move the deadline of homework, so the page asks for it this often, and once more just before it.
const ASK_EVERY_MS = 60_000;
const LAST_ASK_SECONDS = 5;

let movedMs = 0;
let askedAtMs = 0;
const leftMs = () => 1000 * timer.dataset.seconds + movedMs - elapsedMs();

async function followDeadline() {
  askedAtMs = elapsedMs();
  const reply = await call("GET", `/quizzes/${timer.dataset.quiz}/deadline`).catch(() => null);
  if (!reply) return;
  // The attempt was handed in from another tab or device.
  if (!reply.deadline) location.replace(timer.dataset.results);
  else movedMs = Date.parse(reply.deadline) - Date.parse(timer.dataset.deadline);
}

function lock() {
  for (const control of document.querySelectorAll("main :is(input:not([type=hidden]), button)")) control.disabled = true;
}

async function end() {
  lock();
  addEventListener("popstate", () => setTimeout(lock));
  unsent.sendAll();
  notice.textContent = notice.dataset.collecting;
  await new Promise((resolve) => setTimeout(resolve, leftMs() + 1000 * timer.dataset.grace));
  await untilReachable(() => (notice.textContent = notice.dataset.unreachable));
  await unsent.settled();
  if (timer.dataset.quiz) await followDeadline();
  if (leftMs() > 0) location.reload();
  else location.replace(timer.dataset.results);
}

function tick() {
  // Without a timer, the page names the close in the server's words. What was typed survives a reload.
  if (movedMs && timer.parentElement.dataset.showsFrom) {
    location.reload();
    return;
  }
  const seconds = Math.max(0, Math.ceil(leftMs() / 1000));
  const isDue = seconds === LAST_ASK_SECONDS || elapsedMs() - askedAtMs >= ASK_EVERY_MS;
  if (timer.dataset.quiz && seconds && isDue && !document.hidden) followDeadline();
  timer.textContent = minutesAndSeconds(seconds);
  if (timer.parentElement.hidden && seconds <= Number(timer.parentElement.dataset.showsFrom)) {
    timer.parentElement.hidden = false;
    document.getElementById("far-deadline").remove();
  }
  timer.classList.toggle("wrong", seconds <= 60);
  if (seconds) setTimeout(tick, leftMs() % 1000 || 1000);
  else end();
}

tick();
