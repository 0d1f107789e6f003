"""A league for bots by different authors, with ratings.

It uses the arena's schedule, game loop and saved games. The differences are that the cards stay in
this process while each entry runs in its own, and that every game has a new deal.
"""
