// LiteRT ships this as a classic script, and vite.config.js makes a module of it.
declare module "@litertjs/core/wasm/litert_wasm_compat_internal.js" {
  import type { LiteRt } from "@litertjs/core";

  export default function create(settings: {
    locateFile(): string;
    print(line: string): void;
    printErr(line: string): void;
  }): Promise<LiteRt["liteRtWasm"]>;
}
