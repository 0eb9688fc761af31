import { optimize } from "netlathe";

import type { Answer, Finished } from "./messages";

function answer(message: Answer): void {
  postMessage(message);
}

/** "net.onnx" gives "net.optimized.onnx", so that a download is not taken for the original. */
function optimizedName(files: File[]): string | undefined {
  const ending = /\.(onnx|tflite|nlg)$/i;
  return files.find((file) => ending.test(file.name))?.name.replace(ending, ".optimized$&");
}

async function run(input: File[]): Promise<Finished> {
  const { files, report } = await optimize(input, {
    name: optimizedName(input),
    onProgress: (progress) => answer({ progress }),
  });
  const downloads = await Promise.all(files.map(async (file) => ({ name: file.name, blob: await file.blob() })));
  return { report, downloads };
}

onmessage = ({ data }: MessageEvent<File[]>) => {
  run(data).then(
    (finished) => answer({ finished }),
    (error: unknown) => answer({ failure: error instanceof Error ? error.message : String(error) }),
  );
};
