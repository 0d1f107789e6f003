"""Cat Ass Trophy, for 2 to 5 players. The lowest total wins."""

from p2pcats.games.game import Game
from p2pcats.games.trophy import guide, luck, words
from p2pcats.games.trophy.cards import BY_FACE, COLOURS, DECK, Card, score
from p2pcats.games.trophy.encoding import encode
from p2pcats.games.trophy.moves import MOVES, Dealt, Declare, Knock, Moved, Scored, Swap, move_in
from p2pcats.games.trophy.replay import REPLAY
from p2pcats.games.trophy.rules import TrophyRules
from p2pcats.games.trophy.state import TrophyState
from p2pcats.games.trophy.view import TrophyView

__all__ = [
    "COLOURS",
    "DECK",
    "Card",
    "Dealt",
    "Declare",
    "Knock",
    "Moved",
    "Scored",
    "Swap",
    "TrophyView",
    "score",
]

GAME = Game(
    name=TrophyView.game,
    title="Cat Ass Trophy",
    players=range(2, 6),
    moves=MOVES,
    rules=TrophyRules,
    view=TrophyView,
    start=TrophyState.start,
    read_move=words.read_move,
    phrases=words.phrases,
    narrate=words.narrate,
    describe=words.describe,
    summary=words.summary,
    rulebook=words.rulebook,
    card_name=lambda face: BY_FACE[face].name,
    pitch="swap your way to the cheapest hand",
    goal="Swap cards to make your hand cheap: each different number costs once, and lowest wins.",
    lesson=guide.lesson,
    luck=luck.luck,
    move_in=move_in,
    first_game={"rounds": 1},
    replay=REPLAY,
    encode=encode,
)
