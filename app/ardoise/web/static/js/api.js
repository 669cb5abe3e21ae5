// Calls to Ardoise's JSON API, in the language of the page.

export class Refusal extends Error {
  constructor({ status, message }) {
    super(message);
    this.status = status;
  }
}

export const TIMEOUT_MS = 20_000;

// Not crypto.randomUUID(), which a phone lacks when it reaches Ardoise without HTTPS.
export const requestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const SIGNED_OUT = 401;

// Whether sending the same request again would change nothing.
export const isFinal = (error) => error instanceof Refusal && error.status < 500 && error.status !== SIGNED_OUT;

// Whom this page was made for: someone else may sign in from another tab.
export const LEARNER_HEADER = ["Ardoise-Learner", document.body.dataset.learner];

// Signing in happens in another tab, so that this one keeps what it holds.
export function noteStatus(status) {
  document.getElementById("signed-out")?.toggleAttribute("hidden", status !== SIGNED_OUT);
}

export async function fetchAsLearner(address, { headers = [], ...options }) {
  const response = await fetch(address, { ...options, headers: [LEARNER_HEADER, ...headers] });
  noteStatus(response.status);
  return response;
}

export async function call(method, path, body, options = {}) {
  const url = new URL(`/api/v1${path}`, location);
  url.searchParams.set("lang", document.documentElement.lang);
  const response = await fetchAsLearner(url, {
    method,
    headers: [["Content-Type", "application/json"]],
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...options,
  });
  const reply = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Refusal(reply.error);
  return reply;
}

// Resolves once the server answers, so that leaving the page does not end on a browser's error.
export const untilReachable = (onSetback) => insist("GET", "/settings", undefined, onSetback);

// Repeats the call until the server accepts or refuses it, through a sign-out too.
// A write carries a request id, so it counts once.
export async function insist(method, path, body, onSetback) {
  for (let waitMs = 500; ; waitMs = Math.min(2 * waitMs, 5000)) {
    try {
      return await call(method, path, body);
    } catch (error) {
      if (isFinal(error)) throw error;
      onSetback(error);
    }
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}
