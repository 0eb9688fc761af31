import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { open } from "netlathe";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "netlathe-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** A path in a new, empty folder. */
export function scratchPath(name) {
  return path.join(fs.mkdtempSync(scratch + path.sep), name);
}

function sampleScript(...words) {
  execFileSync("python", [path.join(root, "tests/python/sample_model.py"), ...words]);
}

/** Writes an ONNX model of six nodes, of which three are needed, and returns its path. */
export function makeSample(dataFile, file = scratchPath("sample.onnx")) {
  sampleScript("make", file, ...(dataFile ? [dataFile] : []));
  return file;
}

/** ONNX's checker accepts the result, it has three nodes, and ONNX Runtime gives the original's outputs. */
export function assertOptimized(original, result) {
  sampleScript("compare", original, result);
}

/** Moves each weight of an ONNX model to a data file of its own. */
export function splitWeights(file) {
  sampleScript("split", file);
}

export function readAsFile(file) {
  return new File([fs.readFileSync(file)], path.basename(file));
}

export async function bytesOf(blobOrStream) {
  return Buffer.from(await new Response(blobOrStream).arrayBuffer());
}

export const openText = (text) => open(Buffer.from(text));

/** An open model in the text form. */
export async function textOf(model) {
  return String(await bytesOf((await model.save({ name: "model.txt" }))[0].stream()));
}
