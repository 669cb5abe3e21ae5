// Autosave. Only the boxes that change are sent, and the others follow what another tab saves.

import { untilReachable } from "./api.js";
import { elapsedMs } from "./clock.js";
import * as unsent from "./unsent.js";

/**
 * A text box, or all the options of a choice, whose text is the picked indices, such as "0,2".
 * `known` is its text when it was last looked at.
 * @typedef {{part: string, cell: number, inputs: HTMLInputElement[], known: string}} Box
 */

/** @param {HTMLFormElement} form @returns {Box[]} */
function boxesOf(form) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll(".part"))].flatMap((element) => {
    const part = element.dataset.part ?? "";
    const inputs = [...element.querySelectorAll("input")].filter((input) => input.type !== "hidden");
    if (inputs[0].type === "text") return inputs.map((input, cell) => ({ part, cell, inputs: [input], known: input.defaultValue }));
    return [{ part, cell: 0, inputs, known: inputs.filter((input) => input.defaultChecked).map((input) => input.value).join() }];
  });
}

/** @param {Box} box */
const filledInputs = ({ inputs }) => inputs.filter((input) => input.type === "text" || input.checked);

/** @param {Box} box */
const textOf = (box) => filledInputs(box).map((input) => input.value).join();

/** What the learner sees in a box: its text, or the labels of the picked options. @param {Box} box */
const shownIn = (box) => filledInputs(box).map((input) => input.closest(".choices label")?.textContent?.trim() ?? input.value).join(", ");

/** @param {Box} box @param {unsent.Draft} draft */
function savedText(box, { answers }) {
  // An author may name a part "constructor", which every object inherits.
  const cells = Object.hasOwn(answers, box.part) ? [answers[box.part]].flat() : [];
  return box.inputs[0].type === "checkbox" ? cells.join() : (cells[box.cell] ?? "");
}

/** @param {Box} box */
const announce = (box) => box.inputs[0].dispatchEvent(new Event("input", { bubbles: true }));

/** Shows a text that was not typed here, and so is not to be sent. @param {Box} box @param {string} text */
function put(box, text) {
  if (textOf(box) === text) return;
  for (const input of box.inputs) {
    if (input.type === "text") input.value = text;
    else input.checked = text.split(/\D+/).includes(input.value);
  }
  box.known = textOf(box);
  box.inputs[0].closest("details")?.setAttribute("open", "");
  announce(box);
}

/** Since the server drew the page. Events would miss what was typed before this script arrived. @param {HTMLFormElement} form */
export const hasChanged = (form) => boxesOf(form).some((box) => textOf(box) !== box.known);

/**
 * Leaving waits for the server: without a connection the learner keeps this page, not a browser's error.
 * @param {HTMLFormElement} form
 */
export function submitOnceSaved(form) {
  /** @type {SubmitEvent | null} */
  let latest = null;
  let isCleared = false;
  form.addEventListener("submit", async (event) => {
    if (isCleared) return;
    latest = event;
    if (event.defaultPrevented) return;
    event.preventDefault();
    if (event.submitter?.id === "check" && !form.dataset.quiz) unsent.leaveToForm(String(form.dataset.question));
    unsent.sendAll();
    if (unsent.entries().length) await unsent.settled();
    else await untilReachable(() => unsent.showStatus(true)).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve)); // A form cannot be submitted from within its own submit event.
    // Once time is up the boxes are disabled, and would be sent as empty. Their draft is marked instead.
    if (latest !== event || !form.isConnected || event.submitter?.matches(":disabled")) return;
    isCleared = true;
    form.requestSubmit(event.submitter);
    isCleared = false;
  });

  // Only an answer takes the boxes along. Otherwise an idle tab would overwrite what another has saved.
  form.addEventListener("formdata", ({ formData }) => {
    if (!isCleared || latest?.submitter?.id === "check") return;
    for (const box of boxesOf(form)) formData.delete(box.inputs[0].name);
  });
}

/** @param {HTMLFormElement} form */
export function autosave(form) {
  const { question = "", quiz, number } = form.dataset;
  const askedAtMs = Date.parse(form.asked_at.value);
  const boxes = boxesOf(form);
  let typedAtMs = askedAtMs;

  /** @param {Box} box */
  const unsentText = (box) => unsent.entriesOf(question).find((entry) => entry.box.part === box.part && entry.box.cell === box.cell)?.box.text;

  form.addEventListener("input", () => {
    // On the server's clock, which devices share, and in order even if this device's is set back.
    typedAtMs = Math.max(typedAtMs + 1, askedAtMs + elapsedMs());
    for (const box of boxes.filter((each) => textOf(each) !== each.known)) {
      const text = textOf(box);
      const shown = shownIn(box);
      box.known = text;
      unsent.add({ question, quiz, number, shown, box: { part: box.part, cell: box.cell, text, typed_at: new Date(typedAtMs).toISOString() } });
    }
  });

  unsent.onReply((replied, draft) => {
    if (replied !== question || !draft) return;
    for (const box of boxes) put(box, unsentText(box) ?? savedText(box, draft));
  });
  const refresh = () => form.isConnected && !document.hidden && unsent.send(question);
  addEventListener("focus", refresh);
  document.addEventListener("visibilitychange", refresh);

  for (const typedEarly of boxes.filter((box) => textOf(box) !== box.known)) announce(typedEarly);
  for (const box of boxes) put(box, unsentText(box) ?? textOf(box));
}
