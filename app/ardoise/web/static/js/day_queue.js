// The order of the cards that are left: the server's listing, less what this device has done since.

import { dayNumber, inForce, predates, standing } from "./card_standing.js";

/** @typedef {import("./day_store.js").Card} Card */
/** @typedef {import("./day_store.js").Kept} Kept */
/** @typedef {import("./day_store.js").Listing} Listing */
/** @typedef {import("./journal.js").Entry} Entry */

/**
 * @typedef {object} Turn A card that is waiting.
 * @property {Card} card
 * @property {import("./card_standing.js").Standing} standing
 * @property {Entry[]} entries What this device has done to the card since it was fetched.
 */

/** @typedef {{answered: number, new: number, due: number, learning: number}} Progress */

/**
 * @typedef {object} Queue
 * @property {Turn[]} turns
 * @property {Progress} progress
 * @property {Listing} listing
 * @property {number} unloaded How many of its cards the device does not hold.
 * @property {boolean} [isInAdvance] Whether it was listed on an earlier day.
 */

const AGAIN = 1;

/**
 * Whether the server made the listing before it had this action.
 * @param {Listing} listing
 * @param {Entry} entry
 */
export const lacks = (listing, { event }) => event === undefined || (event?.event_id ?? 0) > listing.last_event_id;

/**
 * @param {Kept} kept
 * @param {Entry[]} history
 * @returns {Map<number, Entry[]>} By card, the actions that its copy predates.
 */
export function entriesByCard({ cards }, history) {
  const byCard = new Map();
  for (const entry of history) {
    const card = cards.get(entry.body.card_id ?? 0);
    if (card && predates(card, entry)) byCard.set(card.id, [...(byCard.get(card.id) ?? []), entry]);
  }
  return byCard;
}

/**
 * A review's listings up to the present day, or none.
 * @param {Kept} kept
 * @param {string} address
 * @param {number} nowMs
 */
export function listingsOf(kept, address, nowMs) {
  const query = new URLSearchParams(address);
  const upToToday = (/** @type {Listing[]} */ days = []) => days.slice(0, 1 + days.findIndex((day) => nowMs < Date.parse(day.ends_at)));
  const own = upToToday(kept.listings[address]);
  // A deck's review can be picked out of the review of every deck.
  const deck = own.length || [...query.keys()].join() !== "deck" ? null : query.get("deck");
  return { days: deck ? upToToday(kept.listings[""]) : own, deck };
}

/**
 * @param {Kept} kept
 * @param {string} address The review's query.
 * @param {Entry[]} history
 * @param {number} nowMs
 * @returns {Queue | null} Null if the device holds nothing of this review for the present day.
 */
export function queueOf(kept, address, history, nowMs) {
  const { days, deck } = listingsOf(kept, address, nowMs);
  const listing = days.at(-1);
  if (!listing) return null;

  const byCard = entriesByCard(kept, history);
  /** @type {(id: number, when?: (entry: Entry) => boolean) => Turn[]} */
  const turnOf = (id, when = () => true) => {
    const [card, entries] = [kept.cards.get(id), (byCard.get(id) ?? []).filter(when)];
    const isInDeck = !deck || [card?.deck, card?.deck_path].some((name) => `${name}::`.startsWith(`${deck}::`));
    return card && isInDeck ? [{ card, entries, standing: standing(card, entries, listing.day, kept.laterStages) }] : [];
  };
  const isCram = new URLSearchParams(address).has("since");
  const isRelevant = (/** @type {Entry} */ entry) => (isCram ? entry.queue === address : !new URLSearchParams(entry.queue).has("since"));
  const since = history.filter((entry) => lacks(listing, entry) && isRelevant(entry) && (entry.day ?? listing.day) === listing.day);
  const answered = listing.answered + answersIn(since, history);
  if (isCram) return cram(listing, since, turnOf, answered);

  const touched = since.filter((entry) => !address || deck || entry.queue === address).map(({ body }) => body.card_id ?? 0);
  const groups = days.length > 1 ? ofLaterDay(days, [...byCard.keys()], turnOf) : listing;
  const ids = [...new Set([...groups.learning, ...groups.reviews, ...groups.new, ...touched])];
  const [today, reviewIds] = [dayNumber(listing.day), new Set(groups.reviews)];
  // A card that was answered since this listing may have been fetched again, for a later day.
  const isForLater = (/** @type {Turn} */ { card }) => card.day > listing.day && touched.includes(card.id);
  const waiting = ids.flatMap((id) => turnOf(id)).filter((turn) => turn.standing.backOn <= today && !isForLater(turn));
  const isNew = (/** @type {Turn} */ { card }) => card.phase === "new" && !reviewIds.has(card.id);
  const learning = waiting.filter((turn) => turn.standing.dueAtMs);
  const others = waiting.filter((turn) => !turn.standing.dueAtMs);
  const [reviews, fresh] = [others.filter((turn) => !isNew(turn)), others.filter(isNew)];
  const absent = (/** @type {number[]} */ listed) => (deck ? 0 : listed.filter((id) => !kept.cards.has(id)).length);

  const last = since.at(-1)?.body;
  const lastCard = last && !last.undoes ? kept.cards.get(last.card_id ?? 0) : null;
  const justAnswered = last ? (lastCard?.family ?? lastCard?.id) : listing.just_answered;
  const turns = ordered(learning, [...reviews, ...fresh], nowMs, kept.learnAheadMs, justAnswered);
  return {
    turns: withFirst(turns, last ? last.undoes && last.card_id : listing.just_undone_id),
    progress: {
      answered,
      new: fresh.length + absent(groups.new),
      due: reviews.length + absent(groups.reviews),
      learning: learning.length + absent(groups.learning),
    },
    listing,
    unloaded: absent(ids),
    isInAdvance: days.length > 1,
  };
}

