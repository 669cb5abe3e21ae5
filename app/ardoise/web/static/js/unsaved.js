// The editor's unsaved text. Each tab has its own copy, for a reload, and leaves another on the device,
// which the next editor takes over if that tab is closed.

import { requestId } from "./api.js";

function attempt(use) {
  try {
    return use();
  } catch {
    return null; // Storage is full or forbidden: the text then lasts as long as the page.
  }
}

export function unsavedText(name) {
  const key = `${name}/${Date.now()}-${requestId()}`;

  function keep(text) {
    const entry = JSON.stringify({ ...text, key });
    attempt(() => sessionStorage.setItem(name, entry));
    attempt(() => localStorage.setItem(key, entry));
  }

  function forget() {
    attempt(() => sessionStorage.removeItem(name));
    attempt(() => localStorage.removeItem(key));
  }

  function latestOnDevice() {
    const latest = Object.keys(localStorage).filter((other) => `${other}/`.startsWith(`${name}/`)).sort().at(-1);
    return latest && { ...JSON.parse(localStorage.getItem(latest)), key: latest };
  }

  function recover() {
    const text = attempt(() => JSON.parse(sessionStorage.getItem(name)) ?? latestOnDevice());
    if (!text) return null;
    attempt(() => localStorage.removeItem(text.key));
    keep(text);
    return text;
  }

  return { keep, forget, recover };
}
