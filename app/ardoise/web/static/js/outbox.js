// What the learner has done, kept on this device until the server has it. Any page sends what is left.
//
// Each entry has its own key, so tabs cannot overwrite each other's. Two tabs may send the same entry:
// its request id makes it count once.

import { insist, requestId } from "./api.js";

const PREFIX = `outbox/${document.body.dataset.learner}/`;

// For when storage is full or forbidden: the entry then lasts as long as the page.
const unstored = new Map();
let sending = null;

export const events = new EventTarget();
const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

const keys = () => [...storedKeys(), ...unstored.keys()].sort();
export const size = () => keys().length;

export function add(path, body) {
  const request = { request_id: requestId(), ...body };
  // In order, even if the device's clock is set back.
  const rank = Math.max(Date.now(), ...keys().map((key) => parseInt(key.slice(PREFIX.length)) + 1));
  const [key, entry] = [`${PREFIX}${rank}/${request.request_id}`, JSON.stringify([path, request])];
  try {
    localStorage.setItem(key, entry);
  } catch {
    unstored.set(key, entry);
  }
}

async function sendAll() {
  for (let key; (key = keys()[0]); ) {
    const entry = unstored.get(key) ?? localStorage.getItem(key);
    try {
      if (entry) await insist("POST", ...JSON.parse(entry), (error) => announce("setback", error));
    } catch (refusal) {
      announce("refusal", refusal);
    }
    if (!unstored.delete(key)) localStorage.removeItem(key);
  }
}

// Resolves once nothing is left.
export async function flush() {
  while (size()) await (sending ??= sendAll().finally(() => (sending = null)));
}

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());

flush();
