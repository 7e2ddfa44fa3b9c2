"""The client's settings files: reading them as it does, and editing them without loss."""
