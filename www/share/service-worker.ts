/// <reference lib="webworker" />
// Keeps the page working offline.
//
// Releases cannot mix: every file but index.html has a hash of its content in its name, and a release's index.html is
// cached only together with all the files that it refers to.

// The build prepends this constant to the script.
declare const RELEASE: { id: string; files: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;
const { scope } = worker.registration;
// One origin may host several copies.
const CACHE_PREFIX = `densifier ${scope} `;
const CACHE_NAME = CACHE_PREFIX + RELEASE.id;
/** The time that a reload waits for an unresponsive network before it uses the cache. */
const NETWORK_TIMEOUT_MS = 3000;

async function cacheRelease(): Promise<void> {
  const html = await (await fetch("index.html", { cache: "no-cache" })).text();
  // During a deployment the host has parts of two releases. The browser retries on the next visit.
  if (!RELEASE.files.every((file) => html.includes(file))) throw new Error("index.html is from another release.");
  const cache = await caches.open(CACHE_NAME);
  await cache.addAll(RELEASE.files);
  // Some hosts answer a request for a missing file with index.html and the status 200.
  for (const file of RELEASE.files) {
    if ((await (await cache.match(file, { ignoreVary: true }))?.text()) !== html) continue;
    await caches.delete(CACHE_NAME);
    throw new Error(`The host sent index.html in place of ${file}.`);
  }
  await cache.put(scope, new Response(html, { headers: { "content-type": "text/html; charset=utf-8" } }));
  await worker.skipWaiting();
}

/** Deletes the caches of old releases, except the previous one, which open tabs may still use. */
async function deleteOldReleases(): Promise<void> {
  const otherCacheNames = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME);
  await Promise.all(otherCacheNames.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** Fetches the page from the host, so that a new release appears immediately, or else returns the cached page. */
async function fetchPage(request: Request): Promise<Response> {
  const networkResponse = fetch(request, { cache: "no-cache" });
  const cachedResponse = await caches.match(scope, { cacheName: CACHE_NAME });
  if (!cachedResponse) return networkResponse;
  return Promise.race([
    networkResponse.then(
      (response) => (response.status < 400 ? response : cachedResponse),
      () => cachedResponse,
    ),
    new Promise<Response>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS, cachedResponse)),
  ]);
}

async function fetchAsset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(cacheRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOldReleases()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (url === scope || url === `${scope}index.html`) event.respondWith(fetchPage(event.request));
  else if (url.startsWith(`${scope}assets/`)) event.respondWith(fetchAsset(event.request));
});
