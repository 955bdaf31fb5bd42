"""The `hewal` command."""
