import type { Model, OutputFile, SaveOptions } from "netlathe";

import { onProgress } from "./remote";

/**
 * A browser renames a download whose name is taken, and the graph would then find an earlier result's weights.
 * So a model with a data file gets a random tag in both names, unless the user has named that file.
 */
export async function planDownload(model: Model, options: SaveOptions = {}): Promise<OutputFile[]> {
  const files = await model.save(options);
  if (files.length === 1 || options.dataFile) return files;
  const tag = crypto.getRandomValues(new Uint32Array(1))[0].toString(36).padStart(7, "0");
  return model.save({ ...options, name: files[0].name.replace(/\.onnx$/i, `-${tag}$&`) });
}

export async function writeFiles(planned: OutputFile[]): Promise<File[]> {
  const files: File[] = [];
  for (const file of planned) {
    const blob = await file.blob({ onProgress });
    files.push(new File([blob], file.name, { type: blob.type }));
  }
  return files;
}
