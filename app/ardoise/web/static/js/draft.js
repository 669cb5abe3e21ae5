// Autosave. The server keeps the draft; this tab keeps a copy only until the server has it.

import { insist, untilReachable } from "./api.js";

const TYPING_PAUSE_MS = 250;

const inputsOf = (form) => [...form.querySelectorAll(".part input")];
const stateOf = (input) => (input.type === "radio" ? input.checked : input.value);
const servedStateOf = (input) => (input.type === "radio" ? input.defaultChecked : input.defaultValue);
const announce = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));

// Since the server drew the page. Events would miss what was typed before this script arrived.
export const changedInputs = (form) => inputsOf(form).filter((input) => stateOf(input) !== servedStateOf(input));

function answersOf(form) {
  const data = new FormData(form);
  const parts = [...form.querySelectorAll(".part")].map(({ dataset }) => [dataset.part, data.getAll(`part-${dataset.part}`)]);
  return Object.fromEntries(parts.map(([part, cells]) => [part, cells.length > 1 ? cells : (cells[0] ?? "")]));
}

function restore(inputs, states) {
  for (const input of inputs.filter((input) => states[input.id] !== stateOf(input))) {
    input[input.type === "radio" ? "checked" : "value"] = states[input.id] ?? "";
    input.closest("details")?.setAttribute("open", "");
    announce(input);
  }
}

export function keepDraft(form) {
  const key = `unsaved-${document.body.dataset.learner}-${form.dataset.question}`;
  const warning = document.getElementById("unsaved");
  const warn = () => (warning.textContent = warning.dataset.message);
  let isDirty = false;
  let saving = null;
  let waiting = null;
  let isCleared = false;
  let takesBoxes = false;
  let timer;

  // One request at a time, so that an older draft can never overtake a newer one.
  async function send() {
    try {
      while (isDirty) {
        isDirty = false;
        const body = { answers: answersOf(form) };
        await insist("PUT", `/questions/${form.dataset.question}/draft`, body, warn);
      }
      sessionStorage.removeItem(key);
      warning.textContent = "";
    } catch (refusal) {
      warning.textContent = refusal.message;
    }
  }

  function save() {
    clearTimeout(timer);
    saving ??= send().then(() => (saving = null));
    return saving;
  }

  form.addEventListener("input", () => {
    isDirty = true;
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(inputsOf(form).map((input) => [input.id, stateOf(input)]))));
    clearTimeout(timer);
    timer = setTimeout(save, TYPING_PAUSE_MS);
  });

  // Leaving waits for the server: without a connection the learner keeps this page, not a browser's error.
  form.addEventListener("submit", async (event) => {
    if (isCleared || event.defaultPrevented) return;
    event.preventDefault();
    const isFirst = !waiting;
    waiting = event;
    if (!isFirst) return;
    await (isDirty || saving ? save() : untilReachable(warn).catch(() => {}));
    await new Promise((resolve) => setTimeout(resolve)); // A form cannot be submitted from within its own submit event.
    const { submitter } = waiting;
    waiting = null;
    isCleared = true;
    form.requestSubmit(submitter);
    isCleared = false;
  });

  // Only an answer takes the boxes along. Otherwise an idle tab would overwrite what another has saved.
  form.addEventListener("submit", ({ submitter }) => (takesBoxes = submitter?.id === "check"));
  form.addEventListener("formdata", ({ formData }) => {
    if (isCleared && !takesBoxes) inputsOf(form).forEach((input) => formData.delete(input.name));
  });

  document.addEventListener("visibilitychange", save);
  const unsaved = JSON.parse(sessionStorage.getItem(key));
  const typedEarly = changedInputs(form);
  const isTypedEarly = (input) => typedEarly.some((early) => early === input || (early.type === "radio" && early.name === input.name));
  if (unsaved) restore(inputsOf(form).filter((input) => !isTypedEarly(input)), unsaved);
  typedEarly.forEach(announce);
}
