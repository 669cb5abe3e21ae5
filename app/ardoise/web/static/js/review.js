// The review loop: show a card, reveal its back, take a grade. The cards come from the device.

import { here, setAddress } from "./address_bar.js";
import { isFinal } from "./api.js";
import { Feed, seqOf } from "./card_feed.js";
import { present } from "./card_kinds.js";
import * as day from "./day.js";
import { untilReview } from "./hand_over.js";
import { heldCard, holdCard } from "./held_card.js";
import { guardLanguageSwitch, guardLinks } from "./links.js";
import { passNotice, takeNotice } from "./notice.js";
import { preload } from "./preload.js";
import { reviewQuery, selectionIn, withQuery } from "./review_address.js";
import { hideExercise, isBegun, isMarked, showExercise } from "./review_exercise.js";
import { ignoreSecondTaps, onClick, onKeys } from "./review_input.js";

const USUAL_RATING = 3;
// A question is on the slate and its answer on paper, unless the answer takes the question's place.
const TWO_SIDES = { card: "content", front: "content panel slate", back: "content panel" };
const ONE_SLATE = { card: "content panel slate" };
const SURFACES = { cloze: ONE_SLATE, choice: ONE_SLATE, anki: { card: "content panel" } };

const element = (id) => document.getElementById(id);
const handedOver = element("review") ? {} : await untilReview();
const review = element("review");
const page = review.dataset;
// One copy of this page serves every review without a connection, so the address says which this is.
const asked = new URLSearchParams(location.search);
// The end of a review asks for a missed exercise that is not due yet. A reload must not ask again.
let earlyId = Number(asked.get("card"));
asked.delete("card");
const isCram = asked.has("cram");
const selection = selectionIn(asked);
const isSelection = Object.keys(selection).length > 0;
if (earlyId) setAddress("replaceState", withQuery(location.pathname, asked));
const donePage = withQuery(page.done, isCram ? { cram: asked.get("cram"), ...selection } : selection);
const feed = new Feed(reviewQuery(location.href), onChange);
const hues = JSON.parse(page.hues);
const undone = JSON.parse(page.undone);
if (isCram) for (const part of document.querySelectorAll("[data-not-in-cram]")) part.remove();
const gradeButtons = [...element("grades").children];

let turn = null;
let card = null;
let toResume;
// A card that awaits its grade, but was not on the device when a slow server made the review start without it.
let awaited = null;
let seen = {};
let presentation = null;
let shownAt = 0;

const isBusy = () => review.ariaBusy === "true";
const isRevealed = () => !element("grades").hidden;
// A clock may be set back, and the server refuses a negative duration.
const spentMs = () => Math.max(0, Math.round(performance.now() - shownAt));
const sessionOf = (queue) => ({ queue: donePage, day: queue?.listing.day });
const find = (queue, id, seq) => queue?.turns.find((each) => each.card.id === id && seqOf(each) === seq);

function say(message) {
  element("status").textContent = message;
  if (message) element("status").scrollIntoView({ block: "nearest" });
}

// The server has replied, or has failed to, or another tab has acted. The card on screen stays if it can.
function onChange() {
  if (feed.isLeaving || "undoing" in page) return;
  if (feed.refusal) say(feed.refusal.message);
  const queue = feed.queue;
  const same = turn && (seen.isEarly ? feed.turnInProgress(card.id, seen) : find(queue, card.id, seqOf(turn)));
  const isBeingAnswered = seen.typed !== undefined;
  const hasArrived = awaited && !seen.isTurned && !isBeingAnswered && find(queue, awaited.id, awaited.seq);
  if (hasArrived) toResume = awaited;
  if (hasArrived) showNext();
  // An exercise that is still blank changes its form with the connection.
  else if (same && seen.questionId && same.card.exercise?.id === seen.questionId && !isBegun(seen) && seen.isOnline === feed.isOffline) show(same, queue);
  else if (isBeingAnswered || (turn && feed.isLoading(card.id))) showProgress(queue);
  else if (!same) showNext();
  else if (same.card.exercise?.id !== card.exercise?.id) showNext();
  else if (same.card.front !== card.front || same.card.back !== card.back) show(same, queue);
  else {
    [turn, card] = [same, same.card];
    showProgress(queue);
  }
  showSaved();
}

function showSaved() {
  review.toggleAttribute("data-saved", feed.isSaved);
  review.toggleAttribute("data-offline", feed.isOffline);
  element("undo").disabled = !feed.canUndo;
}

