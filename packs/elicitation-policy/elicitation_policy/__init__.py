"""Answers or declines the forms of MCP servers, and keeps passwords and keys out of them."""
