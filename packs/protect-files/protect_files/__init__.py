"""Keep secrets unseen and generated files unedited."""
