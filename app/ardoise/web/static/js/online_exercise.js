// An exercise in the review, with a connection. The device has its statement and its empty form, so showing it
// needs no request. Each button is one request, whose reply takes the form's place.

import { focusFirstBox } from "./answer_form.js";
import { fetchAsLearner, isFinal, Refusal, requestId, TIMEOUT_MS } from "./api.js";
import { PATIENCE_MS } from "./card_feed.js";
import { elapsedMs } from "./clock.js";
import * as day from "./day.js";
import { isReachable, opensElsewhere } from "./links.js";
import { answersIn, fill } from "./offline_exercise.js";
import * as outbox from "./outbox.js";
import { prepareBoxes } from "./question.js";
import * as unsent from "./unsent.js";

/**
 * @typedef {object} Exercise
 * @property {number} id The question's.
 * @property {string} front The statement, as HTML.
 * @property {string} panel The empty form, as HTML.
 * @property {import("./review_exercise.js").Seen} seen It is updated in place.
 * @property {(action?: string) => string} address That of the question's page, or of one of its forms.
 * @property {() => number} spentMs
 * @property {(marks: DOMStringMap) => void} marked The question is finished. It takes the data of the panel.
 * @property {() => void} cutOff The server is out of reach.
 * @property {(message: string) => void} say
 * @property {() => void} next
 */

/** A reply that takes longer than this may never come, so the server is asked for a sign of life. */
const USUAL_WAIT_MS = 1000;

unsent.onReply((question) => day.opened.add(Number(question)));

/** @param {number} ms @returns {Promise<undefined>} */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * A slow server is awaited as long as it shows signs of life.
 * @param {(signal: AbortSignal) => Promise<string>} ask
 */
async function unlessCutOff(ask) {
  const giveUp = new AbortController();
  const deadline = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  const reply = ask(giveUp.signal).finally(() => clearTimeout(deadline));
  for (let waitMs = USUAL_WAIT_MS; !(await Promise.race([reply, pause(waitMs)])); waitMs = PATIENCE_MS) {
    if (!(await Promise.race([reply, isReachable()]))) giveUp.abort();
    giveUp.signal.throwIfAborted();
  }
  return reply;
}

/** @param {string} address @param {RequestInit} options */
async function fetchPanel(address, options) {
  const reply = await fetchAsLearner(address, { ...options, headers: /** @type {any} */ ([["Ardoise-Panel", "1"]]) });
  if (!reply.ok) throw new Refusal((await reply.json()).error);
  if (!reply.headers.has("Ardoise-Edition")) throw new Error("The reply is not from Ardoise.");
  return reply.text();
}

/** Only an answer takes the boxes along. Otherwise an idle tab would overwrite what another has saved. */
function fieldsOf(/** @type {HTMLFormElement} */ form, /** @type {HTMLButtonElement} */ button) {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (button.id === "check" || !/^(part|ticks)-/.test(name)) fields.append(name, String(value));
  }
  if (button.name) fields.set(button.name, button.value);
  return fields;
}

/**
 * Shows the exercise in `holder`. `advance` is for Enter and Space outside a box, and `press` for a digit.
 * @param {HTMLElement} holder
 * @param {Exercise} exercise
 * @returns {{advance: () => void, press: (digit: number) => void}}
 */
export function presentOnline(holder, exercise) {
  const { id, seen, address } = exercise;
  const question = String(id);
  holder.innerHTML = exercise.front;
  let panel = /** @type {HTMLElement} */ (holder.querySelector(".working"));
  let isSending = false;
  let { toCheck } = seen;
  seen.toCheck = undefined;

  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLElement | null} */ (panel.querySelector(selector));

  /** @param {HTMLFormElement} form */
  function open(form) {
    form.request_id.value = requestId();
    form.asked_at.value = new Date(day.nowMs() - elapsedMs()).toISOString();
    form.addEventListener("input", () => (seen.typed = answersIn(form)));
    prepareBoxes(form);
    if (Object.keys(answersIn(form)).length) seen.typed = answersIn(form);
    seen.hints = [...panel.querySelectorAll("[data-hint]")].map((hint) => hint.outerHTML).join("");
  }

  /** @param {string} html @param {string} focus The selector of what is new in a form. */
  function put(html, focus = "#feedback") {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    const former = panel;
    panel = /** @type {HTMLElement} */ (content.firstElementChild);
    former.replaceWith(panel);
    const form = /** @type {HTMLFormElement | null} */ (find("#answer"));
    if (!form) {
      unsent.forget(question);
      exercise.marked(panel.dataset);
    }
    // The learner may have moved on while the reply was on its way.
    if (!panel.isConnected) return;
    panel.addEventListener("submit", submit);
    if (form) open(form);
    const focused = form ? find(focus) : panel;
    focused?.focus({ preventScroll: true });
    focused?.scrollIntoView();
    if (form) focusFirstBox(form);
    if (form && toCheck) {
      fill(form, toCheck);
      form.dispatchEvent(new Event("input"));
      find("#check")?.click();
    }
    toCheck = undefined;
    find("#continue")?.addEventListener("click", (event) => {
      if (opensElsewhere(event)) return;
      event.preventDefault();
      exercise.next();
    });
  }

  /** @param {string} action @param {URLSearchParams} body */
  const post = (action, body) =>
    unlessCutOff(async (signal) => {
      if (action === "answer") unsent.leaveToForm(question);
      else if (unsent.entriesOf(question).length) await unsent.send(question);
      // The earlier answers go first, so that Undo takes them back in order.
      if (!(await outbox.send())) throw new Error("The earlier answers have not arrived.");
      return fetchPanel(address(action), { method: "POST", body, signal });
    });

  /** @param {SubmitEvent} event */
  async function submit(event) {
    if (event.defaultPrevented) return;
    event.preventDefault();
    if (isSending) return;
    const [form, button] = [/** @type {HTMLFormElement} */ (event.target), /** @type {HTMLButtonElement} */ (event.submitter)];
    const path = new URL(String(button.getAttribute("formaction") ?? form.getAttribute("action")), location.href).pathname;
    const action = String(path.split("/").at(-1));
    const body = fieldsOf(form, button);
    body.set("duration_ms", String(exercise.spentMs()));
    if (form.id === "answer") Object.assign(seen, { typed: answersIn(form), requestId: body.get("request_id") });
    day.opened.add(id);
    exercise.say("");
    isSending = button.toggleAttribute("data-sending", true);
    try {
      if (action !== "again") put(await post(action, body), action === "hint" ? "#last-hint" : "#feedback");
      else if (await isReachable()) form.submit();
      else exercise.cutOff();
    } catch (error) {
      if (error instanceof Refusal) exercise.say(error.message);
      if (!isFinal(error) && panel.isConnected) exercise.cutOff();
    }
    isSending = button.toggleAttribute("data-sending", false);
  }

  async function resume() {
    panel.ariaBusy = "true";
    const html = await unlessCutOff((signal) => fetchPanel(address(), { signal })).catch(() => null);
    if (html || !Object.keys(seen.typed ?? {}).length) put(html ?? exercise.panel);
    else if (panel.isConnected) exercise.cutOff();
  }

  if (day.opened.has(id) || seen.typed) resume();
  else put(exercise.panel);
  return {
    advance: () => (seen.isTurned ? exercise.next() : find(".parts input")?.focus()),
    press: (digit) => find(`[data-key="${digit}"] button`)?.click(),
  };
}