function showNext() {
  const queue = feed.queue;
  // At first, only the server knows whether the device's copy is up to date.
  const isKnown = "started" in page || feed.isFresh || feed.isOffline;
  if (earlyId && !isKnown) return;
  const questionId = day.keptCard(earlyId)?.exercise?.id;
  if (questionId) toResume = { id: earlyId, seen: { questionId, isEarly: true }, spentMs: 0 };
  earlyId = 0;
  if (queue && toResume === undefined) toResume = heldCard(sessionOf(queue));
  if (toResume && feed.isLoading(toResume.id)) return;
  const resumed = toResume && (toResume.seen.questionId ? feed.turnInProgress(toResume.id, toResume.seen) : find(queue, toResume.id, toResume.seq));
  const next = isKnown ? resumed || queue?.turns[0] : null;
  if (!next && !feed.isOffline) return leaveOnceFresh();
  page.started = "";
  if (!next) return showOfflineEnd(queue);
  awaited = !resumed && toResume?.seen.isTurned ? toResume : null;
  seen = resumed ? toResume.seen : {};
  shownAt = performance.now() - (resumed ? toResume.spentMs : 0);
  toResume = null;
  show(next, queue);
  scrollTo(0, 0);
}

// With a connection, the end has its own page.
function leaveOnceFresh() {
  [turn, card, seen] = [null, null, {}];
  review.ariaBusy = "true";
  hideExercise();
  if (!feed.isFresh) return feed.refusal || feed.refresh();
  if (feed.queue?.unloaded && !feed.isSaved) return;
  toResume = null;
  hold();
  leaveFor(donePage);
}

function endOf(queue) {
  if (!queue) return "nothing-kept";
  if (queue.progress.new + queue.progress.due + queue.progress.learning) return "rest-not-kept";
  if (isCram) return "cram-done";
  return isSelection ? "selection-done" : "all-done";
}

function showOfflineEnd(queue) {
  [turn, card, seen, presentation] = [null, null, {}, null];
  hideExercise();
  for (const end of element("ends").children) end.hidden = end.id !== endOf(queue);
  element("the-rest").hidden = !day.queue("")?.turns.length || !(isCram || isSelection);
  review.ariaBusy = "false";
  review.toggleAttribute("data-ended", true);
  showProgress(queue);
}

function show(next, queue) {
  [turn, card] = [next, next.card];
  hideExercise();
  review.ariaBusy = "false";
  review.toggleAttribute("data-ended", false);
  const isFirstTurn = !turn.standing.dueAtMs && !turn.standing.isLearnt;
  const occasion = isCram ? page.cramming : card.is_check && isFirstTurn && page.check;
  element("deck-title").textContent = occasion ? `${occasion} · ${card.deck_title}` : card.deck_title;
  const isLearnt = turn.standing.isLearnt || (card.phase === "review" && isFirstTurn);
  if (!isCram) element("known").hidden = element("known").disabled = isLearnt;
  review.style.setProperty("--hue", hues[card.deck] ?? "");
  if (!isCram) showIntervals(turn.standing);
  const editor = withQuery(page.editor.replace("/0", `/${card.note_id}`), { back: here() });
  for (const link of review.querySelectorAll("[data-to-editor]")) Object.assign(link, { href: editor, hidden: Boolean(card.exercise) });
  element("rewrite").hidden = !card.needs_rewriting || Boolean(card.exercise);
  showProgress(queue);
  if (card.exercise) showQuestion();
  else showPrompt();
  showLesson();
  hold();
}

function showIntervals({ outcomes, isEstimate }) {
  outcomes.forEach(({ label, next }, place) => {
    const text = next !== null ? label : !label ? page.later : isEstimate ? `≈ ${label}` : label;
    gradeButtons[place].querySelector("small").textContent = text;
  });
}

// Until the held card is back on screen, it stays held.
function hold() {
  if (toResume !== null) return;
  const held = turn && !isMarked(seen) && { id: card.id, seq: seqOf(turn), seen, spentMs: spentMs() };
  holdCard(sessionOf(feed.queue), held || null);
}

function leaveFor(address) {
  feed.isLeaving = true;
  passNotice(element("status").textContent);
  location.replace(address);
}

function showProgress(queue) {
  if (!queue) return;
  const { answered, learning } = queue.progress;
  const ahead = queue.progress.new + queue.progress.due;
  const wording = !learning ? page.leftAhead : ahead ? page.leftBoth : page.leftLearning;
  element("remaining").textContent = wording.replace("{n}", ahead).replace("{learning}", learning);
  Object.assign(element("progress"), { max: answered + ahead + learning, value: answered });
}

function showQuestion() {
  const next = () => {
    say("");
    showNext();
    showSaved();
  };
  const changed = () => {
    hold();
    if (card) showLesson();
    showProgress(feed.queue);
    showSaved();
  };
  for (const name of ["card", "reveal", "grades", "grades-help"]) element(name)?.toggleAttribute("hidden", true);
  element("proposal").textContent = "";
  showSaved();
  presentation = showExercise({ feed, turn, seen, selection, spentMs, say, changed, again: showQuestion, next });
}

