import pytest

from p2pcats.games import GAMES
from p2pcats.games.rules import BadRules
from p2pcats.games.rulesfile import MAX_RULES_FILE, read_rules

CLEAN = """\
[trophy]
rounds = 3          # instead of one each
turn_limit = 50

[happy]
tiles = { ball = 3, card = 1, key = 1 }

[happy.balls]
"1-20" = 3
"21-39" = 2
40 = 1
"""


def test_every_key_is_read():
    rules = read_rules(CLEAN.encode())
    assert (rules["trophy"].rounds, rules["trophy"].turn_limit) == (3, 50)
    assert rules["happy"].tiles == ("ball", "ball", "ball", "card", "key")
    assert rules["happy"].balls[1:] == (3,) * 20 + (2,) * 19 + (1,)


def test_every_key_is_optional():
    assert read_rules(b"") == {name: game.rules() for name, game in GAMES.items()}
    assert read_rules(b"happy.tiles.key = 0")["happy"].tiles == ("ball", "ball", "card", "card")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0").replace('"1-20"', "“1-20”"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\v").replace("]\v", "]\u2028"),
        *(CLEAN.replace("one each", f"one{mark}rounds = 7") for mark in "\x85\u2028\u2029"),
        CLEAN.replace('"1-20"', '" 1 - 20 "').replace("21-39", "21–39").rstrip(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rules(saved):
    assert read_rules(saved.encode()) == read_rules(CLEAN.encode())


def test_spelled_rules_read_back_the_same():
    for name, rules in read_rules(CLEAN.encode()).items():
        assert GAMES[name].rules.read(rules.spelled(2)) == rules
        assert rules.changes(2)
        assert not GAMES[name].rules().changes(2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[trophy]\nruonds = 3", "unknown key trophy.ruonds; did you mean rounds?"),
        ("[poker]", "unknown key poker; the keys are trophy and happy"),
        ("happy.tiles.dog = 1", "unknown key happy.tiles.dog"),
        ("trophy = 3", "trophy must be a table"),
        ("trophy.rounds = 0", "trophy.rounds must be a whole number from 1 to 100"),
        ("trophy.rounds = true", "trophy.rounds must be a whole number"),
        ("trophy.turn_limit = 1001", "trophy.turn_limit must be a whole number from 1 to 1000"),
        ("trophy.rounds = 1\ntrophy.Rounds = 2", "trophy.rounds is given twice"),
        ('happy.balls."1-39" = 1', "no ball count for card 40"),
        ('happy.balls = {"1-40" = 1, 7 = 2}', 'happy.balls."7" gives card 7 a second ball count'),
        ('happy.balls."1-40" = 0', 'happy.balls."1-40" must be a whole number from 1'),
        ('happy.balls."0-40" = 1', 'happy.balls."0-40" is not a card'),
        ("happy.tiles.ball = 0", "happy.tiles.ball must be at least 1"),
        ("[trophy\n", "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (MAX_RULES_FILE + 1), "at most 16,384 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_refused_naming_its_key(text, complaint):
    with pytest.raises(BadRules) as caught:
        read_rules(text.encode())
    assert complaint in str(caught.value)


def test_there_must_be_a_tile_for_each_player():
    rules = read_rules(b"happy.tiles = {ball = 1, card = 1, key = 1}")["happy"]
    GAMES["happy"].check(3, rules)
    with pytest.raises(BadRules, match=r"happy\.tiles has 3 tiles, too few for 4"):
        GAMES["happy"].check(4, rules)
