// Runs ONNX models in onnxruntime-web, in headless Chromium. A tensor is { type, dims, data }, with base64 data.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const distribution = fileURLToPath(new URL("../../node_modules/onnxruntime-web/dist", import.meta.url));

/** The package has two WebGPU back ends: `onnxruntime-web/webgpu` loads one in C++, and `onnxruntime-web` JSEP. */
const backEnds = {
  wasm: { script: "ort.wasm.min.mjs", provider: "wasm" },
  webgpu: { script: "ort.webgpu.min.mjs", provider: "webgpu" },
  jsep: { script: "ort.min.mjs", provider: "webgpu" },
};

/** Serves an empty page, the runtime, and what `files` maps an address to. */
async function serve(files) {
  const server = http.createServer((request, response) => {
    if (request.url === "/") return response.writeHead(200, { "Content-Type": "text/html" }).end();
    const file = files.get(request.url) ?? path.join(distribution, path.basename(request.url));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    const type = file.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    fs.createReadStream(file).pipe(response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

/** Runs in the page, before the runtime binds the console. */
function collectLog() {
  globalThis.log = [];
  for (const level of ["log", "warn", "error"]) console[level] = (line) => globalThis.log.push(String(line));
}

/** Runs in the page. */
async function runInPage({ script, provider, models, feed, seconds }) {
  const ort = await import(`/${script}`);
  ort.env.wasm.numThreads = 1;
  const arrays = {
    bool: Uint8Array,
    float16: Uint16Array,
    float32: Float32Array,
    float64: Float64Array,
    int8: Int8Array,
    int32: Int32Array,
    int64: BigInt64Array,
    uint8: Uint8Array,
  };
  const decode = ({ type, dims, data }) =>
    new ort.Tensor(type, new arrays[type](Uint8Array.fromBase64(data).buffer), dims);
  const encode = ({ type, dims, data }) => ({
    type,
    dims,
    data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength).toBase64(),
  });
  const decodeFeed = () => Object.fromEntries(Object.entries(feed).map(([name, tensor]) => [name, decode(tensor)]));
  const bytesOf = async (address) => (await fetch(address)).bytes();
  const timed = async (times, work) => {
    const started = performance.now();
    const result = await work();
    times.push((performance.now() - started) / 1000);
    return result;
  };

  const results = [];
  const runnable = [];
  for (const [model, ...dataFiles] of models) {
    const result = { loads: [], runs: [], log: (globalThis.log = []) };
    results.push(result);
    const bytes = await bytesOf(model);
    const externalData = [];
    for (const address of dataFiles) {
      externalData.push({ path: decodeURI(address.split("/").pop()), data: await bytesOf(address) });
    }
    const load = (options) =>
      ort.InferenceSession.create(bytes, { executionProviders: [provider], externalData, ...options });
    try {
      const session = await load({ logSeverityLevel: 0, enableProfiling: true });
      const inputs = decodeFeed();
      const outputs = await session.run(inputs);
      result.outputs = session.outputNames.map((name) => encode(outputs[name]));
      session.endProfiling();
      await session.release();
      runnable.push({ result, load, inputs });
    } catch (error) {
      result.failure = String(error.message ?? error);
    }
    result.log = result.log.filter((line) => /VerifyEachNode|_kernel_time/.test(line));
  }
  // The models take turns, so that all meet the same load on the machine.
  for (let round = 0, spent = 0; seconds > 0 && runnable.length > 0 && (round < 3 || spent < seconds); round++) {
    for (const { result, load, inputs } of runnable) {
      const session = await timed(result.loads, () => load({ logSeverityLevel: 4 }));
      for (let run = 0; run < 3; run++) await timed(result.runs, () => session.run(inputs));
      await session.release();
      spent += result.loads.at(-1) + 3 * result.runs.at(-1);
    }
  }
  return results;
}

/** From the placements that the runtime logs while it loads, and from its profile of the first run. */
function readLog(lines) {
  const fallbacks = [];
  let isOnCpu = false;
  for (const line of lines) {
    const heading = /(All nodes|Node\(s\)) placed on \[(\w+)\]\. Number of nodes: (\d+)/.exec(line);
    const entry = /\] {3}(\w+) \((.*)\)/.exec(line);
    if (heading) isOnCpu = heading[2] === "CPUExecutionProvider";
    // With one provider, it only counts them.
    if (isOnCpu && heading?.[1] === "All nodes") fallbacks.push(...Array(Number(heading[3])).fill({}));
    if (isOnCpu && entry) fallbacks.push({ operator: entry[1], node: entry[2] });
  }
  const countRun = (operator) => lines.filter((line) => new RegExp(`"op_name" *: *"${operator}`).test(line)).length;
  return { fallbacks, copies: countRun("Memcpy"), transposes: countRun("Transpose") };
}

export async function openWebRuntime(backEnd) {
  const files = new Map();
  const server = await serve(files);
  const browser = await chromium.launch({
    executablePath: process.env.NETLATHE_BROWSER,
    args: ["--enable-unsafe-webgpu"],
  });
  const page = await browser.newPage();
  await page.addInitScript(collectLog);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const offer = (file, index) => {
    const address = `/${index}/${encodeURI(path.basename(file))}`;
    files.set(address, file);
    return address;
  };
  return {
    /**
     * Each model is a list of paths: its own, then those of its data files. Gives for each a `failure` or `outputs`,
     * what `readLog` finds, and the times of the `loads` and `runs` that fit in about `seconds`.
     */
    async run({ models, feed, seconds = 0 }) {
      const addresses = models.map((paths, index) => paths.map((file) => offer(file, index)));
      const results = await page.evaluate(runInPage, { ...backEnds[backEnd], models: addresses, feed, seconds });
      // A failure may leave the runtime in the middle of a run.
      if (results.some((result) => result.failure)) await page.reload();
      return results.map(({ log, ...result }) => ({ ...result, ...readLog(log) }));
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
