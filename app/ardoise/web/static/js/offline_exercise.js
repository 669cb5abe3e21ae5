// An exercise without a connection: one try, then the solution. Nothing is marked here; the server does that later.

import { focusFirstBox, inputsOf, isEmpty, moveOnWithEnter, offerSymbols } from "./answer_form.js";

/** @typedef {Record<string, string | string[]>} Answers By part, as the API takes them. */

/**
 * @typedef {object} Exercise
 * @property {string} front The statement and the form, as HTML.
 * @property {string} back The right answers and the solution, as HTML.
 * @property {import("./review_exercise.js").Seen} seen It is updated in place.
 * @property {() => boolean} checkOnline If the connection has returned, the server marks what is typed instead.
 * @property {(answers: Answers) => void} commit Stores the answers. They are empty if the learner gave up.
 * @property {() => void} next
 */

/** @param {ParentNode} parent @param {string} selector */
const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {ParentNode} parent @returns {[string, HTMLElement][]} */
const partsOf = (parent) => [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("[data-part]"))].map((part) => [part.dataset.part ?? "", part]);

/** @param {HTMLElement} part */
const isBlank = (part) => inputsOf(part).every(isEmpty);

/** Options count as one text, such as "0,2". @param {HTMLElement} part */
function typedIn(part) {
  const inputs = inputsOf(part);
  const texts = inputs.filter((input) => input.type === "text" || input.checked).map((input) => input.value);
  return inputs[0].type === "text" && texts.length > 1 ? texts : texts.join();
}

/** The parts that are begun. @param {HTMLElement} form @returns {Answers} */
export const answersIn = (form) => Object.fromEntries(partsOf(form).flatMap(([name, part]) => (isBlank(part) ? [] : [[name, typedIn(part)]])));

/** @param {HTMLElement} form @param {Answers} answers */
export function fill(form, answers) {
  // An author may name a part "constructor", which every object inherits.
  for (const [name, part] of partsOf(form).filter(([each]) => Object.hasOwn(answers, each))) {
    const cells = [answers[name]].flat();
    for (const [index, input] of inputsOf(part).entries()) {
      if (input.type === "text") input.value = cells[index] ?? "";
      else input.checked = cells.join().split(",").includes(input.value);
    }
    part.closest("details")?.setAttribute("open", "");
  }
}

/** What the learner put in a part: the labels of its options, or its text with a line for each row. @param {HTMLElement} part */
function ownAnswer(part) {
  const inputs = inputsOf(part);
  if (inputs[0].type !== "text") {
    const picked = [...part.querySelectorAll(":checked + .phrase")].map((label) => label.cloneNode(true));
    return picked.flatMap((label, index) => (index ? [" ; ", label] : [label]));
  }
  const columns = Number(find(part, ".matrix")?.style.getPropertyValue("--columns")) || inputs.length;
  const code = document.createElement("code");
  for (const [index, input] of inputs.entries()) {
    if (index) code.append(index % columns ? " ; " : document.createElement("br"));
    code.append(input.value.trim() || "?");
  }
  return [code, ` ${find(part, ".with-unit > span")?.textContent ?? ""}`];
}

/** Puts the solution in the form's place. @param {HTMLElement} form @param {Exercise} exercise */
function showSolution(form, { back, next }) {
  const working = /** @type {HTMLElement} */ (form.parentElement);
  working.insertAdjacentHTML("afterend", back);
  const panel = /** @type {HTMLElement} */ (working.nextElementSibling);
  const begun = new Map(partsOf(form).filter(([, part]) => !isBlank(part)));
  for (const [name, row] of partsOf(panel)) {
    const part = begun.get(name);
    if (part) find(row, "[data-own]").append(...ownAnswer(part));
    else ("step" in row.dataset ? row : find(row, "[data-own]")).remove();
  }
  find(panel, begun.size ? "[data-if-blank]" : "[data-if-answered]").remove();
  working.remove();
  find(panel, "[data-continue]").addEventListener("click", next);
  panel.focus();
}

/** There is no second try, so a box that was left empty is pointed out once. @param {HTMLElement} form */
function warnsOfEmptyBox(form) {
  const warning = find(form, "[data-warning]");
  const empty = inputsOf(find(form, ".parts")).find(isEmpty);
  if (!empty || warning.textContent) return false;
  empty.closest(".part")?.append(warning);
  warning.textContent = form.dataset.incomplete ?? "";
  empty.focus();
  return true;
}

/**
 * Shows the exercise in `holder`. `advance` is for Enter and Space outside a box.
 * @param {HTMLElement} holder
 * @param {Exercise} exercise
 * @returns {{advance: () => void}}
 */
export function presentOffline(holder, exercise) {
  const { front, seen, checkOnline, commit, next } = exercise;
  holder.innerHTML = front;
  const form = /** @type {HTMLFormElement} */ (find(holder, "form"));
  find(form, "#unsaved").remove(); // No draft is saved from here.
  form.insertAdjacentHTML("beforebegin", seen.hints ?? "");
  fill(form, seen.typed ?? {});

  function handIn() {
    if (seen.isTurned) return;
    Object.assign(seen, { typed: answersIn(form), isTurned: true });
    commit(answersIn(form));
    showSolution(form, exercise);
  }

  form.addEventListener("input", () => {
    seen.typed = answersIn(form);
    find(form, "[data-warning]").textContent = "";
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!warnsOfEmptyBox(form) && !checkOnline()) handIn();
  });
  find(form, "[data-give-up]").addEventListener("click", () => {
    form.reset();
    handIn();
  });
  moveOnWithEnter(form);
  offerSymbols(form);
  if (seen.isTurned) showSolution(form, exercise);
  else focusFirstBox(form);
  return { advance: () => (seen.isTurned ? next() : inputsOf(find(form, ".parts"))[0].focus()) };
}
