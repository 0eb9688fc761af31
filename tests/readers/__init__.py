"""libFuzzer on every reader: see docs/fuzzing.md."""
