"""The command line: one file per command, and all printing and prompting."""
