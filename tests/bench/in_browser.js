// Serves targets.py with the back end that its argument names: a line of JSON in, a line of JSON out.

import { createInterface } from "node:readline";

import { openWebRuntime } from "../js/web-runtime.js";

const runtime = await openWebRuntime(process.argv[2]);
try {
  for await (const line of createInterface(process.stdin))
    console.log(JSON.stringify(await runtime.run(JSON.parse(line))));
} finally {
  await runtime.close();
}
