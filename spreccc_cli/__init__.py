"""The `spreccc` command."""
