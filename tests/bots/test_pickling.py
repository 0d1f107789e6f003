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
    assert max(map(len, sent[250:300])) < 1.2 * max(map(len, sent[10:60]))


def test_a_list_is_not_taken_to_be_unchanged_since_it_was_last_sent():
    encoder, view, growing, sent = RequestEncoder(), next(views_of_a_long_round(1)), [], b""
    for number in range(3):
        growing.append(number)
        sent += encoder.encode((print, (growing,))) + encoder.encode((print, (view,)))
    received = [argument for _, (argument,) in iter(RequestDecoder(io.BytesIO(sent)).read, None)]
    assert received == [[0], view, [0, 1], view, [0, 1, 2], view]


def test_views_of_any_games_arrive_with_equal_states_whatever_a_bot_did_to_the_last():
    rng, views = random.Random(1), []
    for game in [*GAMES.values()] * 2:
        match = game.match(3, rng)
        while not match.over:
            views.append(match.view(match.turn))
            match.push(rng.choice(match.legal_moves))
        views.append(match.view(0))
    encoder = RequestEncoder()
    decoder = RequestDecoder(io.BytesIO(b"".join(encoder.encode((print, (v, 5))) for v in views)))
    for view in views:
        _, (arrived, seconds) = decoder.read()
        assert (type(arrived), vars(arrived), seconds) == (type(view), vars(view), 5)
        arrived._state.hands[arrived.seat].clear()
        arrived._state.history.append("noise")
