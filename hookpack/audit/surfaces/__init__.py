"""The places from which the client takes something to run, one module each."""
