// The form works without this. With it, a dropped connection loses no text, and an edit shows as it is typed.

import { call } from "./api.js";
import * as work from "./course_notes_work.js";
import { sendWithProgress } from "./progress_bar.js";

const PAUSE_MS = 300;
const main = document.querySelector("main");
const element = (id) => document.getElementById(id);
const pending = new WeakMap();

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  form.ariaBusy = "true";
  let failure = form.dataset.offline;
  try {
    const { page: html, status, refusal } = await sendWithProgress(form.action, body, body.has("confirm") ? form.dataset.saving : form.dataset.reading);
    failure = refusal ?? failure;
    if (![200, 409, 422, 429].includes(status)) throw new Error(`Status ${status}`);
    const page = new DOMParser().parseFromString(html, "text/html");
    // The text is in another format. The Import page needs its own script, so the browser must load it.
    if (page.getElementById("import")) {
      form.ariaBusy = null;
      return form.submit();
    }
    main.replaceChildren(...page.querySelector("main").children);
    if (element("notes")) work.keep();
    else work.forget();
    const fault = main.querySelector(".draft:has(:checked) [aria-invalid]");
    (status === 200 ? main.querySelector("h1") : (fault ?? element("refusal"))).focus();
  } catch {
    element("refusal").textContent = failure;
    form.ariaBusy = null;
  }
}

async function preview(draft) {
  const boxes = [...draft.querySelectorAll("textarea")];
  const typed = () => Object.fromEntries(boxes.map((box) => [box.dataset.field, { "*": box.value }]));
  const fields = typed();
  const shown = await call("POST", "/notes/previews", { kind: draft.dataset.kind, fields }).catch(() => null);
  if (!shown || JSON.stringify(fields) !== JSON.stringify(typed())) return;
  for (const side of ["front", "back"]) draft.querySelector(`.${side}`).innerHTML = shown.cards[0][side];
  for (const box of boxes) {
    const fault = shown.faults.find(({ field }) => field === box.dataset.field);
    box.ariaInvalid = fault ? "true" : null;
    box.nextElementSibling.textContent = fault?.message ?? "";
  }
}

main.addEventListener("submit", (event) => {
  if (event.target.id !== "notes") return;
  event.preventDefault();
  if (!event.target.ariaBusy) send(event.target, event.submitter);
});

main.addEventListener("input", ({ target }) => {
  const draft = target.closest(".draft");
  if (target.dataset.field) {
    draft.querySelector(".tick input").checked = true;
    clearTimeout(pending.get(draft));
    pending.set(draft, setTimeout(preview, PAUSE_MS, draft));
  }
  noteChange();
});

main.addEventListener("click", ({ target }) => {
  if (target.id === "start-over" && confirm(target.dataset.question)) {
    work.forget();
    location.replace(element("notes").action);
  }
  if (!target.dataset.tick) return;
  // Ticking all neither keeps a faulty draft nor overrides what the learner did to a card.
  const drafts = target.dataset.tick === "all" ? ".draft:not(.contested, .deleted, :has([aria-invalid]))" : ".draft";
  for (const box of main.querySelectorAll(`${drafts} .tick input`)) box.checked = target.dataset.tick === "all";
  noteChange();
});

function noteChange() {
  if (element("kept")) element("kept").textContent = main.querySelectorAll(".draft :checked").length;
  work.keep();
}

if (work.restore()) send(element("notes"));