/**
 * @param {Entry[]} since
 * @param {Entry[]} history
 * @returns {number} The answers given, less those undone.
 */
function answersIn(since, history) {
  const answers = new Set(history.filter(({ body }) => body.rating ?? body.question_id).map(({ body }) => body.request_id));
  return since.reduce((sum, { body }) => sum + Number(answers.has(body.request_id)) - Number(answers.has(body.undoes ?? "")), 0);
}

/**
 * A day that was listed in advance also gets the cards that come back, and those left over, within its limits.
 * @param {Listing[]} days
 * @param {number[]} touched
 * @param {(id: number, when: (entry: Entry) => boolean) => Turn[]} turnOf
 * @returns {Pick<Listing, "learning" | "reviews" | "new">}
 */
function ofLaterDay(days, touched, turnOf) {
  const { day, most_reviews } = days[days.length - 1];
  const atDawn = (/** @type {number[]} */ ids) =>
    [...new Set(ids)].flatMap((id) => turnOf(id, (entry) => (entry.day ?? day) < day)).filter((turn) => turn.standing.backOn <= dayNumber(day));
  const all = atDawn([...touched.filter((id) => atDawn([id])[0]?.standing.isLearnt), ...days.flatMap((each) => [...each.learning, ...each.reviews, ...each.new]), ...touched]);
  const listedNew = new Set(days.flatMap((each) => each.new));
  const notes = new Set(all.filter((turn) => turn.standing.dueAtMs).map(({ card }) => card.note_id));
  // Two cards of one note give each other away.
  const take = (/** @type {Turn[]} */ turns, /** @type {number} */ most) =>
    turns.filter(({ card, standing }) => !standing.dueAtMs && !notes.has(card.note_id) && notes.add(card.note_id)).slice(0, most).map(({ card }) => card.id);
  const isNew = (/** @type {Turn} */ { card, standing }) => listedNew.has(card.id) && !standing.isLearnt;
  return {
    learning: all.filter((turn) => turn.standing.dueAtMs).map(({ card }) => card.id),
    reviews: take(all.filter((turn) => !isNew(turn)), most_reviews),
    new: take(all.filter(isNew), Math.max(...days.map((each) => each.new.length))),
  };
}

/**
 * As `order` in scheduling/queue.py: the steps that are due, the other cards, then the steps that are nearly due.
 * @param {Turn[]} learning
 * @param {Turn[]} others
 * @param {number} nowMs
 * @param {number} learnAheadMs
 * @param {string | number | null | undefined} justAnswered It goes last. An exercise is left out until it is due.
 */
function ordered(learning, others, nowMs, learnAheadMs, justAnswered) {
  const waitMs = (/** @type {Turn} */ turn) => Number(turn.standing.dueAtMs) - nowMs;
  const steps = [...learning].sort((a, b) => waitMs(a) - waitMs(b) || a.card.id - b.card.id);
  const early = steps.filter((turn) => waitMs(turn) > 0 && waitMs(turn) <= learnAheadMs);
  const all = [...steps.filter((turn) => waitMs(turn) <= 0), ...others, ...early];
  const wasJustSeen = (/** @type {Turn} */ { card }) => (card.family ?? card.id) === justAnswered;
  return [...all.filter((turn) => !wasJustSeen(turn)), ...all.filter((turn) => wasJustSeen(turn) && !(turn.card.family && early.includes(turn)))];
}

/**
 * After an undo, the learner expects to see that card again.
 * @param {Turn[]} turns
 * @param {unknown} id
 */
const withFirst = (turns, id) => [...turns.filter(({ card }) => card.id === id), ...turns.filter(({ card }) => card.id !== id)];

/**
 * A card stays in a cram until it has been recalled, and goes to the back when it is missed.
 * @param {Listing} listing
 * @param {Entry[]} since
 * @param {(id: number) => Turn[]} turnOf
 * @param {number} answered
 * @returns {Queue}
 */
function cram(listing, since, turnOf, answered) {
  const ids = new Set([...listing.reviews, ...since.map(({ body }) => body.card_id ?? 0)]);
  for (const { body } of inForce(since)) {
    ids.delete(body.card_id ?? 0);
    if (body.rating === AGAIN) ids.add(body.card_id ?? 0);
  }
  const [turns, last] = [[...ids].flatMap((id) => turnOf(id)), since.at(-1)?.body];
  const due = ids.size + listing.unlisted;
  return { turns: withFirst(turns, last?.undoes && last.card_id), progress: { answered, new: 0, due, learning: 0 }, listing, unloaded: due - turns.length };
}
