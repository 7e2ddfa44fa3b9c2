"""The judgements that all languages share: what is sent, written, answered or hidden."""
