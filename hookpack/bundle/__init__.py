"""A pack as a set of files: metadata, manifest, signature, and the folder and zip forms."""
