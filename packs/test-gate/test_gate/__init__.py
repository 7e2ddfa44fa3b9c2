"""Keep the agent from finishing while the tests fail."""
