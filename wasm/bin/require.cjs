// What `require("netlathe")` loads. The package is an ES module, which an older Node cannot require.

try {
  module.exports = require("../dist/node.js");
} catch (cause) {
  if (cause.code !== "ERR_REQUIRE_ESM") throw cause;
  const advice = 'use Node 20.19, 22.12 or later, or write `await import("netlathe")`';
  throw new Error(`netlathe is an ES module, which Node ${process.versions.node} cannot require: ${advice}`, { cause });
}
