// Before a sign-out or an erasure clears this device: send what waits, and ask about whatever is left.

import { reports } from "./journal.js";
import * as outbox from "./outbox.js";
import * as boxes from "./unsent.js";

const TIMEOUT_MS = 5000;
const DRAFTS = ["editor", "notes", "import"].map((kind) => `${kind}/${document.body.dataset.learner}/`);
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("unsent-work"));

function countDrafts() {
  try {
    return Object.keys(localStorage).filter((key) => DRAFTS.some((prefix) => key.startsWith(prefix))).length;
  } catch {
    return 0;
  }
}

/** @returns {Promise<Record<string, number>>} */
async function unsentAfterTrying() {
  boxes.sendAll();
  const sent = Promise.allSettled([outbox.send(), boxes.settled()]);
  await Promise.race([sent, new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS))]);
  // A refusal that came just now would otherwise be cleared before it was read.
  const refused = reports().filter(({ isRefused }) => isRefused).length;
  return { reviews: outbox.size(), refused, boxes: boxes.entries().length, drafts: countDrafts() };
}

/**
 * Resolves to "keep", to "discard", or to "" if the learner stays.
 * @param {Record<string, number>} counts
 * @param {string | undefined} purpose
 * @returns {Promise<string>}
 */
function ask(counts, purpose) {
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (dialog.querySelectorAll("[data-kind], [data-for]"))) {
    const { kind } = part.dataset;
    part.hidden = kind ? !counts[kind] : part.dataset.for !== purpose;
    if (kind) part.querySelector("b")?.replaceChildren(String(counts[kind]));
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form[data-leaves]"))) {
  const work = form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "work" }));
  let stage = "idle";
  form.addEventListener("submit", async (event) => {
    if (stage === "decided") return;
    event.preventDefault();
    if (stage === "asking") return;
    stage = "asking";
    event.submitter?.setAttribute("data-sending", "");
    const counts = await unsentAfterTrying();
    event.submitter?.removeAttribute("data-sending");
    work.value = Object.values(counts).some(Boolean) ? await ask(counts, form.dataset.leaves) : "discard";
    // A form cannot be sent again from within the task of its own submit event.
    await new Promise((resolve) => setTimeout(resolve));
    stage = "decided";
    if (work.value) form.requestSubmit(event.submitter);
    stage = "idle";
  });
}
