// Has the package verify a result. The page loads this, and the runtime, only on request.

import "./runtimes";

import { verify } from "netlathe";

import { reasonOf } from "../format";
import type { Answer, Comparison } from "./messages";

const tell = (answer: Answer) => postMessage(answer);

onmessage = async ({ data: { original, result, samples, options } }: MessageEvent<Comparison>) => {
  try {
    const verification = await verify(original, result, {
      madeWith: options,
      inputsFrom: samples,
      onProgress: ({ stage, fraction }) => stage === "verify" && tell({ fraction }),
    });
    tell({ verification });
  } catch (error) {
    tell({ failure: reasonOf(error) });
  }
};
