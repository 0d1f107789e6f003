"""Make the pictures in docs/images by playing the real program on a pseudo-terminal.

    python -m scripts.capture

Every deal is random, so the cards differ each time. Only the loopback interface is used.
"""

import tempfile
from pathlib import Path

from scripts.photograph import DARK, LIGHT, photograph
from tests.ui.habits import move
from tests.ui.player import Player

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(player: Player, name: str, theme: tuple[str, str] = DARK) -> None:
    IMAGES.mkdir(exist_ok=True)
    path = IMAGES / f"{name}.png"
    photograph(player.screen, theme).quantize(128, method=2).save(path, optimize=True)
    print(f"{path} ({path.stat().st_size // 1024} kB)")


def lobby(homes: Path) -> None:
    with (
        Player(homes / "bo", "host", "happy", "--name", "Bo", "--bots", "greedy"),
        Player(homes / "ann", "--name", "Ann") as ann,
    ):
        ann.see("Bo's table")
        ann.press("up")
        ann.see("Enter join")
        save(ann, "lobby")


def trophy(homes: Path) -> None:
    bots = "search,greedy,random"
    with Player(homes / "ann", "play", "trophy", "--name", "Ann", "--bots", bots) as ann:
        ann.see("Your turn!")
        ann.press("g", "enter", "enter")
        ann.gone("Your turn!")
        ann.see("Your turn!", "Your last turn!")
        ann.press("h")
        ann.see("I would")
        save(ann, "trophy")


def happy(homes: Path) -> None:
    with Player(homes / "cy", "play", "happy", "--name", "Cy", "--bots", "search,greedy") as cy:
        while True:
            answered = cy.bells
            cy.until(lambda answered=answered: cy.bells > answered and "h hint" in cy.text)
            if answered > 1 and "The highest number takes" in cy.text:
                save(cy, "happy", LIGHT)
                return
            move(cy)
            cy.gone("h hint")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for picture in (lobby, trophy, happy):
            picture(Path(folder))
