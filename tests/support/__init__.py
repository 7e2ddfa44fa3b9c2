"""What tests and benchmarks share: a sandbox, recorded payloads and the real client."""
