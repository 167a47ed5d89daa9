"""The `joey` command. Nothing else imports this package."""
