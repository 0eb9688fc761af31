// Keeps the whole site for use without a network. vite.config.js puts `site` in front of this script.
/* global self, caches, site */

// Copies of the site in other folders of the origin have caches of their own.
const prefix = `netlathe ${self.registration.scope} `;
const cacheName = prefix + site.version;

async function store() {
  const cache = await caches.open(cacheName);
  // The name of an asset changes with its content, so the browser's copy of it is good.
  await cache.addAll(
    site.files.map((file) => new Request(file, { cache: file.startsWith("assets/") ? "default" : "no-cache" })),
  );
}

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  }
  await self.clients.claim();
}

async function answer(event) {
  const cache = await caches.open(cacheName);
  // A page is stored under the address of its folder.
  const address = event.request.url.replace(/\/index\.html([?#].*)?$/, "/");
  const stored = await cache.match(address, { ignoreSearch: true, ignoreVary: true });
  if (stored) return stored;
  const folder = address.replace(/([?#].*)?$/, "/");
  if (event.request.mode === "navigate" && (await cache.match(folder))) return Response.redirect(folder);
  const response = await fetch(event.request);
  const isAsset = event.request.url.startsWith(`${self.registration.scope}assets/`);
  if (response.ok && isAsset) event.waitUntil(cache.put(event.request, response.clone()));
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event)));
