"""Happy Cats, for 2 to 4 players. The highest score wins."""

from p2pcats.games.game import Game
from p2pcats.games.happy import guide, luck, words
from p2pcats.games.happy.box import COLOURS, card_name
from p2pcats.games.happy.encoding import encode
from p2pcats.games.happy.moves import (
    MOVES,
    Cat,
    Dealt,
    Discard,
    Discarded,
    Drew,
    Ended,
    LaidOut,
    Play,
    Reshuffled,
    Revealed,
    Rolled,
    Take,
    Tile,
    TilesTurned,
    Took,
    TookTile,
    move_in,
)
from p2pcats.games.happy.replay import REPLAY
from p2pcats.games.happy.rules import HappyRules
from p2pcats.games.happy.state import HappyState
from p2pcats.games.happy.view import HappyView

__all__ = [
    "COLOURS",
    "Cat",
    "Dealt",
    "Discard",
    "Discarded",
    "Drew",
    "Ended",
    "HappyView",
    "LaidOut",
    "Play",
    "Reshuffled",
    "Revealed",
    "Rolled",
    "Take",
    "Tile",
    "TilesTurned",
    "Took",
    "TookTile",
]

GAME = Game(
    name=HappyView.game,
    title="Happy Cats",
    players=range(2, 5),
    moves=MOVES,
    rules=HappyRules,
    view=HappyView,
    start=HappyState.start,
    read_move=words.read_move,
    phrases=words.phrases,
    narrate=words.narrate,
    describe=words.describe,
    summary=words.summary,
    rulebook=words.rulebook,
    card_name=card_name,
    pitch="outbid the other cats for balls of your secret colour",
    goal="Bid with your cards for balls: your secret colour counts double, and most points wins.",
    lesson=guide.lesson,
    luck=luck.luck,
    move_in=move_in,
    replay=REPLAY,
    encode=encode,
)
