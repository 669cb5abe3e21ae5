// A review has two pages: the cards and the end. A notice follows it from one to the other.

const KEY = "review-notice";

/** @param {string} message */
export function passNotice(message) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ message, from: location.href.split("#")[0] }));
  } catch {
    // Storage is full or forbidden: the review goes on without the notice.
  }
}

/**
 * Empty unless the learner comes straight from the page that left it: a form that failed has done nothing.
 * @returns {string}
 */
export function takeNotice() {
  try {
    const { message, from } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    sessionStorage.removeItem(KEY);
    return from === document.referrer ? message : "";
  } catch {
    return "";
  }
}
