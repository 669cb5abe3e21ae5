// What was typed in a question's boxes, kept on this device until the server has it.
//
// Each box is sent with the time at which it was typed, and the server keeps the latest. So requests may
// overtake each other, and two tabs may send the same box.

import { call, isFinal } from "./api.js";

/**
 * @typedef {object} Entry
 * @property {string} question Its id.
 * @property {{part: string, cell: number, text: string, typed_at: string}} box As the API takes it.
 * @property {string} shown The text, or the label of the option that was picked.
 * @property {string} [quiz] Its id.
 * @property {string} [number] The question's place in that quiz.
 * @property {boolean} [isRefused]
 */
/** @typedef {{answers: Record<string, string | string[]>, readiness: string}} Draft */

const PREFIX = `answers/${document.body.dataset.learner}/`;
// A quiz's draft is marked if time runs out. Any other is only there to be resumed, and this device has it.
const TYPING_PAUSE_MS = { inQuiz: 250, otherwise: 3000 };
const RETRY_MS = 1500;
const KEEP_REFUSED_MS = 30 * 24 * 3_600_000;

/** This tab's own list. Storage only passes it on to the next page. @type {Map<string, Entry>} */
const waiting = new Map();
/** By question, its latest request, while that is under way. @type {Map<string, object>} */
const underWay = new Map();
/** @type {Map<string, ReturnType<typeof setTimeout>>} */
const timers = new Map();
/** @type {Set<(question: string, draft?: Draft) => void>} */
const listeners = new Set();
/** By question, why the server refused it. @type {Map<string | undefined, string>} */
const refusals = new Map();
/** The question whose answer is being submitted, with all its boxes. @type {string | undefined} */
let submitted;
let isUnreachable = false;

/** @param {Entry} entry */
const keyOf = ({ question, box }) => `${PREFIX}${question}/${box.part}/${box.cell}`;

/** @returns {Entry[]} */
function stored() {
  try {
    return Object.entries(localStorage).flatMap(([key, entry]) => (key.startsWith(PREFIX) ? [JSON.parse(entry)] : []));
  } catch {
    return [];
  }
}

/**
 * Stores the entry or removes it, unless another tab has stored a later one.
 * @param {Entry} entry
 * @param {boolean} isKept
 */
function store(entry, isKept) {
  const key = keyOf(entry);
  try {
    if (JSON.parse(localStorage.getItem(key) ?? "null")?.box.typed_at > entry.box.typed_at) return;
    if (isKept) localStorage.setItem(key, JSON.stringify(entry));
    else localStorage.removeItem(key);
  } catch {
    // Storage is full or forbidden: the entry then lasts as long as the page.
  }
}

export const entries = () => [...waiting.values()];

/** @param {string} question */
export const entriesOf = (question) => entries().filter((entry) => entry.question === question);

export const refusedEntries = () => stored().filter((entry) => entry.isRefused);

/** Called after each request, with the draft if the server sent it. @param {(question: string, draft?: Draft) => void} listener */
export const onReply = (listener) => listeners.add(listener);

/** @param {boolean} isCutOff */
export function showStatus(isCutOff = isUnreachable && waiting.size > 0) {
  const warning = document.getElementById("unsaved");
  const text = (isCutOff ? warning?.dataset.message : refusals.get(warning?.closest("form")?.dataset.question)) ?? "";
  if (warning && warning.textContent !== text) warning.textContent = text;
}

/**
 * One request at a time for a question, so that a busy server is not asked more often.
 * @param {string} question
 * @param {number} waitMs
 */
function sendLater(question, waitMs) {
  clearTimeout(timers.get(question));
  timers.set(
    question,
    setTimeout(() => underWay.has(question) || send(question), waitMs),
  );
}

/** At once, even past a request under way. With nothing to send, it fetches the draft. @param {string} question */
export async function send(question) {
  const sent = entriesOf(question);
  clearTimeout(timers.get(question));
  underWay.set(question, sent);
  /** @type {Draft | undefined} */
  let draft;
  let isRefused = false;
  try {
    draft = await call("PATCH", `/questions/${question}/draft`, { boxes: sent.map((entry) => entry.box) });
  } catch (error) {
    if (isFinal(error)) {
      isRefused = true;
      refusals.set(question, /** @type {Error} */ (error).message);
    }
  }
  // The later request holds these boxes too, and its reply is the fresher one.
  if (underWay.get(question) !== sent) return;
  underWay.delete(question);
  isUnreachable = !draft && !isRefused;
  for (const entry of isUnreachable ? [] : sent) {
    if (waiting.get(keyOf(entry)) === entry) waiting.delete(keyOf(entry));
    store({ ...entry, isRefused }, isRefused && entry.quiz !== undefined);
  }
  if (entriesOf(question).length) sendLater(question, isUnreachable ? RETRY_MS : 0);
  showStatus();
  for (const listener of listeners) listener(question, draft);
}

/** @param {Entry} entry */
export function add(entry) {
  submitted = undefined;
  waiting.set(keyOf(entry), entry);
  store(entry, true);
  sendLater(entry.question, entry.quiz ? TYPING_PAUSE_MS.inQuiz : TYPING_PAUSE_MS.otherwise);
}

/**
 * The form is about to take this question's boxes, so they need no request of their own. They stay in
 * storage, for the next page to send if the question is still open.
 * @param {string} question
 */
export function leaveToForm(question) {
  submitted = question;
  clearTimeout(timers.get(question));
  for (const entry of entriesOf(question)) waiting.delete(keyOf(entry));
}

/** The question is finished. A quiz's boxes are still sent, so that the learner is told if they came too late. */
export function forget(/** @type {string | null | undefined} */ question) {
  for (const entry of stored()) {
    if (entry.question === question && !entry.quiz) store(entry, false);
  }
}

/** At once, with what other tabs have left. */
export function sendAll() {
  for (const entry of stored()) {
    if (!entry.isRefused && entry.question !== submitted && !waiting.has(keyOf(entry))) waiting.set(keyOf(entry), entry);
  }
  for (const question of new Set(entries().map((entry) => entry.question))) send(question);
}

/** Resolves once the server has accepted or refused everything. @returns {Promise<void>} */
export function settled() {
  return new Promise((resolve) => {
    const check = () => {
      if (waiting.size) return;
      listeners.delete(check);
      resolve();
    };
    listeners.add(check);
    check();
  });
}

for (const entry of refusedEntries()) {
  if (Date.now() - Date.parse(entry.box.typed_at) > KEEP_REFUSED_MS) store(entry, false);
}
forget(document.querySelector("[data-finished]")?.getAttribute("data-finished"));
addEventListener("online", sendAll);
document.addEventListener("visibilitychange", sendAll);
sendAll();
