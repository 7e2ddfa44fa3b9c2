"""Models of the programs whose effect depends on what is inside a folder or a repository."""
