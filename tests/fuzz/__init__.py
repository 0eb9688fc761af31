"""A differential fuzzer: ONNX Runtime runs seeded random graphs before and after netlathe. See docs/checking.md."""
