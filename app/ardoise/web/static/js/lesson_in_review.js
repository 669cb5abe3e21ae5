// A lesson that was opened from a review turns back into it, so the way back needs no server.

import * as day from "./day.js";
import { becomeReview, startReview } from "./hand_over.js";
import * as journal from "./journal.js";
import { canOpenPages, guardLinks, opensElsewhere } from "./links.js";
import { preload } from "./preload.js";
import { reviewQuery } from "./review_address.js";

const page = /** @type {HTMLElement} */ (document.getElementById("rest-of-review")).dataset;
const wayBack = /** @type {HTMLAnchorElement} */ (document.querySelector(".way-back a"));
const questionId = Number(page.question);

const cardsLeft = () => day.queue(reviewQuery(String(page.address)))?.turns.map(({ card }) => card) ?? [];
const sayUnreachable = () => (/** @type {HTMLElement} */ (document.getElementById("status")).textContent = String(page.unreachable));
/** A quiz's question leads here too, and the review cannot stand in for it. */
const isOfReview = () => cardsLeft().some(({ exercise }) => exercise?.id === questionId) || journal.history().some(({ body }) => body.question_id === questionId);

async function backToQuestion() {
  const [canOpen] = await Promise.all([canOpenPages(), day.loaded]);
  if (canOpen) location.assign(wayBack.href);
  else if (isOfReview()) becomeReview({ isOffline: true, notice: "" });
  else sayUnreachable();
}

wayBack.addEventListener("click", (event) => {
  if (!startReview || opensElsewhere(event)) return;
  event.preventDefault();
  if (questionId) backToQuestion();
  else becomeReview({ notice: "" });
});
guardLinks(sayUnreachable);
day.loaded.then(() => preload(cardsLeft()));
