// Choosing a file or pasting a text previews its import; confirming sends it again, for good.

import { sendWithProgress, showProgress } from "./progress_bar.js";
import { unsavedText } from "./unsaved.js";

const PAUSE_MS = 400;
const element = (id) => document.getElementById(id);
const form = element("import");
const words = form.dataset;

const storage = unsavedText(`import/${document.body.dataset.learner}`);

let current = null;
let pause = null;
// What was chosen in the preview: the values of each named control, sent as options until the file changes.
const choices = new Map();

// Course notes have a page of their own, where each draft is kept or skipped.
function reviewNotes(values) {
  for (const [name, value] of Object.entries(values)) element("to-notes").elements[name].value = value;
  element("to-notes").submit();
}

// A pasted text is sent as a file.
function source() {
  const { value, dataset } = element("pasted");
  return element("file").files[0] ?? (value.trim() ? new File([value], dataset.name) : null);
}

function keepPasted() {
  if (!element("pasted").value.trim()) storage.forget();
  else if (!element("file").files.length) storage.keep({ pasted: element("pasted").value, deck: element("deck").value, format: element("format").value });
}

function stop() {
  current?.abort();
  showProgress("");
  clearTimeout(pause);
}

async function run(isPreview, keepsReport = false) {
  const file = source();
  stop();
  element("file-name").textContent = element("file").files[0]?.name ?? words.noFile;
  if (!keepsReport) element("report").replaceChildren();
  element("refusal").textContent = "";
  element("retry").hidden = true;
  if (!file) return;
  const suffix = file.name.slice(file.name.lastIndexOf(".")).toLowerCase();
  for (const option of form.querySelectorAll("[data-for]")) option.hidden = !option.dataset.for.split(" ").includes(suffix);
  for (const option of form.querySelectorAll("[data-except]")) option.hidden = option.dataset.except.split(" ").includes(suffix);
  element("refusal").textContent = file.size > Number(words.mostBytes) ? words.tooLarge : "";
  if (element("refusal").textContent) return;

  const query = new URLSearchParams({ name: file.name, deck: element("deck").offsetParent ? element("deck").value.trim() : "" });
  if (element("format").offsetParent) query.set("format", element("format").value);
  if (isPreview) query.set("dry_run", "");
  if (element("with-history").checked) query.set("with_history", "");
  for (const [name, values] of choices) for (const value of values) query.append(name, value);
  // A second tap on Import must not land on what takes its place, such as the button that undoes an import.
  const held = isPreview ? [] : document.querySelectorAll("#import, #past");
  for (const part of held) part.inert = true;
  current = new AbortController();
  const stage = isPreview ? words.reading : words.saving;
  const { html, notes, refusal, can_retry } = await sendWithProgress(`${words.address}?${query}`, file, stage, current.signal);
  for (const part of held) part.inert = false;
  const focused = element("report").contains(document.activeElement) && document.activeElement.id;
  element("report").innerHTML = html ?? "";
  element("retry").hidden = Boolean(html || refusal) && !can_retry;
  if (!html) {
    element("refusal").textContent = refusal ?? words.offline;
    if (!document.activeElement.matches("#pasted, #deck")) element("refusal").scrollIntoView({ block: "center" });
    return;
  }
  element("confirm")?.addEventListener("click", () => run(false));
  element("check-drafts")?.addEventListener("click", () => reviewNotes({ text: notes, name: file.name, deck: element("deck").value.trim(), format: "notes" }));
  if (!element("file").files.length && element("report").querySelector("[data-imported]") && !refusal) storage.forget();
  if (focused) element(focused)?.focus();
  if (!isPreview) element("past")?.remove();
  if (!isPreview || document.activeElement === element("file")) element("report").focus();
}

// A control's `data-resets` names the choices that no longer hold once it has changed.
element("report").addEventListener("change", ({ target }) => {
  if (!target.name) return;
  const controls = [...element("report").querySelectorAll(`[name="${target.name}"]`)];
  choices.set(target.name, controls.filter((each) => each.checked || !each.matches("[type=checkbox], [type=radio]")).map((each) => each.value));
  for (const name of target.dataset.resets?.split(" ") ?? []) choices.delete(name);
  element("confirm")?.setAttribute("disabled", "");
  run(true, true);
});
for (const id of ["file", "format"]) element(id).addEventListener("change", () => choices.clear());
element("file").addEventListener("change", () => (element("format").value = ""));
// A typed box changes as it loses the focus, which is in the middle of the click on Import.
form.addEventListener("change", ({ target }) => target.matches("#pasted, #deck") || run(true));
form.addEventListener("input", ({ target, inputType }) => {
  if (target.id === "pasted") {
    element("file").value = "";
    element("report").replaceChildren();
    if (inputType === "insertFromPaste" || !target.value) choices.clear();
  }
  keepPasted();
  if (!target.matches("#pasted, #deck")) return;
  stop();
  pause = setTimeout(run, PAUSE_MS, true, true);
});
element("retry").addEventListener("click", () => run(true));
form.addEventListener("submit", (event) => event.preventDefault());
// Or choosing the same file again, once it is corrected, would change nothing.
element("file").addEventListener("click", ({ target }) => {
  target.value = "";
  element("report").replaceChildren();
});
if (element("pasted").value) {
  history.replaceState(null, "", words.address); // The text came in a form, which a reload must not send again.
  keepPasted();
} else {
  const kept = storage.recover();
  for (const id of kept ? ["pasted", "deck", "format"] : []) element(id).value = kept[id];
}
run(true); // A file may have been chosen before this script arrived.
