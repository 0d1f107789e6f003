"""The bot kit. Every command imports this package, so it imports nothing itself."""
