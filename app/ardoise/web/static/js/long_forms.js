// Sends a form that may take long with a progress bar. `long_form_notice` names it, and it works without this.

import { sendWithProgress } from "./progress_bar.js";

/** Nothing else can be started meanwhile, by a second tap either. @param {boolean} isBusy */
function setBusy(isBusy) {
  for (const part of document.querySelectorAll("main > :not(#long-work)")) part.toggleAttribute("inert", isBusy);
}

/** @param {HTMLFormElement} form @param {HTMLElement} notice */
async function send(form, notice) {
  const values = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  notice.textContent = "";
  setBusy(true);
  const { address, refusal } = await sendWithProgress(form.action, values, notice.dataset.stage ?? "");
  if (address) {
    history.replaceState(null, "", "?done"); // If only its fragment differed, the address would not be loaded.
    location.replace(address);
    return;
  }
  setBusy(false);
  notice.textContent = refusal ?? notice.dataset.lost ?? "";
  notice.focus();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const notice = document.querySelector(`[data-stage][data-action="${form.getAttribute("action")}"]`);
  if (!(notice instanceof HTMLElement)) return;
  event.preventDefault();
  send(form, notice);
});
