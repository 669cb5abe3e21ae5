// A page that stands in for the server's: it lists the kept lessons, and gives way once the server is back.

import { keptLessons } from "./copies.js";

const RETRY_MS = 3000;
const { timeoutMs } = /** @type {HTMLElement} */ (document.getElementById("offline")).dataset;

async function listLessons() {
  const section = /** @type {HTMLElement} */ (document.getElementById("kept-lessons"));
  const lessons = [...(await keptLessons())].sort(([a], [b]) => a.localeCompare(b, document.documentElement.lang));
  for (const [textContent, href] of lessons) {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("a"), { textContent, href }));
    section.querySelector("ul")?.append(item);
  }
  section.hidden = !lessons.length;
}

// It waits no longer than the worker would, or a slow server would have the page reload for ever.
async function reloadIfReachable() {
  if (document.hidden) return;
  const reply = await fetch("/health", { signal: AbortSignal.timeout(Number(timeoutMs)) }).catch(() => null);
  if (reply?.headers.has("Ardoise-Edition")) location.reload();
}

async function watch() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    await reloadIfReachable();
  }
}

document.getElementById("again")?.addEventListener("click", () => location.reload());
document.getElementById("go-back")?.addEventListener("click", () => history.back());
// At its own address, the page stands in for no other.
if (timeoutMs && !location.pathname.startsWith("/offline/")) {
  addEventListener("online", reloadIfReachable);
  document.addEventListener("visibilitychange", reloadIfReachable);
  watch();
}
listLessons();
