"""libFuzzer on every reader: see docs/checking.md."""
