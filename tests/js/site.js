import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { root } from "./support.js";

const subPath = "/some/folder/";
const policy =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
  "connect-src 'self'; manifest-src 'self'";
const types = {
  ".wasm": "application/wasm",
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** A plain static host for the built page, under a sub-path and a strict content security policy. */
export async function serveSite(siteFolder = path.join(root, "build/web")) {
  const strays = [];
  const served = new Set();
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const file = path.join(siteFolder, pathname.slice(subPath.length), pathname.endsWith("/") ? "index.html" : "");
    if (request.method !== "GET" || !pathname.startsWith(subPath) || !fs.existsSync(file)) {
      strays.push(`${request.method} ${pathname}`);
      return response.writeHead(404).end();
    }
    served.add(file);
    const type = types[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Security-Policy": policy }).end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    address: `http://127.0.0.1:${server.address().port}${subPath}`,
    strays,
    served,
    /** What a host that compresses would have sent so far, with each file counted once. */
    compressedBytes: () => [...served].reduce((sum, file) => sum + gzipSync(fs.readFileSync(file)).length, 0),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
