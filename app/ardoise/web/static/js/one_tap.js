// Sent twice, a deletion would be reported by its second reply, which found nothing left to do.

const DOUBLE_TAP_MS = 2000;
let sentAt = -Infinity;

document.querySelector("main").addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - sentAt < DOUBLE_TAP_MS) event.preventDefault();
  else sentAt = event.timeStamp;
});
