"""Make the pictures in docs/images by playing the real program on a pseudo-terminal.

    python -m scripts.capture

Every deal is random, so the cards differ each time. Only the loopback interface is used.
"""

import tempfile
from pathlib import Path

from scripts.photograph import DARK, LIGHT, photograph
from tests.ui.habits import back_to_the_room, play_out
from tests.ui.player import Player

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(player: Player, name: str, theme: tuple[str, str] = DARK) -> None:
    IMAGES.mkdir(exist_ok=True)
    path = IMAGES / f"{name}.png"
    photograph(player.screen, theme).quantize(128, method=2).save(path, optimize=True)
    print(f"{path} ({path.stat().st_size // 1024} kB)")


def lobby(homes: Path) -> None:
    with (
        Player(homes / "bo", "host", "happy", "--name", "Bo", "--bots", "search:level=2"),
        Player(homes / "ann", "--name", "Ann") as ann,
    ):
        ann.see("Bo's table")
        ann.press("up")
        ann.see("Enter join")
        save(ann, "lobby")


def trophy(homes: Path) -> None:
    bots = "search:level=2,search:level=3,search:level=5"
    with Player(homes / "ann", "play", "trophy", "--name", "Ann", "--bots", bots) as ann:
        ann.see("Your turn!")
        ann.press("g", "enter", "right", "enter")
        ann.gone("Your turn!")
        ann.see("Your turn!", "Your last turn!")
        ann.press("h")
        ann.see("I would")
        save(ann, "trophy")


def happy(homes: Path) -> None:
    with Player(
        homes / "cy", "play", "happy", "--name", "Cy", "--bots", "search:level=1,search:level=4"
    ) as cy:
        while True:
            answered = cy.bells
            cy.until(lambda answered=answered: cy.bells > answered and "h hint" in cy.text)
            points, cards = map(
                int, cy.find(r"Cy \(you\).*Y \d+ +(\d+)(?: +<:3\)~)? +(\d+)").groups()
            )
            if points > 5 and cards > 2 and "The highest number takes" in cy.text:
                save(cy, "happy", LIGHT)
                return
            cy.press("h")
            cy.see("I would")
            cy.press("enter")
            cy.gone("h hint")
            cy.press("space")


def evening(homes: Path) -> None:
    """Two people and a bot play a short game, which is then reviewed."""
    (rules := homes / "short.toml").write_text("[trophy]\nrounds = 1\nturn_limit = 9\n")
    host = "host", "trophy", "--name", "Di", "--bots", "search:level=2", "--rules", rules
    with Player(homes / "di", *host) as di:
        di.see("waiting room")
        with Player(homes / "ed", "join", "Di", "--name", "Ed", size=(160, 48)) as ed:
            di.see("another laptop")
            di.press("enter")
            play_out(di, ed)
            ed.press("t", "Well played. Happy Cats next?", "enter")
            ed.see("Ed says")
            save(ed, "trophy-won")
            di.press("v")
            di.see("Costly move 1 of 3", "Costly move 1 of 2")
            save(di, "review")
            di.press("q")
            for player in (ed, di):
                back_to_the_room(player)
            di.gone("at the result")
            save(di, "room")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for picture in (lobby, trophy, happy, evening):
            picture(Path(folder))
