// A question's form: the live "read as" line, the row of symbols and the keyboard.

import { boxesOf, focusFirstBox, moveOnWithEnter, offerSymbols } from "./answer_form.js";
import { call } from "./api.js";
import { autosave, hasChanged, submitOnceSaved } from "./autosave.js";

const TYPING_PAUSE_MS = 250;

// One at a time: a browser has few connections, and readings must not keep a save waiting for one.
let lastReading = Promise.resolve();

function showReadings(form) {
  for (const part of form.querySelectorAll(".part")) {
    const note = part.querySelector(".part-note");
    const typed = () => boxesOf(part).map((box) => box.value);
    let timer;

    async function read() {
      const cells = typed();
      if (!form.isConnected || !cells.length || !cells.every((cell) => cell.trim())) return;
      const body = { part: part.dataset.part, typed: cells.length > 1 ? cells : cells[0] };
      const reply = await call("POST", `/questions/${form.dataset.question}/readings`, body).catch(() => null);
      if (!reply || JSON.stringify(cells) !== JSON.stringify(typed())) return;
      note.textContent = reply.message || `${form.dataset.readAs} `;
      note.insertAdjacentHTML("beforeend", reply.reading);
    }

    part.addEventListener("input", () => {
      for (const box of boxesOf(part)) box.removeAttribute("aria-invalid");
      note.replaceChildren();
      clearTimeout(timer);
      timer = setTimeout(() => (lastReading = lastReading.then(read)), TYPING_PAUSE_MS);
    });
  }
}

function countTime(form) {
  const key = `spent-${form.dataset.question}`;
  let beforeMs = 0;
  const spentMs = () => Math.round(beforeMs + performance.now());
  try {
    beforeMs = Number(sessionStorage.getItem(key));
    addEventListener("pagehide", () => sessionStorage.setItem(key, spentMs()));
  } catch {
    // Storage is forbidden: only the time on this page counts.
  }
  form.addEventListener("formdata", ({ formData }) => formData.set("duration_ms", spentMs()));
}

function spareTheSecondTry(form) {
  // A second press of Enter, meant for the first try, must not use up the other.
  const notice = form.querySelector("[data-unchanged]");
  if (!notice) return;
  form.addEventListener("submit", (event) => {
    if (event.submitter?.id !== "check" || hasChanged(form)) return;
    event.preventDefault();
    notice.textContent = notice.dataset.unchanged;
  });
}

// The review sends the form by itself, and keeps its own time.
export function prepareBoxes(form) {
  showReadings(form);
  offerSymbols(form);
  spareTheSecondTry(form);
  autosave(form);
  moveOnWithEnter(form);
}

export function prepare(form) {
  prepareBoxes(form);
  submitOnceSaved(form);
  countTime(form);
}

const form = document.getElementById("answer");
if (form) {
  prepare(form);
  addEventListener("load", () => focusFirstBox(form));
} else if (document.getElementById("continue")) {
  addEventListener("keydown", (event) => {
    const pressesAControl = event.target.closest("a, button, summary");
    if (event.key === "Enter" && !event.repeat && !pressesAControl) document.getElementById("continue")?.click();
  });
}
