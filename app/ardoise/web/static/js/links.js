// A link is followed only once the server answers, so that the learner keeps this page, not a browser's error.

import { call, Refusal } from "./api.js";

export function guardLinks(onUnreachable) {
  addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || link?.target;
    if (link?.origin !== location.origin || opensElsewhere || event.defaultPrevented) return;
    event.preventDefault();
    const { href } = link; // The next card may change it meanwhile.
    const isReachable = await call("GET", "/settings").then(() => true, (error) => error instanceof Refusal);
    if (isReachable) location.assign(href);
    else onUnreachable();
  });
}
