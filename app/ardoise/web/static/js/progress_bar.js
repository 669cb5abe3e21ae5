// Sending a request whose reply is lines of JSON: the progress of the work, then its outcome.

import { LEARNER_HEADER, noteStatus } from "./api.js";

/** @typedef {{share?: number | null, refusal?: string, address?: string, page?: string, status?: number}} Line */

// The server writes four lines a second, so a silence this long is a connection that died without a word.
const LONGEST_SILENCE_MS = 60_000;

// It is looked up each time, since a page may replace its whole content.
const findBar = () => /** @type {HTMLElement} */ (document.getElementById("working"));

/** An empty stage hides the bar. Screen readers announce each stage, but not each step. @param {string} stage */
export function showProgress(stage, share = 0) {
  const bar = findBar();
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
  bar.hidden = !stage;
  for (const label of document.querySelectorAll("#stage, #working label")) {
    if (label.textContent !== stage) label.textContent = stage;
  }
  /** @type {HTMLProgressElement} */ (bar.querySelector("progress")).value = share;
  /** @type {HTMLElement} */ (bar.querySelector("span")).textContent = share ? percent.format(share) : "";
}

/**
 * Gives the last line, which has no outcome if the connection was lost. An aborted request gives nothing.
 * It is no `fetch`, since that cannot report the progress of an upload.
 * @param {string} address
 * @param {File | URLSearchParams} body
 * @param {string} stage What the server is doing, in words.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Line>}
 */
export function sendWithProgress(address, body, stage, signal) {
  const request = new XMLHttpRequest();
  const { sending = "", waiting = "" } = findBar().dataset;
  const [header = "", learner = ""] = LEARNER_HEADER;
  let silence = 0;
  /** @returns {Line} */
  const lastLine = () => {
    const isLines = request.getResponseHeader("Content-Type")?.startsWith("application/x-ndjson");
    // A page comes instead after a redirect, or from a proxy.
    if (!isLines) return { page: request.responseText, status: request.status };
    return JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
  };
  request.open("POST", address);
  request.setRequestHeader(header, learner);
  request.setRequestHeader("Accept", "application/x-ndjson");
  request.onload = () => noteStatus(request.status);
  if (body instanceof File) {
    request.upload.onprogress = ({ loaded, total }) => showProgress(sending, loaded / (total || 1));
    request.upload.onload = () => showProgress(stage);
  }
  request.onprogress = () => {
    const { share } = lastLine();
    if (share === null) showProgress(waiting);
    else if (share !== undefined) showProgress(stage, share);
    clearTimeout(silence);
    silence = setTimeout(() => request.abort(), LONGEST_SILENCE_MS);
  };
  signal?.addEventListener("abort", () => request.abort());
  showProgress(body instanceof File ? sending : stage);
  return new Promise((resolve) => {
    request.onloadend = () => {
      clearTimeout(silence);
      if (signal?.aborted) return;
      showProgress("");
      resolve(lastLine());
    };
    request.send(body);
  });
}
