"""A game as a signed log that every player holds and checks. No sockets, clock or asyncio."""
