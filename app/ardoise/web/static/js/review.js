// The review loop: show a card, reveal its back, send a grade. The next card shows before any reply.

import { insist, Refusal, requestId } from "./api.js";
import { Feed } from "./card_feed.js";
import { present } from "./card_kinds.js";
import { guardLinks } from "./links.js";
import * as outbox from "./outbox.js";

const DOUBLE_TAP_MS = 400;
const USUAL_RATING = 3;

const element = (id) => document.getElementById(id);
const review = element("review");
const page = review.dataset;
const isCram = "cram" in page;
const selection = JSON.parse(page.selection);
const feed = new Feed(isCram ? "/study/cram" : "/study/next", isCram ? { ...selection, since: page.cram } : selection, onSetback);
const gradeButtons = [...element("grades").children];

let card = null;
let presentation = null;
let shownAt = 0;
let lastClickAt = 0;
let lastKey = {};
let isOffline = false;
let wasRefused = false;

const isBusy = () => review.ariaBusy === "true";
const isRevealed = () => !element("grades").hidden;
const say = (message) => (element("status").textContent = message);

function onSetback(error) {
  isOffline = true;
  const reassurance = outbox.size() && error.status >= 500 ? `${page.waiting} ` : "";
  say(error instanceof Refusal ? reassurance + error.message : outbox.size() ? page.kept : page.offline);
  if (!card && "started" in page) showNext();
}

// `checksShown`: the card on screen may have been dealt with elsewhere.
async function catchUp(checksShown = false) {
  delete page.saved;
  await feed.refresh(checksShown || wasRefused).catch((refusal) => say(refusal.message));
  if (!feed.isFresh) return;
  if (isOffline && !wasRefused) say("");
  isOffline = false;
  if (!card || ((checksShown || wasRefused) && !feed.holds(card))) showNext();
  else showProgress();
  page.saved = page.started = "";
}

function showNext() {
  card = feed.next(isOffline);
  review.ariaBusy = String(!card || Boolean(card.question));
  if (card?.question) return location.replace(`/questions/${card.question.id}?${new URLSearchParams(selection)}`);
  if (!card) return feed.isFresh && location.replace(page.done);

  element("deck-title").textContent = isCram ? `${page.cramming} · ${card.deck_title}` : card.deck_title;
  for (const { rating, label } of card.intervals) gradeButtons[rating - 1].querySelector("small").textContent = label;
  for (const link of review.querySelectorAll("[data-editor]")) link.href = link.dataset.editor.replace("/0?", `/${card.note_id}?`);
  element("rewrite").hidden = !card.needs_rewriting;
  showProgress();
  showPrompt();
  showLesson();
  scrollTo(0, 0);
  shownAt = performance.now();
}

function showProgress() {
  const { answered, remaining, undo_event_id: undoEventId } = feed.progress;
  element("undo").disabled = feed.isFresh && undoEventId === null;
  element("remaining").textContent = page.remaining.replace("{n}", remaining);
  Object.assign(element("progress"), { max: answered + remaining, value: answered });
}

function showPrompt() {
  const front = Object.assign(element("front"), { innerHTML: card.front, hidden: false });
  const back = Object.assign(element("back"), { innerHTML: card.back, hidden: true });
  const rename = (label) => (element("reveal").firstElementChild.textContent = label);
  element("card").hidden = false;
  element("chain-help").hidden = card.kind !== "chain";
  element("proposal").textContent = "";
  rename(page.reveal);
  setRevealed(false);
  presentation = present(card.kind, { front, back, words: page, rename, onClick, finish: offerGrades });
}

function showLesson() {
  element("lesson").hidden = !card.lesson;
  if (!card.lesson) return;
  const { deck, anchor, title } = card.lesson;
  element("lesson").querySelector("a").href = `${page.lesson}&${new URLSearchParams({ deck })}#${anchor}`;
  element("lesson-title").innerHTML = title;
}

// A cram has only Again and Good.
const buttonFor = (rating) => gradeButtons.find((button) => button.dataset.rating >= rating) ?? gradeButtons.at(-1);

