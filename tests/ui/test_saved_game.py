from pathlib import Path

from p2pcats.bots.arena import read_games

SAVED = Path(__file__).parents[1] / "bots" / "format1" / "trophy"


def test_a_game_between_bots_is_replayed_with_every_hand_open(launch):
    saved = next(read_games(SAVED))
    first_views = {}
    for decision in saved.decisions():
        first_views.setdefault(decision.seat, decision.view)
    hands = {seat: " ".join(map(str, view.hand)) for seat, view in first_views.items()}
    mover = saved.decision(1).seat

    teacher = launch("replay", str(SAVED), "--game", "1")
    teacher.see(f"Step 1 of {len(saved.moves) + 1}")
    assert f"chooses: {saved.moves[0]}" in teacher.text
    assert [seat for seat, hand in hands.items() if hand not in teacher.text] == [mover]
    teacher.press("s")
    teacher.see(hands[mover])
    teacher.press("end", "n")
    teacher.see("raised ZeroDivisionError")
    assert f"Step {saved.faults[0].move} of" in teacher.text
    teacher.press("t")
    teacher.see("return 1 / 0")
    teacher.press("q")
    teacher.gone("return 1 / 0")
    teacher.press("end")
    teacher.see("Forfeited by")
    teacher.press("q")
    assert teacher.exit_code() == 0
