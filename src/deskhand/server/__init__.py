"""Carries tool calls over MCP."""
