// The copy of the next days' cards that this device keeps, in IndexedDB. It needs no HTTPS.

/**
 * @typedef {object} Stage
 * @property {number[]} path
 * @property {{seconds: number, label: string, next: number | null}[]} outcomes
 */

/** @typedef {{id: number, front: string, back: string, panel: string}} Exercise A copy from an earlier release has no panel. */

/**
 * @typedef {object} Card As POST /study/day gives it.
 * @property {number} id
 * @property {number} note_id
 * @property {number} seq
 * @property {string} phase
 * @property {string} deck
 * @property {string} deck_path
 * @property {string} prompt
 * @property {string} front
 * @property {string} back
 * @property {string} day
 * @property {string | null} family
 * @property {string | null} due_at
 * @property {{deck: string, anchor: string} | null} lesson
 * @property {Exercise | null} exercise
 * @property {Stage[]} stages
 */

/**
 * @typedef {object} Listing One day's queue, as POST /study/day gives it.
 * @property {string} day
 * @property {string} ends_at
 * @property {number[]} learning
 * @property {number[]} reviews
 * @property {number[]} new
 * @property {number} answered
 * @property {number} last_event_id
 * @property {number} most_reviews
 * @property {number} unlisted
 * @property {string | number | null} just_answered
 * @property {number | null} just_undone_id
 * @property {boolean} changes_with_answers
 */

/**
 * @typedef {object} Kept
 * @property {string | null} version
 * @property {Map<number, Card>} cards
 * @property {Record<string, Listing[]>} listings By the review's query. That of every deck is empty, and has three days.
 * @property {boolean} isWhole Whether the cards of all three days are here.
 * @property {number} skewMs How far the server's clock is ahead of the device's.
 * @property {number} learnAheadMs
 * @property {Stage[]} laterStages
 */

const STORE = "day";
// A copy in another shape is ignored, so change this key with the shape.
const KEY = "kept-1";

/** @returns {Kept} */
export const nothingKept = () => ({ version: null, cards: new Map(), listings: {}, isWhole: false, skewMs: 0, learnAheadMs: 0, laterStages: [] });

/**
 * The connection is closed after each use, so that it never blocks the clearing of the device.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} use
 * @returns {Promise<any>}
 */
const transact = (mode, use) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open(`ardoise/${document.body.dataset.learner}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = use(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });

/** @returns {Promise<Kept>} */
export const load = async () => (await transact("readonly", (store) => store.get(KEY)).catch(() => null)) ?? nothingKept();

/**
 * If storage is full or forbidden, the day lasts as long as the page.
 * @param {Kept} kept
 */
export const save = (kept) => transact("readwrite", (store) => store.put(kept, KEY)).catch(() => {});
