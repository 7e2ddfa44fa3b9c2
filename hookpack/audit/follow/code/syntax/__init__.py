"""Python and JavaScript source, parsed into the nodes that the machine evaluates."""
