// The review's taps and keys. A double tap or a key that bounces must not act on the next card.

import { controlFor, digitOf, isPlainKey } from "./keys.js";

/**
 * @typedef {object} Keys
 * @property {(digit: number) => void} pressDigit
 * @property {() => (() => void) | undefined} tick What X does now, if anything.
 * @property {() => (() => void) | undefined} advance What Space and Enter do now, if anything.
 * @property {() => unknown} shown A value that changes with the card on screen.
 */

const DOUBLE_TAP_MS = 400;

let lastClickAt = 0;

/**
 * @param {HTMLElement} button
 * @param {() => void} action
 */
export function onClick(button, action) {
  button.addEventListener("click", (event) => {
    // The second half of a double tap would land on whichever button has just appeared.
    if (event.detail > 1 && event.timeStamp - lastClickAt < DOUBLE_TAP_MS) return;
    lastClickAt = event.timeStamp;
    action();
  });
}

/**
 * The same for links, and for an exercise's own buttons, if the first tap has changed what is on screen.
 * @param {Keys["shown"]} shown
 */
export function ignoreSecondTaps(shown) {
  /** @type {{target: Element, at: number, shown: unknown} | null} */
  let last = null;
  /** @param {MouseEvent} event */
  function check(event) {
    const isSecond = last && event.detail > 1 && event.timeStamp - last.at < DOUBLE_TAP_MS;
    if (isSecond && !(last?.target.isConnected && last.shown === shown())) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { target: /** @type {Element} */ (event.target), at: event.timeStamp, shown: shown() };
  }
  addEventListener("click", check, { capture: true });
  addEventListener("input", () => (last = null));
}

/**
 * @param {KeyboardEvent} event
 * @param {Keys} keys
 */
function actionForKey(event, keys) {
  if (!isPlainKey(event)) return undefined;
  const digit = digitOf(event);
  if (digit) return () => keys.pressDigit(Number(digit));
  if (event.key.toLowerCase() === "x") return keys.tick();
  const control = controlFor(event);
  if (control) return () => control.click();
  const pressesAControl = /** @type {Element} */ (event.target).closest("a, button, #exercise summary, :focus-visible:is(input)");
  return [" ", "Enter"].includes(event.key) && !pressesAControl ? keys.advance() : undefined;
}

/** @param {Keys} keys */
export function onKeys(keys) {
  let last = { code: "", at: 0, shown: keys.shown() };
  addEventListener("input", () => (last.code = ""));
  addEventListener("keydown", (event) => {
    const action = actionForKey(event, keys);
    if (!action) return;
    event.preventDefault();
    // A digit that bounces would pick an option of the next card, and a letter would act on it.
    const isBounce = event.code === last.code && event.timeStamp - last.at < DOUBLE_TAP_MS && last.shown !== keys.shown();
    last = { code: event.code, at: event.timeStamp, shown: keys.shown() };
    if (!event.repeat && !(isBounce && event.key.toLowerCase() !== "u")) action();
  });
}