function showPrompt() {
  const front = Object.assign(element("front"), { innerHTML: card.front, hidden: false });
  const back = Object.assign(element("back"), { innerHTML: card.back, hidden: true });
  const rename = (label) => (element("reveal").firstElementChild.textContent = label);
  element("card").hidden = false;
  const surfaces = SURFACES[card.kind] ?? TWO_SIDES;
  for (const id of ["card", "front", "back"]) element(id).className = surfaces[id] ?? "";
  element("chain-help").hidden = card.kind !== "chain";
  element("proposal").textContent = "";
  rename(page.reveal);
  setRevealed(false);
  presentation = present(card.kind, { front, back, words: page, rename, onClick, seen, finish: offerGrades });
  // An exercise shows here only to say that it is missing, so it has no answer to reveal.
  if (card.kind === "exercise") [element("reveal").hidden, presentation] = [true, { advance() {} }];
}

function showLesson() {
  element("lesson").hidden = !card.lesson;
  if (!card.lesson) return;
  const { deck, anchor, title } = card.lesson;
  const from = isMarked(seen) ? { from_question: seen.questionId } : {};
  element("lesson").querySelector("a").href = `${withQuery(page.lesson, { reviewing: asked, deck, ...from })}#${anchor}`;
  element("lesson-title").innerHTML = title;
}

// A cram has only Again and Good.
const buttonFor = (rating) => gradeButtons.find((button) => button.dataset.rating >= rating) ?? gradeButtons.at(-1);

function offerGrades(proposed, reason) {
  const suggested = buttonFor(proposed ?? USUAL_RATING);
  for (const button of gradeButtons) button.classList.toggle("primary", button === suggested);
  if (reason) element("proposal").textContent = page[reason].replace("{grade}", suggested.dataset.label);
  if (reason && proposed === USUAL_RATING) element("proposal").prepend(element("chalk-tick").content.cloneNode(true));
  if (!isRevealed()) setRevealed(true);
}

function setRevealed(revealed) {
  element("reveal").hidden = revealed;
  for (const id of ["grades", "grades-help"]) element(id)?.toggleAttribute("hidden", !revealed);
  element("card").focus({ preventScroll: true });
}

function act(body, message = "") {
  if (isBusy() || !turn || (card.exercise && seen.isTurned)) return;
  feed.act(turn, body);
  say(message);
  showNext();
  showSaved();
}

function grade(rating) {
  element("grades-help")?.remove();
  act({ action: isCram ? "cram" : "answer", rating, duration_ms: spentMs() });
}

async function undo() {
  if (element("undo").disabled || "undoing" in page || feed.isLeaving) return;
  if (!undoHere()) {
    if (feed.isOffline) say(page.undoNeedsConnection);
    else await undoOnServer();
  }
  showSaved();
}

function undoHere() {
  const own = feed.undoHere();
  if (!own) return false;
  say(undone[own.body.rating ?? own.body.action].replace("{card}", () => own.prompt));
  showNext();
  return true;
}

async function undoOnServer() {
  page.undoing = "";
  review.ariaBusy = "true";
  delete page.saved;
  try {
    const notice = await feed.undoOnServer();
    if (notice) [turn, seen] = [null, {}];
    if (notice || !feed.isOffline) say(notice ?? page.nothingToUndo);
    else if (!undoHere()) say(page.undoNeedsConnection);
  } catch (error) {
    say(isFinal(error) ? error.message : page.undoNeedsConnection);
  }
  delete page.undoing;
  review.ariaBusy = "false";
  onChange();
}

function reveal() {
  if (!isBusy()) presentation?.advance();
}

function pressDigit(digit) {
  if (isBusy() || !turn) return;
  if (!isRevealed()) presentation.press?.(digit);
  else if (digit <= 4) grade(Number(buttonFor(digit).dataset.rating));
}

onKeys({ pressDigit, tick: () => presentation?.tick, advance: () => (isRevealed() ? undefined : reveal), shown: () => seen });
ignoreSecondTaps(() => seen);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return hold();
  feed.refresh();
  showSaved();
});
day.events.addEventListener("kept", ({ detail }) => preload(detail));
addEventListener("pagehide", hold);

guardLinks(() => say(page.unreachable));
guardLanguageSwitch(() => say(page.unreachable));
onClick(element("reveal"), reveal);
onClick(element("undo"), undo);
element("keys").addEventListener("close", () => element("card").focus({ preventScroll: true }));
for (const button of review.querySelectorAll("[data-aside]")) {
  onClick(button, () => act({ action: button.id }, button.dataset.aside));
}
for (const button of gradeButtons) onClick(button, () => grade(Number(button.dataset.rating)));

say(handedOver.notice ?? takeNotice());
feed.refresh();
if (handedOver.isOffline) {
  feed.isOffline = true;
  onChange();
}
