// The keys and notices of a review's other pages: a finished exercise, and the end.

import "./address_bar.js";
import { controlFor, isPlainKey } from "./keys.js";
import { passNotice, takeNotice } from "./notice.js";

const status = /** @type {HTMLElement} */ (document.getElementById("status"));

addEventListener("keydown", (event) => {
  const { target } = event;
  if (!(isPlainKey(event) && target instanceof HTMLElement)) return;
  if (target instanceof HTMLInputElement && target.type === "text") return;
  if (event.key === "Enter" && target.closest("a, button, summary")) return;
  const control = controlFor(event);
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) control.click();
});

for (const tool of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-key]"))) {
  const { key = "", notice = "" } = tool.dataset;
  tool.querySelector("button")?.setAttribute("aria-keyshortcuts", key);
  tool.addEventListener("submit", () => passNotice(notice));
}

status.textContent = takeNotice();
