// An exercise's page turns into the review without loading another page, so the day goes on without a server.

import { requestId } from "./api.js";
import { PATIENCE_MS } from "./card_feed.js";
import * as day from "./day.js";
import { becomeReview, startReview } from "./hand_over.js";
import * as journal from "./journal.js";
import { guardLinks, isReachable } from "./links.js";
import { answersIn } from "./offline_exercise.js";
import * as outbox from "./outbox.js";
import { preload } from "./preload.js";
import { reviewQuery } from "./review_address.js";

/** An answer that has not left by then is being held back by autosave.js, perhaps for want of a server. */
const USUAL_WAIT_MS = 700;
const KEPT_ON_DEVICE = ["bury", "suspend", "known"];

const template = /** @type {HTMLTemplateElement} */ (document.getElementById("rest-of-review"));
const form = /** @type {HTMLFormElement | null} */ (document.getElementById("answer"));
const page = template.dataset;
const [cardId, questionId] = [Number(page.card), Number(page.question)];
const queue = reviewQuery(String(page.address));

const isKept = () => startReview !== null && day.keptCard(cardId)?.exercise?.id === questionId && day.queue(queue) !== null;
const about = () => ({ prompt: day.keptCard(cardId)?.prompt, day: day.queue(queue)?.listing.day });

/** @param {string | undefined} message */
function say(message) {
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  status.textContent = message ?? "";
  status.scrollIntoView({ block: "nearest" });
}

/** The learner has yet to commit what they typed: they pressed Check expecting a second try. @param {HTMLFormElement} open */
function goOnOffline(open) {
  const hints = [...document.querySelectorAll("[data-hint]")].map((hint) => hint.outerHTML).join("");
  const fields = new FormData(open);
  const seen = { questionId, typed: answersIn(open), hints, requestId: fields.get("request_id") };
  becomeReview({ isOffline: true, held: { id: cardId, seen, spentMs: Number(fields.get("duration_ms")) } }, true);
}

/** @param {HTMLFormElement} open */
function watchAnswer(open) {
  let sends = 0;
  let timer = 0;
  async function check() {
    const before = sends;
    const isCutOff = isKept() && !(await isReachable());
    if (sends !== before || !open.isConnected) return;
    if (!isCutOff) return wait(PATIENCE_MS);
    if (sends) stop(); // An earlier try is still on its way, and would end on the browser's error page.
    goOnOffline(open);
  }
  /** @param {number} ms */
  function wait(ms) {
    clearTimeout(timer);
    timer = setTimeout(check, ms);
  }
  open.addEventListener("submit", () => wait(USUAL_WAIT_MS));
  open.addEventListener("formdata", () => {
    sends += 1;
    clearTimeout(timer);
  });
}

/** @param {HTMLFormElement} tool */
function useOffline(tool) {
  const action = new URL(String(tool.getAttribute("action")), location.href).pathname.replace("/review/", "");
  if (!(KEPT_ON_DEVICE.includes(action) && isKept())) return say(page.needsConnection);
  outbox.add({ action, card_id: cardId, answered_at: new Date(day.nowMs()).toISOString() }, { ...about(), queue });
  becomeReview({ isOffline: true, notice: tool.parentElement?.dataset.notice }, Boolean(form));
}

/** The page's other forms are sent only once the server answers. */
function guardTools() {
  /** @type {HTMLFormElement | null} */
  let waiting = null;
  let isCleared = false;
  document.addEventListener("submit", async (event) => {
    const tool = /** @type {HTMLFormElement} */ (event.target);
    // one_tap.js holds back a form that is already on its way.
    if (isCleared || event.submitter?.matches("[data-sending]") || tool === form || tool.getAttribute("method") !== "post") return;
    event.preventDefault();
    if (waiting) return;
    waiting = tool;
    const [canSend] = await Promise.all([isReachable(), day.loaded]);
    waiting = null;
    if (!canSend) return useOffline(tool);
    isCleared = true;
    tool.requestSubmit(event.submitter);
    isCleared = false;
  });
}

/** Tells the device's copy of the day that this question is finished, in case no other copy can be fetched. */
function noteFinished() {
  if (day.keptCard(cardId)?.exercise?.id !== questionId || journal.history().some(({ body }) => body.question_id === questionId)) return;
  const body = { request_id: page.request || requestId(), action: "exercise", card_id: cardId, question_id: questionId };
  const event = page.event ? { event_id: Number(page.event), seq: Number(page.seq) } : null;
  // The device undoes only an action of its own queue, and only by its request.
  journal.append({ body, event, ...about(), ...(page.request ? { queue } : {}) }, "arrived");
}

const ready = day.loaded.then(() => {
  if (!form) noteFinished();
  else if (!isKept()) day.refresh(queue).catch(() => {});
  preload(day.queue(queue)?.turns.map(({ card }) => card) ?? []);
});

if (form) watchAnswer(form);
guardTools();
guardLinks(() => say(page.unreachable));
document.getElementById("continue")?.addEventListener("click", (event) => {
  if (!startReview || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  ready.then(() => becomeReview({ notice: "" }));
});
