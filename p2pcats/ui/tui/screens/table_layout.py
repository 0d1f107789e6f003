"""A live game, drawn: the board or the ranking, the prompt, and the cat's words."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from p2pcats.app import GameReport, RoomSnapshot
from p2pcats.ui import wording
from p2pcats.ui.tui.boards import Board
from p2pcats.ui.tui.boards.cards import card_size
from p2pcats.ui.tui.screens import pages, peers
from p2pcats.ui.tui.screens.live_boards import LiveBoards
from p2pcats.ui.tui.widgets import cats, theme
from p2pcats.ui.tui.widgets.canvas import Action, Canvas
from p2pcats.ui.tui.widgets.cats import Mood
from p2pcats.ui.tui.widgets.frame import Frame, Speech, verdict
from p2pcats.ui.tui.widgets.game_log import GameLog
from p2pcats.ui.tui.widgets.ranking import draw_ranking
from p2pcats.ui.tui.widgets.screen import title_bar
from p2pcats.ui.tui.widgets.spans import Text, shortened


@dataclass(frozen=True)
class TableLayout:
    boards: LiveBoards
    history: GameLog
    #: Set once the result may be shown, and with it the room that everyone goes back to.
    report: GameReport | None
    room: RoomSnapshot | None
    refusal: str
    hint: str
    #: Whether the last cards are on show in place of the ranking.
    cards_shown: bool
    show_hand: Action

    def draw(self, canvas: Canvas) -> None:
        game, board, report = self.boards.game, self.boards.board(), self.report
        title_bar(canvas, game.game.title + (f" · {board.heading()}" if board else ""), game.words)
        middle = canvas.part(2, 3, canvas.width - 4)
        if report and report.outcome.culprit:
            cats.says(middle, Mood.CROSS, pages.cheating(report.outcome, report.record))
        elif board is None:
            ready: Text = [(theme.BOLD, "Getting the table ready…")]
            speech = self._result(report) if report else Speech(Mood.SLEEPY, [ready])
            cats.says(middle, speech.mood, [*speech.paragraphs, "", *peers.news(game)])
        else:
            status = wording.proof_status(game.progress.tally, len(game.progress.seats))
            status += f" · {game.spectators} watching" * bool(game.spectators)
            ranking = None
            if report and report.outcome.winners and not self.cards_shown:
                ranking = partial(draw_ranking, outcome=report.outcome, me=self._me())
            frame = Frame(
                board, self._prompt(board), status, self.history, self._speech(board), ranking
            )
            stage = frame.draw(canvas.part(0, 1))
            if words := self._hand_cover_words(board):
                hand = card_size(board.big)[1] + 1
                # It lies where the hand would be. The board under it has only the public view.
                cover = stage.part(1, stage.height - hand, stage.width - 2)
                cover.on_click(self.show_hand)
                cats.says(cover.box(theme.ACCENT).part(1, 0), Mood.SLEEPY, words)

    def _me(self) -> str | None:
        game = self.boards.game
        return game.names[game.people[0]] if len(game.people) == 1 else None

    def _hand_cover_words(self, board: Board[Any]) -> list[Text]:
        game, seat = self.boards.game, self.boards.passing_to
        if seat is not None:
            name = peers.named(game, [seat])
            again = seat == game.has_laptop
            ask = (
                f"{name}, keep the laptop: you are next."
                if again
                else f"Pass the laptop to {name}."
            )
            return [[(theme.BOLD, ask)], f"No peeking! {name}, press m when only you can see."]
        if self.boards.hidden and not (self.report or board.shows_scoring()):
            return [[(theme.BOLD, "Your cards are hidden.")], "Press m to see them again."]
        return []

    def _prompt(self, board: Board[Any]) -> Text:
        boards = self.boards
        if self.refusal:
            mood, style, words = Mood.PUZZLED, theme.BAD, self.refusal
        elif self.report:
            mood, style, words = Mood.CALM, theme.BOLD, self._game_over()
        elif boards.my_turn:
            mood, style, words = Mood.GLAD, theme.BOLD, self.hint or board.prompt()
        elif boards.hidden and boards.mover is not None:
            mood, style, words = Mood.GLAD, theme.BOLD, "Your turn!"
        else:
            mood, style, words = Mood.CALM, "", boards.waiting() or self.history.latest
        return [(theme.CHOSEN if boards.my_turn else theme.ACCENT, mood.face), (style, f" {words}")]

    def _game_over(self) -> str:
        room = self.room
        if room and room.starting:
            return f"Game over. {shortened(room.opener, 20)} is starting the next: press Enter!"
        return "Game over."

    def _speech(self, board: Board[Any]) -> Speech | None:
        if report := self.report:
            return self._result(report)
        if news := list(peers.news(self.boards.game)):
            return Speech(Mood.PUZZLED, news, can_wait=not self.boards.game.knocking)
        if self.boards.game.guided and board.view.seat in board.view.seats:
            return Speech(Mood.CALM, [board.lesson()], can_wait=True)
        return None

    def _result(self, report: GameReport) -> Speech:
        speech = verdict(report.outcome, self._me())
        words = [[(theme.BOLD, report.forfeit)]] if report.forfeit else speech.paragraphs
        trouble: list[Text] = [[(theme.BAD, report.trouble)]] if report.trouble else []
        standings = self.room.standings if self.room else ()
        wins = ", ".join(f"{each.wins} for {shortened(each.name, 16)}" for each in standings)
        tonight = [f"Wins tonight: {wins}."] * any(each.games > 1 for each in standings)
        return Speech(speech.mood, [*words, *trouble, *tonight])
