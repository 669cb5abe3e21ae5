// Sends the journal's waiting actions in the background. Any page sends what is left.
//
// Two tabs may send the same action: its request id makes it count once.

import { call, requestId } from "./api.js";
import * as journal from "./journal.js";

/** @typedef {import("./journal.js").Entry} Entry */
/** @typedef {import("./journal.js").Stored} Stored */

const MOST_AT_ONCE = 100;
// Ratings go in batches, which cost the server far less. A server for one learner gets the day's first ones as they come.
const SENT_SINGLY = "shared" in document.body.dataset ? 0 : 10;
// Each batch waits from half to all of this time, so that a class that starts together does not send together.
const LONGEST_BATCH_MS = 30_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** `change` follows every change. `settled` gives the entries that the server has just accepted or refused. */
export const events = new EventTarget();

/** @type {Error | null} Why the last try failed. */
export let setback = null;

/** @type {Promise<boolean> | null} */
let sending = null;
let timer = 0;
let retryMs = FIRST_RETRY_MS;

/**
 * @param {string} name
 * @param {unknown} [detail]
 */
const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const size = () => journal.waiting().length;

/**
 * @param {Omit<import("./journal.js").Action, "request_id">} body
 * @param {Omit<Entry, "body">} about
 */
export function add(body, about) {
  journal.append({ body: { request_id: requestId(), ...body }, ...about });
  announce("change");
  // If the browser knows that it has no network, a failure tells the learner so at once.
  if (body.rating && navigator.onLine && journal.history().length > SENT_SINGLY) timer ||= setTimeout(send, LONGEST_BATCH_MS * (1 - Math.random() / 2));
  else send();
}

/**
 * @param {Stored} entry
 * @param {{event: Entry["event"], error: {message: string} | null, verdict: string | null}} result
 * @param {Set<string | undefined>} undone The learner has taken these back, so their fate is of no interest.
 * @returns {Entry}
 */
function settle(entry, { event, error, verdict }, undone) {
  const settled = { ...entry, event, message: error?.message ?? verdict ?? "", isRefused: Boolean(error) };
  if (!error) journal.put("arrived", entry.name, settled);
  if (settled.message && !undone.has(entry.body.request_id)) journal.put("report", entry.name, settled);
  journal.remove(entry);
  return settled;
}

/** @param {RequestInit} [options] */
async function sendBatch(options) {
  const batch = journal.waiting().slice(0, MOST_AT_ONCE);
  const { results } = await call("POST", "/study/actions", { actions: batch.map(({ body }) => body) }, options);
  // Another tab may have settled some meanwhile, or cleared the device.
  const names = new Set(journal.waiting().map(({ name }) => name));
  const undone = new Set(journal.history().map(({ body }) => body.undoes));
  const settled = batch.flatMap((entry, place) => (names.has(entry.name) ? [settle(entry, results[place], undone)] : []));
  [setback, retryMs] = [null, FIRST_RETRY_MS];
  announce("settled", settled);
  announce("change");
}

async function sendAll() {
  clearTimeout(timer);
  timer = 0;
  try {
    // Another tab got through, such as the one in which the learner signed in again. This page must learn it too.
    if (setback && !size()) {
      await call("GET", "/settings");
      setback = null;
      announce("settled", []);
    }
    while (size()) await sendBatch();
    setback = null;
  } catch (error) {
    // Nothing is dropped when the request as a whole fails, whatever the reason.
    setback = /** @type {Error} */ (error);
    clearTimeout(timer);
    timer = setTimeout(send, retryMs);
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    announce("change");
  }
  return !setback;
}

/** @returns {Promise<boolean>} Whether the server now has everything. If not, it is tried again soon. */
export function send() {
  sending ??= sendAll().finally(() => {
    sending = null;
  });
  return sending;
}

// The learner may be moving to another device, and a phone may never wake this page again.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && size()) sendBatch({ keepalive: true }).catch(() => {});
  else send();
});
addEventListener("online", send);
addEventListener("storage", (event) => {
  if (!journal.isChangedBy(event)) return;
  if (setback && !size()) send();
  announce("change", { isFromAnotherTab: true });
});

send();
