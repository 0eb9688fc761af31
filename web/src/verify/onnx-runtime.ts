import { onnxBackend, serve } from "netlathe/runtime";
import * as ort from "onnxruntime-web/wasm";

serve(() => onnxBackend(ort));
