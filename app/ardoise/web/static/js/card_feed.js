// One review's cards. They come from the device, so the next one never waits for the server.

import { call, isFinal, requestId } from "./api.js";
import { inForce, predates, standing, wholeDays } from "./card_standing.js";
import * as day from "./day.js";
import { lacks } from "./day_queue.js";
import * as journal from "./journal.js";
import * as outbox from "./outbox.js";

/** @typedef {import("./day_queue.js").Turn} Turn */
/** @typedef {import("./journal.js").Entry} Entry */

/** A server that takes longer than this is treated as out of reach, until it replies. */
export const PATIENCE_MS = 3000;
// For a copy of the page that comes from the device, the service worker has already waited.
const FIRST_PATIENCE_MS = "copy" in document.body.dataset ? 0 : PATIENCE_MS;
const RETRY_MS = [500, 1000, 2000, 5000];
const LEAST_IN_RESERVE = 50;

/**
 * @template T
 * @param {Promise<T>} reply
 * @returns {Promise<T | undefined>} Undefined if the server is too slow.
 */
export const unlessSlow = (reply) => Promise.race([reply, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);

/** How many events the card has had, as far as this device knows. A cram changes nothing, but counts. */
export const seqOf = (/** @type {Turn} */ { card, entries }) => card.seq + entries.length;

/** An exercise's question serves once, even if its answer is undone: the learner has seen the solution. */
const isSpent = (/** @type {Turn} */ { entries }) => entries.some(({ body }) => body.question_id);

export class Feed {
  #address;
  #onChange;
  #hasReplied = false;
  /** @type {{history: Entry[], queue: import("./day_queue.js").Queue | null} | null} */
  #workedOut = null;
  /** @type {Promise<void> | null} */
  #fetching = null;
  /** @type {{event_id: number, notice: string} | null} What the server would undo, as of the last fetch. */
  #undoOffer = null;
  /** Whether the server has said what comes next since the learner's last action. */
  isFresh = false;
  isOffline = false;
  /** Whether another page is being opened, so that nothing fetched from now on could be kept. */
  isLeaving = false;
  /** @type {Error | null} Why the server will not give this review. */
  refusal = null;

  /**
   * @param {string} address The review's query.
   * @param {() => void} onChange Called when the cards or the connection may have changed.
   */
  constructor(address, onChange) {
    this.#address = address;
    this.#onChange = onChange;
    day.events.addEventListener("kept", () => (this.#workedOut = null));
    outbox.events.addEventListener("settled", (event) => this.#onSettled(/** @type {CustomEvent} */ (event).detail));
    outbox.events.addEventListener("change", (event) => {
      this.isOffline ||= Boolean(outbox.setback);
      if (outbox.setback || /** @type {CustomEvent} */ (event).detail?.isFromAnotherTab) onChange();
    });
  }

  /** A grade asks for this several times. The journal gives the same list until it changes or the script pauses. */
  get queue() {
    const history = journal.history();
    if (this.#workedOut?.history !== history) {
      const queue = day.queue(this.#address);
      this.#workedOut = { history, queue: queue && { ...queue, turns: queue.turns.filter((turn) => !isSpent(turn)) } };
    }
    return this.#workedOut.queue;
  }

  /**
   * The turn of an exercise that is already on screen, which need not be due.
   * @param {number} cardId
   * @param {{questionId: number, isTurned?: boolean}} seen
   * @returns {Turn | undefined}
   */
  turnInProgress(cardId, { questionId, isTurned }) {
    const [card, queue] = [day.keptCard(cardId), this.queue];
    const isAnswered = journal.history().some(({ body }) => body.question_id === questionId);
    if (!queue || card?.exercise?.id !== questionId || (isAnswered && !isTurned)) return undefined;
    return { card, entries: [], standing: standing(card, [], queue.listing.day, []) };
  }

  /** Whether the server has everything, and nothing is being fetched. */
  get isSaved() {
    return !this.#fetching && !outbox.size();
  }

  /** @param {number} id Whether this card may still come, in one of the pages that are being fetched. */
  isLoading(id) {
    return Boolean(this.#fetching && !this.isOffline && !day.keptCard(id) && this.queue?.unloaded);
  }

  /** @param {Entry[]} settled */
  #onSettled(settled) {
    // Only an accepted rating leaves the rest of the queue as it is.
    const changesQueue = settled.some(({ body, isRefused }) => isRefused || !body.rating);
    if (changesQueue || this.isOffline || this.queue?.listing.changes_with_answers) this.refresh();
    this.#onChange();
  }

  /** Fetches the queue again. It goes on trying until the server replies. */
  refresh() {
    this.isFresh = false;
    this.#fetching ??= this.#fetchUntilFresh().then(() => {
      this.#fetching = null;
      this.#onChange();
      // An open tab must outlast the day too. A failure is left to the next fetch.
      if (this.isFresh && !this.isLeaving && !day.isWhole()) day.keepDays().catch(() => {});
    });
  }

  async #fetchUntilFresh() {
    await day.loaded;
    const giveUpWaiting = () => {
      this.isOffline = true;
      this.#onChange();
    };
    for (let failures = 0, isComplete = false; !isComplete; ) {
      const slow = setTimeout(giveUpWaiting, this.#hasReplied ? PATIENCE_MS : FIRST_PATIENCE_MS);
      try {
        const reply = await day.refresh(this.#address);
        this.#hasReplied = true;
        const { listing } = this.queue ?? {};
        [this.#undoOffer, this.isOffline, this.refusal, failures] = [reply.undo, false, null, 0];
        this.isFresh = !journal.history().some((entry) => listing && entry.queue === this.#address && lacks(listing, entry));
        // A rating that was given meanwhile is applied on the device. Any other action needs another fetch.
        isComplete = reply.is_complete && !journal.history().some((entry) => listing && !entry.body.rating && lacks(listing, entry));
        if (!isComplete) this.#onChange();
      } catch (error) {
        this.refusal = error !== outbox.setback && isFinal(error) ? /** @type {Error} */ (error) : null;
        if (this.refusal) return;
        giveUpWaiting();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures++] ?? RETRY_MS.at(-1)));
      } finally {
        clearTimeout(slow);
      }
    }
  }

  /**
   * @param {Turn} turn
   * @param {{action: string, rating?: number}} body
   */
  act(turn, body) {
    const { card, entries, standing } = turn;
    const onCard = { seq: card.seq, after: entries.map((entry) => entry.body.request_id), shown_days: standing.outcomes.map(({ seconds }) => wholeDays(seconds)) };
    this.#add({ card_id: card.id, ...(body.action === "answer" ? onCard : {}), ...body }, card.prompt);
  }

  /**
   * The server has marked an exercise. The queue is fetched again only if the device cannot tell what follows.
   * @param {Turn} turn
   * @param {{event: Entry["event"], request: string | undefined, comesBack: boolean}} marked
   */
  noteMarked({ card }, { event, request, comesBack }) {
    const listing = day.listing(this.#address);
    const isNews = !journal.history().some(({ body }) => body.question_id === card.exercise?.id);
    const body = { request_id: request || requestId(), action: "exercise", card_id: card.id, question_id: card.exercise?.id };
    // The device undoes only an action of its own queue, and only by its request.
    if (isNews) journal.append({ body, event, prompt: card.prompt, day: listing?.day, ...(request ? { queue: this.#address } : {}) }, "arrived");
    this.isFresh = false;
    if (!isNews || !request || comesBack || listing?.changes_with_answers) this.refresh();
    else this.#refreshIfNeeded();
  }

  /**
   * @param {Omit<Entry["body"], "request_id">} body
   * @param {string | undefined} prompt
   */
  #add(body, prompt) {
    this.isFresh = false;
    outbox.add({ ...body, answered_at: new Date(day.nowMs()).toISOString() }, { prompt, queue: this.#address, day: day.listing(this.#address)?.day });
    this.#refreshIfNeeded();
  }

  #refreshIfNeeded() {
    const queue = this.queue;
    const isRunningLow = queue?.unloaded && queue.turns.length < LEAST_IN_RESERVE;
    if (isRunningLow || queue?.isInAdvance) this.refresh();
  }

  /**
   * The action that the device can take back by itself. Once the server has listed the cards again, a later
   * action may have come from another page, so the server is asked if it can be.
   * @returns {Entry | undefined}
   */
  get #lastOwnAction() {
    const listing = this.queue?.listing;
    const last = inForce(journal.history()).findLast((entry) => entry.queue === this.#address && entry.day === listing?.day && entry.event !== null);
    const card = last && day.keptCard(last.body.card_id ?? 0);
    return listing && card && predates(card, last) && (this.isOffline || lacks(listing, last)) ? last : undefined;
  }

  get canUndo() {
    return Boolean(this.#lastOwnAction ?? this.#undoOffer);
  }

  /** @returns {Entry | undefined} The action that was taken back, if the device could do it. */
  undoHere() {
    const last = this.#lastOwnAction;
    // Only the server can bring an exercise straight back, since it needs new numbers.
    if (last?.body.question_id && !this.isOffline) return undefined;
    if (last) this.#add({ action: "undo", card_id: last.body.card_id, undoes: last.body.request_id }, last.prompt);
    return last;
  }

  /**
   * @returns {Promise<string | undefined>} What was taken back, in words. If the server turns out to be out of
   * reach, nothing is, and `isOffline` says so. It rejects if the connection drops halfway.
   */
  async undoOnServer() {
    try {
      const reply = await unlessSlow(day.refresh(this.#address)).catch((error) => (isFinal(error) ? Promise.reject(error) : undefined));
      this.isOffline = !reply;
      if (!reply) return undefined;
      const { undo } = reply;
      if (undo) await call("POST", "/study/undo", { request_id: requestId(), event_id: undo.event_id });
      this.#undoOffer = (await day.refresh(this.#address)).undo;
      return undo?.notice;
    } finally {
      this.refresh();
    }
  }
}
