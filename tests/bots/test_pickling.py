import io
import random

from p2pcats.bots.process.pickling import RequestDecoder, RequestEncoder
from p2pcats.games import GAMES


def views_of_a_long_round(seed):
    game = GAMES["trophy"]
    match = game.match(2, random.Random(seed), game.rules.read({"rounds": 1, "turn_limit": 300}))
    while not match.over:
        yield match.view(match.turn)
        match.push(match.legal_moves[-1])


def test_a_view_arrives_whole_in_bytes_that_do_not_grow_with_the_game():
    encoder = RequestEncoder()
    first, second = list(views_of_a_long_round(1)), list(views_of_a_long_round(2))
    assert len(first) == 300
    # Then a history that was cut back, and one from another game.
    views = [*first, first[140], second[200]]
    sent = [encoder.encode((print, (view,))) for view in views]
    decoder = RequestDecoder(io.BytesIO(b"".join(sent)))
    assert [view for _, (view,) in iter(decoder.read, None)] == views
    assert len(sent[299]) < 1.2 * len(sent[20])


def test_only_views_are_taken_to_be_unchanged_since_they_were_last_sent():
    encoder, view, growing, sent = RequestEncoder(), next(views_of_a_long_round(1)), [], b""
    for number in range(3):
        growing.append(number)
        sent += encoder.encode((print, (growing,))) + encoder.encode((print, (view,)))
    received = [argument for _, (argument,) in iter(RequestDecoder(io.BytesIO(sent)).read, None)]
    assert received == [[0], view, [0, 1], view, [0, 1, 2], view]
