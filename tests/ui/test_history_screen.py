import shutil
from pathlib import Path

SAMPLES = Path(__file__).parents[2] / "protocol" / "samples"


def test_past_games_are_listed_replayed_and_verified_from_the_lobby(launch, tmp_path):
    records = tmp_path / "home" / "records"
    ann = launch("--name", "Ann")
    ann.click("History")
    ann.see("no past game yet")

    records.mkdir(parents=True)
    for day, sample in enumerate(["damaged", "cheated-shuffle", "trophy-fair"], 1):
        shutil.copy(SAMPLES / f"{sample}.p2pcats", records / f"2026-01-0{day}-120000.p2pcats")
    ann.press("q", "h")
    ann.see("3 records to check")
    ann.see("1 file left out")
    ann.find(r"Bo won +Ann \(27\), Bo \(26\)")
    ann.find(r"Who wins Cat Ass Trophy *\n *Bo +█+ 1 of 1 \(100%\) *\n *Ann +░+ 0 of 1")

    ann.press("enter")
    ann.see("Step 1 of")
    ann.press("q", "down", "v")
    ann.see("CHEATED. Bo")
    ann.press("q", "l")
    ann.see("It is damaged")

    # The keys read the record itself, and not what the list remembers of it.
    (records / "2026-01-02-120000.p2pcats").write_bytes(b"changed")
    ann.press("q", "v")
    ann.find(r"does\s+not\s+begin\s+as")
    ann.press("q")
    ann.see("Tables nearby")
