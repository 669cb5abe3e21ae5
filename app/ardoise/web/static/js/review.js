// The review loop: show a card, reveal its back, send a grade.

import { insist, Refusal } from "./api.js";
import { present } from "./card_kinds.js";

const DOUBLE_TAP_MS = 400;
const USUAL_RATING = 3;

const element = (id) => document.getElementById(id);
const review = element("review");
const page = review.dataset;
const deckQuery = page.deck ? `?${new URLSearchParams({ deck: page.deck })}` : "";

let card = null;
let presentation = null;
let undoEventId = null;
let shownAt = 0;
let lastClickAt = 0;
let unsaved = false;

const isBusy = () => review.ariaBusy === "true";
const isRevealed = () => !element("grades").hidden;
const say = (message) => (element("status").textContent = message);
const saySetback = (error) => say(error instanceof Refusal ? error.message : page.offline);

async function showNext(message = "") {
  const next = await insist("GET", `/study/next${deckQuery}`, undefined, saySetback);
  if (!next.card) return location.replace(page.done);
  if (next.card.question) return location.replace(`/questions/${next.card.question.id}${deckQuery}`);

  card = next.card;
  const { answered, remaining } = next.progress;
  undoEventId = next.progress.undo_event_id;
  element("undo").disabled = undoEventId === null;
  element("deck-title").textContent = card.deck_title;
  element("remaining").textContent = page.remaining.replace("{n}", remaining);
  Object.assign(element("progress"), { max: answered + remaining, value: answered });
  for (const { rating, label } of card.intervals) {
    review.querySelector(`[data-rating="${rating}"] small`).textContent = label;
  }
  showPrompt();
  showLesson();
  say(message);
  scrollTo(0, 0);
  shownAt = performance.now();
  review.ariaBusy = "false";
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

function offerGrades(proposed, reason) {
  for (const button of element("grades").children) {
    const isProposed = Number(button.dataset.rating) === (proposed ?? USUAL_RATING);
    button.classList.toggle("primary", isProposed);
    if (isProposed && reason) element("proposal").textContent = page[reason].replace("{grade}", button.dataset.label);
  }
  if (!isRevealed()) setRevealed(true);
}

function setRevealed(revealed) {
  element("reveal").hidden = revealed;
  for (const id of ["grades", "grades-help"]) element(id)?.toggleAttribute("hidden", !revealed);
  element("card").focus({ preventScroll: true });
}

async function act(path, body, message) {
  if (isBusy()) return;
  review.ariaBusy = "true";
  unsaved = true;
  try {
    await insist("POST", path, { request_id: crypto.randomUUID(), ...body }, saySetback);
  } catch (refusal) {
    message = refusal.message;
  }
  unsaved = false;
  await showNext(message);
}

function reveal() {
  if (!isBusy()) presentation.advance();
}

function pressDigit(digit) {
  if (isBusy()) return;
  if (!isRevealed()) presentation.press?.(digit);
  else if (digit <= card.intervals.length) grade(digit);
}

function grade(rating) {
  element("grades-help")?.remove();
  const duration = Math.round(performance.now() - shownAt);
  act("/study/answers", { card_id: card.id, seq: card.seq, rating, duration_ms: duration });
}

function undo() {
  if (undoEventId !== null) act("/study/undo", { event_id: undoEventId }, page.undone);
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
  if (event.key === "?") return () => element("keys").showModal();
  if (event.key.toLowerCase() === "u") return undo;
  if (event.key.toLowerCase() === "x") return presentation?.tick;
  const pressesAControl = event.target.closest("a, button, :focus-visible:is(input)");
  return [" ", "Enter"].includes(event.key) && !pressesAControl && !isRevealed() ? reveal : null;
}

addEventListener("keydown", (event) => {
  const action = actionForKey(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

onClick(element("reveal"), reveal);
onClick(element("undo"), undo);
onClick(element("suspend"), () => card && act("/study/suspend", { card_id: card.id }, page.suspended));
onClick(element("show-keys"), () => element("keys").showModal());
element("keys").addEventListener("close", () => element("card").focus({ preventScroll: true }));
for (const button of review.querySelectorAll("[data-rating]")) {
  onClick(button, () => grade(Number(button.dataset.rating)));
}

showNext();
