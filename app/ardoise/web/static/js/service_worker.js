// Answers from the device when the server cannot. It only reads what copies.js has kept, and leaves /api/ alone.
//
// It names no version, so it serves the copies of any. It is no module, since not every browser allows one here.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const PREFIX = "ardoise/";
const EDITION = "Ardoise-Edition";
// This page is stored last, so a cache that has it is complete.
const TODAY = "/offline/today";
const GATEWAY_ERRORS = [502, 503, 504];
const CHANGES_LEARNER = /^\/(sign-in$|join\/|account\/(sign-out|erase)$)/;

/** @typedef {{pageMs: number, healthMs: number}} Timeouts The wait for a page, then for a sign of life. */
const WITH_COPY = { pageMs: 1000, healthMs: 2000 };
const WITHOUT_COPY = { pageMs: 5000, healthMs: 15_000 };
// For this long after a copy had to be served, no page is given the longer wait.
const CUT_OFF_MS = 60_000;
let cutOffUntil = 0;

const cacheNames = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

/** The page from the latest complete set. @param {string | null} address */
async function copyOf(address) {
  if (!address) return undefined;
  for (const cacheName of (await cacheNames()).reverse()) {
    if (await caches.match(TODAY, { cacheName })) return caches.match(address, { cacheName });
  }
}

/** Where the copy of a page would be. @param {URL} url */
function keptAddress({ pathname, searchParams }) {
  if (pathname === "/") return TODAY;
  if (pathname === "/review") return pathname;
  if (pathname === "/course/lesson") return `${pathname}?${new URLSearchParams({ deck: searchParams.get("deck") ?? "" })}`;
  return null;
}

/** @param {string} [spared] A learner's namespace. */
async function dropCopies(spared) {
  const names = (await cacheNames()).filter((name) => name.split("/")[1] !== spared);
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** @param {number} timeoutMs */
const isReachable = (timeoutMs) =>
  fetch("/health", { signal: AbortSignal.timeout(timeoutMs) }).then(
    (reply) => reply.headers.has(EDITION),
    () => false,
  );

/** Ardoise's own 503, such as that of a full disk, says what happened and must be shown. @param {Response} reply */
const isFromGateway = (reply) => GATEWAY_ERRORS.includes(reply.status) && !reply.headers.has(EDITION);

/**
 * The server's reply, or null if it is out of reach. A slow page is awaited as long as the server shows signs of life.
 * @param {Promise<Response>} asked
 * @param {Timeouts} timeouts
 */
async function replyWithin(asked, { pageMs, healthMs }) {
  // Firefox reports a failed preload as a reply.
  const settled = asked.then((reply) => (reply.type === "error" ? null : reply)).catch(() => null);
  /** @type {Response | null | undefined} Undefined while the request is under way. */
  let reply;
  for (let waitMs = pageMs; reply === undefined; waitMs = WITHOUT_COPY.pageMs) {
    reply = await Promise.race([settled, new Promise((resolve) => setTimeout(resolve, waitMs))]);
    if (reply !== undefined) break;
    reply = await Promise.race([settled, isReachable(healthMs).then((isAlive) => (isAlive ? undefined : null))]);
  }
  // If the server is well, this one page has failed, and a page that retries would do so for ever.
  return reply && isFromGateway(reply) && !(await isReachable(healthMs)) ? null : reply;
}

/** @param {FetchEvent} event */
async function openPage({ request, preloadResponse }) {
  /** @type {Promise<Response>} */
  const asked = Promise.resolve(preloadResponse).then((early) => early ?? fetch(request));
  asked.catch(() => {});
  // Storage that fails must not keep the server's page from opening.
  const copy = await copyOf(keptAddress(new URL(request.url))).catch(() => undefined);
  const reply = await replyWithin(asked, copy || Date.now() < cutOffUntil ? WITH_COPY : WITHOUT_COPY);
  if (reply || copy) cutOffUntil = reply ? 0 : Date.now() + CUT_OFF_MS;
  if (!reply) return copy ?? (await copyOf("/offline/page")) ?? asked;
  const learner = reply.headers.get(EDITION)?.split("/")[0];
  if (learner) await dropCopies(learner).catch(() => {});
  return reply;
}

/** A form has no time limit: the server may be at work on it. @param {Request} request */
async function sendForm(request) {
  const reply = await fetch(request).catch(() => Response.error());
  if (reply.type === "error" || isFromGateway(reply)) return (await copyOf("/offline/form")) ?? reply;
  // The connection may be lost before the next page, which would then come from the former learner's copies.
  if (reply.type === "opaqueredirect" && CHANGES_LEARNER.test(new URL(request.url).pathname)) {
    await dropCopies().catch(() => {});
  }
  return reply;
}

/** A file's address names its version or its content, so a copy is never out of date. @param {Request} request */
async function openFile(request) {
  const copy = await caches.match(request.url).catch(() => undefined);
  if (!copy) return fetch(request);
  const range = request.headers.get("Range")?.match(/^bytes=(\d+)-(\d*)$/);
  if (!range) return copy;
  // Safari plays no sound that cannot be fetched in ranges.
  const whole = await copy.blob();
  const start = Number(range[1]);
  const part = whole.slice(start, range[2] ? Number(range[2]) + 1 : whole.size, whole.type);
  const headers = { "Content-Range": `bytes ${start}-${start + part.size - 1}/${whole.size}` };
  return new Response(part, { status: part.size ? 206 : 416, headers: part.size ? headers : {} });
}

/**
 * Another site's form is left to the browser, so that the server sees where it comes from.
 * So is an upload, whose file some browsers lose on its way through a worker.
 * @param {Request} request
 */
const isOwnPlainForm = ({ referrer, headers }) =>
  referrer.startsWith(`${location.origin}/`) && headers.get("Content-Type") === "application/x-www-form-urlencoded";

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== location.origin || pathname.startsWith("/api/")) return;
  if (request.mode !== "navigate") {
    if (request.method === "GET" && /^\/(static\/v-|media\/)/.test(pathname)) event.respondWith(openFile(request));
  } else if (request.method === "GET") event.respondWith(openPage(event));
  else if (isOwnPlainForm(request)) event.respondWith(sendForm(request));
});

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("activate", (event) => {
  // With preloading, the browser asks for a page while the worker is still waking up.
  event.waitUntil(Promise.all([worker.registration.navigationPreload?.enable(), worker.clients.claim()]));
});
