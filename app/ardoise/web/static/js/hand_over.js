// A lesson's page loads review.js in advance. The script waits here until that page turns into the review.

import { setAddress } from "./address_bar.js";

/**
 * @typedef {object} Start
 * @property {boolean} [isOffline] The server was just found to be out of reach.
 * @property {string} [notice]
 */

/** @type {((start: Start) => void) | null} Null if review.js has not arrived. */
export let startReview = null;

/** @returns {Promise<Start>} */
export const untilReview = () =>
  new Promise((resolve) => {
    startReview = resolve;
  });

/** Puts the review that the page carries in its place. Back then leads to the page, as after a link. @param {Start} start */
export function becomeReview(start) {
  const template = document.getElementById("rest-of-review");
  if (!(template instanceof HTMLTemplateElement)) return;
  setAddress("pushState", String(template.dataset.address));
  document.title = String(template.dataset.title);
  document.querySelector("main")?.replaceChildren(template.content);
  startReview?.(start);
}
