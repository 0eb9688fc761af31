// Holds the model, so that no edit of a large one stalls the page.

import { type Edit, type Model, open, type Options } from "netlathe";

import rules from "./rules";
import { onProgress, serve } from "./shared/remote";
import { planDownload, writeFiles } from "./shared/saving";

export type Calls = typeof calls;

let model: Model;

/** A File can no longer be read once it changes on disk, as it does when the user saves over it. A copy can. */
async function copyOf(file: File): Promise<File> {
  return new File([await new Response(file.stream()).blob()], file.name);
}

const calls = {
  /** If it fails, the model that was open stays. */
  async open(files: File[]) {
    const copies = await Promise.all(files.map(copyOf)).catch(() => undefined);
    model = await open(copies ?? files, { onProgress });
    return { name: model.name, operators: model.operators(), isCopied: copies !== undefined };
  },
  graph: () => model.graph(),
  edit: (edits: Edit[]) => model.edit(edits, { onProgress }),
  optimize: async (options: Options = { rules }) => (await model.optimize({ ...options, onProgress })).rules,
  undo: () => model.undo(),
  weightStatistics: (value: number) => model.weightStatistics(value),
  save: async () => writeFiles(await planDownload(model)),
};

serve(calls);
