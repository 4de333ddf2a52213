"""The `copydesk` command. Each subcommand has a module here, and a row in `main`."""
