import { optimize } from "netlathe";

globalThis.onmessage = async ({ data: { file, rules } }) => {
  const { files, report } = await optimize(file, { rules }).catch((error) => globalThis.postMessage(error.message));
  globalThis.postMessage({ text: await (await files[0].blob()).text(), rules: report.rules });
};
