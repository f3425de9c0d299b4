"""What every other package shares: errors, fields, settings, paging and scopes."""
