import { serve } from "netlathe/runtime";

serve(async () => (await import("./litert")).liteRtBackend);
