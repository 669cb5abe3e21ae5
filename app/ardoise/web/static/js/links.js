// A link is followed only once the server answers, so that the learner keeps this page, not a browser's error.
// The answers that wait go first, so that the next page counts them.

import { call, Refusal } from "./api.js";
import { PATIENCE_MS, unlessSlow } from "./card_feed.js";
import * as outbox from "./outbox.js";

export const isReachable = () =>
  call("GET", "/settings", undefined, { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    () => true,
    (error) => error instanceof Refusal,
  );

async function isReachableOnceSent() {
  return outbox.size() ? (await outbox.send()) || outbox.setback instanceof Refusal : isReachable();
}

// A service worker has a page for every address, with or without the server.
export function canOpenPages() {
  if (!navigator.serviceWorker?.controller) return unlessSlow(isReachableOnceSent());
  return unlessSlow(outbox.send()).then(() => true);
}

// With one of these keys held, a click opens a link in another tab or window.
export const opensElsewhere = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;

export function guardLinks(onUnreachable) {
  addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (link?.origin !== location.origin || opensElsewhere(event) || link.target || event.defaultPrevented) return;
    event.preventDefault();
    const { href } = link; // The next card may change it meanwhile.
    if (await canOpenPages()) location.assign(href);
    else onUnreachable();
  });
}

// Only the server can change the language, so not even a service worker has a page for this.
export function guardLanguageSwitch(onUnreachable) {
  const button = document.querySelector("header button[name=language]");
  button?.addEventListener("click", async (event) => {
    event.preventDefault();
    if (await unlessSlow(isReachableOnceSent())) button.form.requestSubmit(button);
    else onUnreachable();
  });
}
