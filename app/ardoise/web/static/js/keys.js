// What the pages of a review share about the keyboard. A control names its key in aria-keyshortcuts.

// It is looked up each time, since a lesson's page may give way to the review.
const list = () => /** @type {HTMLDialogElement | null} */ (document.getElementById("keys"));

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export const isPlainKey = (event) => !(event.isComposing || event.ctrlKey || event.metaKey || event.altKey || list()?.open);

/**
 * By physical key, since AZERTY's top row gives & é " ' without Shift.
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
export const digitOf = (event) => /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];

/**
 * @param {KeyboardEvent} event
 * @returns {HTMLElement | null}
 */
export const controlFor = (event) =>
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(digitOf(event) ?? event.key)}" i]:not([hidden])`);

addEventListener("click", ({ target }) => target instanceof Element && target.closest("#show-keys") && list()?.showModal());