function offerGrades(proposed, reason) {
  const suggested = buttonFor(proposed ?? USUAL_RATING);
  for (const button of gradeButtons) button.classList.toggle("primary", button === suggested);
  if (reason) element("proposal").textContent = page[reason].replace("{grade}", suggested.dataset.label);
  if (!isRevealed()) setRevealed(true);
}

function setRevealed(revealed) {
  element("reveal").hidden = revealed;
  for (const id of ["grades", "grades-help"]) element(id)?.toggleAttribute("hidden", !revealed);
  element("card").focus({ preventScroll: true });
}

function act(path, body, message = "") {
  if (isBusy()) return;
  wasRefused = false;
  feed.send(card, path, { card_id: card.id, ...body });
  say(isOffline ? page.kept : message);
  showNext();
  catchUp();
}

function grade(rating) {
  element("grades-help")?.remove();
  const timing = { duration_ms: Math.round(performance.now() - shownAt), answered_at: feed.now };
  if (isCram) act("/study/cram", { rating, ...timing });
  else act("/study/answers", { seq: card.seq, rating, ...timing });
}

// Undo waits for the server: only it knows whether the last answer counted.
async function undo() {
  if (element("undo").disabled || "undoing" in page) return;
  const wasSent = feed.isFresh;
  page.undoing = "";
  review.ariaBusy = "true";
  card = { id: null };
  await feed.refresh(false);
  const eventId = feed.progress.undo_event_id;
  if (eventId !== null && (wasSent || !wasRefused)) {
    const body = { request_id: requestId(), event_id: eventId };
    say(await insist("POST", "/study/undo", body, onSetback).then(() => page.undone, (refusal) => refusal.message));
  }
  [card, isOffline] = [null, false];
  await catchUp(true);
  delete page.undoing;
}

function reveal() {
  if (!isBusy()) presentation.advance();
}

function pressDigit(digit) {
  if (isBusy()) return;
  if (!isRevealed()) presentation.press?.(digit);
  else if (digit <= 4) grade(Number(buttonFor(digit).dataset.rating));
}

function onClick(button, action) {
  button.addEventListener("click", (event) => {
    // The second half of a double tap would land on whichever button has just appeared.
    if (event.detail > 1 && event.timeStamp - lastClickAt < DOUBLE_TAP_MS) return;
    lastClickAt = event.timeStamp;
    action();
  });
}

function actionForKey(event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || element("keys").open) return null;
  // By physical key, since AZERTY's top row gives & é " ' without Shift.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  if (digit) return () => pressDigit(Number(digit[1]));
  if (event.key.toLowerCase() === "x") return presentation?.tick;
  const control = review.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`);
  if (control) return () => control.click();
  const pressesAControl = event.target.closest("a, button, :focus-visible:is(input)");
  return [" ", "Enter"].includes(event.key) && !pressesAControl && !isRevealed() ? reveal : null;
}

addEventListener("keydown", (event) => {
  const action = actionForKey(event);
  if (!action) return;
  event.preventDefault();
  // A digit that bounces would pick an option of the next card, and a letter would act on it.
  const isBounce = event.code === lastKey.code && event.timeStamp - lastKey.at < DOUBLE_TAP_MS && lastKey.card !== card;
  lastKey = { code: event.code, at: event.timeStamp, card };
  if (!event.repeat && !(isBounce && event.key.toLowerCase() !== "u")) action();
});

outbox.events.addEventListener("setback", ({ detail }) => onSetback(detail));
outbox.events.addEventListener("refusal", ({ detail }) => {
  wasRefused = true;
  say(detail.message);
});
document.addEventListener("visibilitychange", () => document.hidden || isBusy() || catchUp(true));

guardLinks(() => say(page.unreachable));
onClick(element("reveal"), reveal);
onClick(element("undo"), undo);
onClick(element("show-keys"), () => element("keys").showModal());
element("keys").addEventListener("close", () => element("card").focus({ preventScroll: true }));
for (const button of review.querySelectorAll("[data-aside]")) {
  onClick(button, () => act(`/study/${button.id}`, {}, button.dataset.aside));
}
for (const button of gradeButtons) onClick(button, () => grade(Number(button.dataset.rating)));

catchUp();
