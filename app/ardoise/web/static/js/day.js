// Fetches the day's cards and keeps them on the device. The server sends only those that the device lacks.

import { call } from "./api.js";
import { entriesByCard, listingsOf, queueOf } from "./day_queue.js";
import { load, nothingKept, save } from "./day_store.js";
import * as journal from "./journal.js";
import * as outbox from "./outbox.js";

/** @typedef {import("./day_store.js").Card} Card */
/** @typedef {import("./day_store.js").Listing} Listing */

const DAYS_KEPT = 3;

/** `kept` gives every card on the device, after each fetch. */
export const events = new EventTarget();

/** @type {Set<number>} The questions for which the server may hold a draft, a hint or a try. */
export const opened = new Set();

let kept = nothingKept();
export const loaded = load().then((found) => {
  kept = found;
});
// On a first visit, this page is still sending the time zone, which would outdate any cards fetched before it.
const zoneSent = document.querySelector("script[src$='/time_zone.js']") && import("./time_zone.js").then(({ sent }) => sent).catch(() => {});
/** @type {Promise<unknown>} Fetches take turns, since each says what the one before it brought. */
let lastFetch = Promise.all([loaded, zoneSent]);

/** By the server's clock, as a phone's may be wrong. */
export const nowMs = () => Date.now() + kept.skewMs;
export const isWhole = () => kept.isWhole;
export const keptCard = (/** @type {number} */ id) => kept.cards.get(id);

/** @param {string} address The review's query, which is empty for every deck. */
export const queue = (address) => queueOf(kept, address, journal.history(), nowMs());

/** @param {string} address The present day's listing of a review, which is far quicker to find than its queue. */
export const listing = (address) => listingsOf(kept, address, nowMs()).days.at(-1);

/**
 * The cards that need not be sent again, each with the seq that this device's own actions have led to.
 * @param {number} days
 */
function held(days) {
  const byCard = entriesByCard(kept, journal.history());
  const today = Object.values(kept.listings)[0]?.[0].day;
  return [...kept.cards.values()].flatMap((card) => {
    const entries = byCard.get(card.id) ?? [];
    const needsRenewing = entries.some(({ body }) => body.undoes ?? body.question_id) || (days === 1 && card.day !== today);
    return needsRenewing || (card.exercise && !card.exercise.panel) ? [] : [[card.id, card.seq + entries.filter(({ event }) => event).length]];
  });
}

/**
 * @param {string} address
 * @param {any} reply
 */
function merge(address, reply) {
  if (reply.version !== kept.version) kept = { ...nothingKept(), version: reply.version };
  const dropped = new Set(reply.dropped);
  for (const id of dropped) kept.cards.delete(id);
  for (const card of reply.cards) kept.cards.set(card.id, card);
  // A card that was changed elsewhere leaves the older listings, unless it is still being learnt.
  const isStill = (/** @type {number} */ id) => !dropped.has(id) || kept.cards.get(id)?.due_at;
  for (const day of Object.values(kept.listings).flat()) {
    Object.assign(day, { learning: day.learning.filter(isStill), reviews: day.reviews.filter(isStill), new: day.new.filter(isStill) });
  }
  const everyDeck = kept.listings[""] ?? [];
  // Besides the review of every deck, only the latest other review is kept.
  if (address) kept.listings = { [address]: reply.days, ...(everyDeck.length ? { "": everyDeck } : {}) };
  else kept.listings[""] = [...reply.days, ...everyDeck.slice(reply.days.length)];
  if (reply.days.length === DAYS_KEPT) kept.isWhole = reply.is_complete;
  for (const id of reply.opened_question_ids) opened.add(id);
  kept.skewMs = Date.parse(reply.now) - Date.now();
  kept.learnAheadMs = 1000 * reply.learn_ahead_seconds;
  kept.laterStages = reply.later_stages;
}

/**
 * Sends what waits, then fetches a review's queue and a page of its cards. It rejects if either fails.
 * @param {string} address
 * @param {number} days
 * @returns {Promise<{is_complete: boolean, undo: {event_id: number, notice: string} | null}>}
 */
export function refresh(address, days = 1) {
  const fetched = lastFetch.then(async () => {
    if (!(await outbox.send())) throw outbox.setback;
    const reply = await call("POST", `/study/day?${address}`, { days, version: kept.version, held: held(days) });
    merge(address, reply);
    journal.forgetBefore(reply.days[0].day);
    save(kept);
    events.dispatchEvent(new CustomEvent("kept", { detail: [...kept.cards.values()] }));
    return reply;
  });
  lastFetch = fetched.catch(() => {});
  return fetched;
}

/** @returns {Promise<Card[]>} Every card on the device, once it holds today and the next two days. */
export async function keepDays() {
  while (!(await refresh("", DAYS_KEPT)).is_complete);
  await save(kept);
  return [...kept.cards.values()];
}

/** What is left of every deck, by the device alone. It is null if the present day is not kept. */
export async function leftToday() {
  await loaded;
  const found = queue("");
  return found && { ...found.progress, cards: found.turns.map(({ card }) => card) };
}
