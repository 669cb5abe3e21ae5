// An exercise in the review. With a connection the server marks it at once, and without one it has a single try.

import { here, setAddress } from "./address_bar.js";
import { presentOffline } from "./offline_exercise.js";
import { presentOnline } from "./online_exercise.js";
import { withQuery } from "./review_address.js";

/**
 * @typedef {object} Seen How far the learner got. The tab keeps it through a reload.
 * @property {number} [questionId]
 * @property {import("./offline_exercise.js").Answers} [typed]
 * @property {string} [hints] As HTML.
 * @property {string} [requestId] That of the last try, which may have arrived.
 * @property {boolean} [isOnline] Whether it is in the form that the server marks.
 * @property {import("./offline_exercise.js").Answers} [toCheck] What was handed in once the connection had returned.
 * @property {boolean} [wasRetried] Whether that has happened.
 * @property {boolean} [isEarly] Whether the learner asked for it before it was due.
 * @property {boolean} [isTurned] Whether the solution is shown.
 */

/**
 * @typedef {object} Review
 * @property {import("./card_feed.js").Feed} feed
 * @property {import("./day_queue.js").Turn} turn
 * @property {Seen} seen
 * @property {Record<string, string>} selection
 * @property {() => number} spentMs
 * @property {(message: string) => void} say
 * @property {() => void} changed Called when the exercise has been answered, or the connection lost.
 * @property {() => void} again Shows the same exercise afresh.
 * @property {() => void} next
 */

/** @type {string | null} The review's address, while the address bar shows that of a marked question. */
let reviewAddress = null;

/** @param {Seen} seen */
export const isBegun = ({ isTurned, typed = {} }) => isTurned || Object.keys(typed).length > 0;

/** @param {Seen} seen */
export const isMarked = (seen) => Boolean(seen.isOnline && seen.isTurned);

const holder = () => /** @type {HTMLElement} */ (document.getElementById("exercise"));

/** A reload, Back and a change of language then lead to the marks, on the question's own page. @param {string} address */
function takeAddress(address) {
  reviewAddress ??= here();
  setAddress("replaceState", `${address}#feedback`);
}

export function hideExercise() {
  Object.assign(holder(), { innerHTML: "", hidden: true });
  if (reviewAddress === null) return;
  setAddress("pushState", reviewAddress);
  reviewAddress = null;
}

/**
 * The review's shortcuts are letters and digits, which a text box needs. U still undoes from an empty box, unless
 * an answer can begin with that letter. An option needs only Space and Enter.
 * @param {KeyboardEvent} event
 */
function keepKeyInBox(event) {
  const box = event.target;
  if (!(box instanceof HTMLInputElement)) return;
  const undoes = event.key.toLowerCase() === "u" && !box.value && document.querySelector("#answer .parts:not([data-has-u])");
  if (box.type === "text" ? !undoes : [" ", "Enter"].includes(event.key)) event.stopPropagation();
  if (event.key === "Escape") box.blur();
}

/** @param {Review} review */
function online({ feed, turn, seen, selection, spentMs, say, changed, again, next }) {
  const exercise = /** @type {import("./day_store.js").Exercise} */ (turn.card.exercise);
  const address = (action = "") => withQuery(`/questions/${exercise.id}${action && "/"}${action}`, selection);

  /** @param {DOMStringMap} marks */
  function marked(marks) {
    const event = marks.event ? { event_id: Number(marks.event), seq: Number(marks.seq) } : null;
    feed.noteMarked(turn, { event, request: marks.request, comesBack: "comesBack" in marks });
    if (holder().querySelector(`[data-finished="${exercise.id}"]`)) {
      Object.assign(seen, { typed: {}, isTurned: true });
      takeAddress(address());
    }
    changed();
  }

  function cutOff() {
    feed.isOffline = true;
    feed.refresh();
    if (seen.isTurned) say(String(document.getElementById("review")?.dataset.needsConnection));
    // What was typed is not committed yet: the learner pressed Check expecting a second try.
    else again();
    changed();
  }

  return presentOnline(holder(), { ...exercise, seen, address, spentMs, marked, cutOff, say, next });
}

/** @param {Review} review */
function offline({ feed, turn, seen, spentMs, say, changed, again, next }) {
  const exercise = /** @type {import("./day_store.js").Exercise} */ (turn.card.exercise);

  /** @param {import("./offline_exercise.js").Answers} answers */
  function commit(answers) {
    const body = { action: "exercise", question_id: exercise.id, answers, language: document.documentElement.lang, duration_ms: spentMs() };
    feed.act(turn, { ...body, ...(seen.requestId ? { request_id: seen.requestId } : {}) });
    say("");
    changed();
  }

  // This is tried only once, so that a request that always fails cannot hold the learner back.
  function checkOnline() {
    if (feed.isOffline || seen.wasRetried || !exercise.panel) return false;
    Object.assign(seen, { isOnline: true, wasRetried: true, toCheck: seen.typed });
    again();
    return true;
  }

  return presentOffline(holder(), { ...exercise, seen, checkOnline, commit, next });
}

/** An exercise that was begun without a connection keeps its form until it is handed in. @param {Review} review */
export function showExercise(review) {
  const { feed, turn, seen } = review;
  hideExercise();
  holder().hidden = false;
  holder().addEventListener("keydown", keepKeyInBox);
  seen.questionId = turn.card.exercise?.id;
  seen.isOnline = !feed.isOffline && Boolean(turn.card.exercise?.panel) && (seen.isOnline || !isBegun(seen));
  return seen.isOnline ? online(review) : offline(review);
}
