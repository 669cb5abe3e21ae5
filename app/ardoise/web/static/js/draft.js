// Autosave. The server keeps the draft; this tab keeps a copy only until the server has it.

import { insist } from "./api.js";

const TYPING_PAUSE_MS = 250;

const inputsOf = (form) => [...form.querySelectorAll(".part input")];
const stateOf = (input) => (input.type === "radio" ? input.checked : input.value);

function answersOf(form) {
  const data = new FormData(form);
  const parts = [...form.querySelectorAll(".part")].map(({ dataset }) => [dataset.part, data.getAll(`part-${dataset.part}`)]);
  return Object.fromEntries(parts.map(([part, cells]) => [part, cells.length > 1 ? cells : (cells[0] ?? "")]));
}

function restore(form, states) {
  for (const input of inputsOf(form).filter((input) => states[input.id] !== stateOf(input))) {
    input[input.type === "radio" ? "checked" : "value"] = states[input.id] ?? "";
    input.closest("details")?.setAttribute("open", "");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

export function keepDraft(form) {
  const key = `unsaved-${form.dataset.question}`;
  const warning = document.getElementById("unsaved");
  let isDirty = false;
  let saving = null;
  let waiting = null;
  let timer;

  // One request at a time, so that an older draft can never overtake a newer one.
  async function send() {
    try {
      while (isDirty) {
        isDirty = false;
        const body = { answers: answersOf(form) };
        await insist("PUT", `/questions/${form.dataset.question}/draft`, body, () => (warning.textContent = warning.dataset.message));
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

  // Leaving waits for the save: without a connection the learner keeps this page, not a browser's error.
  form.addEventListener("submit", (event) => {
    if (!isDirty && !saving) return;
    event.preventDefault();
    if (!waiting) save().then(() => setTimeout(submitAgain));
    waiting = event;
  });

  function submitAgain() {
    const { submitter } = waiting;
    waiting = null;
    form.requestSubmit(submitter);
  }

  document.addEventListener("visibilitychange", save);
  const unsaved = JSON.parse(sessionStorage.getItem(key));
  if (unsaved) restore(form, unsaved);
}
