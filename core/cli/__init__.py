"""The `lafita` command: a module a subcommand. Each imports its heavy parts only when run."""
