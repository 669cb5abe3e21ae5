// Prepares this device for a lost connection, in the background, from any page of a signed-in learner.

import { followClearing } from "./clearing.js";
import { dropUnusedMedia, hasOtherEdition, keepForCards, keepLessonOnScreen, keepPages } from "./copies.js";

const { dataset } = document.body;
const isCopy = "copy" in dataset;
const readyLine = document.getElementById("ready-offline");

/** Resolves to whether there is a worker. Browsers allow one only on HTTPS or localhost. */
async function register() {
  if (!(window.isSecureContext && navigator.serviceWorker && navigator.locks)) return false;
  if (isCopy) return true;
  return Boolean(await navigator.serviceWorker.register("/service-worker.js", { updateViaCache: "all" }));
}

const fetchDays = async () => (await import("./day.js")).keepDays();

// The review fetches cards of its own. Other pages are spared the loading of the kept days.
async function followReview() {
  (await import("./day.js")).events.addEventListener("kept", async (event) => {
    if (await hasWorker) keepForCards(/** @type {CustomEvent} */ (event).detail).catch(() => {});
  });
}

/** The last day is read back from storage, which may have refused the cards. @param {HTMLElement} line */
async function sayReady(line) {
  const last = (await (await import("./day_store.js")).load()).listings[""]?.at(-1);
  const weekday = new Intl.DateTimeFormat(document.documentElement.lang, { weekday: "long", timeZone: "UTC" });
  if (last) line.textContent = String(line.dataset.wording).replace("{day}", weekday.format(new Date(last.day)));
}

async function prepare() {
  const keepsDays = !isCopy && (readyLine || location.pathname === "/review/done");
  const days = keepsDays ? fetchDays().catch(() => null) : null;
  if (!(await hasWorker) || isCopy) return days;
  const wasOtherEdition = await hasOtherEdition();
  await keepPages();
  if (location.pathname === "/course/lesson") await keepLessonOnScreen(new URLSearchParams(location.search).get("deck") ?? "");
  // After a change of language, the cards must follow the pages.
  const cards = await (days ?? (wasOtherEdition ? fetchDays() : null));
  if (!cards) return;
  const isWhole = await keepForCards(cards);
  await dropUnusedMedia(cards);
  await navigator.serviceWorker.ready;
  // Firefox would interrupt the learner with a question. Other browsers decide in silence.
  if (!navigator.userAgent.includes("Firefox")) navigator.storage?.persist?.().catch(() => {});
  if (readyLine && isWhole) await sayReady(readyLine);
  dataset.kept = "";
}

// The page on screen comes first.
const loaded = new Promise((resolve) => addEventListener("load", resolve));
const hasWorker = loaded.then(register).catch(() => false);

followClearing(String(dataset.learner));
// Without a connection or without room, the device keeps what it has, and the next page tries again.
if (location.pathname === "/review") followReview().catch(() => {});
loaded.then(prepare).catch(() => {});
