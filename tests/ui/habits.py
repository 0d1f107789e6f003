"""How a `Player` gets through a game, by keys and by reading the screen."""

import re
import time

from p2pcats.app.storage.folder import DataFolder
from p2pcats.app.storage.records import Verified, latest_record

_CHOOSING = r"Enter (give|play|keep|take) this"


def confirm(player):
    """Enter, with other keys before it, so that it is never the second of a double press."""
    player.press("right", "left", "enter")


def move(player):
    """Make the move that the cursor is on. It must be the player's turn."""
    balls = re.search(r"Take (\d) balls", player.text)
    for _ in range(int(balls[1]) if balls else 2 if "Enter give" in player.text else 1):
        confirm(player)


def back_to_the_room(player):
    player.see("Game over")
    player.press("r")
    player.see("· waiting room")


def standings(player):
    """Tonight's, as {name: (wins, games)}."""
    found = re.findall(r"\d (\w+) +won (\d+) of (\d+)", player.text)
    return {name: (int(wins), int(games)) for name, wins, games in found}


def play_out(*players, turn=move):
    """Play to the end, skipping every pause. The bell tells one turn from the next."""
    answered = dict.fromkeys(players, 0)
    skipped = dict.fromkeys(players)
    playing, deadline = list(players), time.monotonic() + 200
    while playing:
        time.sleep(0.02)
        for player in list(playing):
            text = player.look()
            assert time.monotonic() < deadline, f"The game does not end:\n{text}"
            if "Game over" in text:
                playing.remove(player)
            elif player.bells > answered[player] and re.search(_CHOOSING, text):
                answered[player] = player.bells
                turn(player)
            elif skipped[player] != text and re.search("Space skip|Enter go on", text):
                skipped[player] = text
                player.press("space")


def final_scores(player):
    scores = player.find(r"Final scores: (.*)\.")[1]
    return [int(part.split()[0]) for part in scores.split(", ")]


def recorded(player):
    home = DataFolder(player.home)
    return Verified(home, latest_record(home)).outcome


def trophy_hand(player, row=" Your "):
    """The cards in the row that starts with `row`, such as "R3"."""
    y = next(y for y, line in enumerate(player.lines) if line.startswith(row))
    numbers, marks = (player.lines[line][6:60] for line in (y, y + 1))
    pairs = zip(re.findall("[A-Z]", marks), re.findall("[1-8]", numbers), strict=True)
    return [letter + number for letter, number in pairs]


def table_words(player):
    return player.find(r"table words: (\w+ \w+ \w+ \w+)")[1]
