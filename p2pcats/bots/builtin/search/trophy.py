"""Judges Cat Ass Trophy: each move by the hand and the pool that it leaves."""

from math import sqrt
from operator import attrgetter

from p2pcats.bots.builtin.search.hands import (
    COLOUR_LINES,
    NUMBER_LINES,
    SET,
    bits,
    cheapest,
    lines_of,
    tally,
    tally_within,
)
from p2pcats.bots.builtin.search.judge import Judge, Option
from p2pcats.games import Move
from p2pcats.games.trophy import Card, Moved, Swap, TrophyView, score
from p2pcats.games.trophy.moves import KNOCK, SWAPS

_GAIN = attrgetter("gain")
_LOW = NUMBER_LINES[0] | NUMBER_LINES[1]
#: A knock helps the rivals a little, so players who see that could swap for ever. After this many
#: moves in a round, each further one makes a swap look worse by that many points.
_PATIENT_MOVES = 7
_IMPATIENCE = 0.2
#: A line that may become a set: (promise, line, features that no swap of mine changes).
_Prospect = tuple[int, int, tuple[int, ...]]


class TrophyJudge(Judge[TrophyView]):
    def obvious(self) -> Move | None:
        view = self.view
        moves = view.legal_moves
        if len(moves) == 1:
            return moves[0]
        if view.turns_left == 1:  # nobody moves after me, so only my own score matters
            return min(moves, key=lambda move: score(_after(view.hand, move)))
        return next((move for move in moves if type(move) is Swap and move.declare), None)

    def options(self, thorough: bool = False) -> list[Option]:
        hand, pool = self.view.hand, self.view.pool
        turn = _TurnValues(self)
        if thorough or turn.last:
            swaps = [turn.swap(give, take) for give in hand for take in pool]
        else:
            swaps = turn.promising_swaps()
        return sorted([turn.knock(), *swaps], key=_GAIN, reverse=True)

    def points(self, seat: int) -> float:
        return -sum([points[seat] or 0 for points in self.view.sheet])

    def doubt(self, option: Option | None) -> float:
        later = self.view.rules.spelled(self.view.players)["rounds"] - self.scorings
        if option is None:
            return sqrt(0.25 + 30 * later)
        return sqrt((10 if option.final else 16) + 30 * (later - 1))

    @property
    def scorings(self) -> int:
        return len(self.view.sheet)


class _Rival:
    """What another seat's moves this round say about its hand."""

    def __init__(self, known: tuple[Card, ...], moves: list[Move], unseen: int) -> None:
        self.known = held = bits(known)
        self.gave = gave = bits({move.give for move in moves if type(move) is Swap}) & ~held

        def keenness(line: int) -> int:
            return 3 * (held & line).bit_count() - (gave & line).bit_count()

        self.colour = max(COLOUR_LINES, key=keenness) if held else 0
        self.number = max(NUMBER_LINES, key=keenness) if held else 0
        main = self.colour if keenness(self.colour) > keenness(self.number) else self.number
        self.numbers = lines_of(tally(held & ~main))
        self.features = (
            len(known),
            bool(moves) and moves[-1] == KNOCK,
            min(moves.count(KNOCK), 2),
            cheapest(tally(held & ~main))[9],
            max([move.give.number for move in moves[-1:] if type(move) is Swap], default=0),
            max([move.take.number for move in moves[-1:] if type(move) is Swap], default=0),
            (held & self.colour).bit_count(),
            (held & self.number).bit_count(),
            (unseen & self.colour).bit_count(),
            (unseen & self.number).bit_count(),
        )


class _TurnValues:
    """Rates the moves of one turn, working out only once what they have in common."""

    def __init__(self, judge: TrophyJudge) -> None:
        self.view = view = judge.view
        self.network = judge.network
        self.hand = bits(view.hand)
        self.counts = tally(self.hand)
        self.reach = self.hand | bits(view.pool)  # the same after any swap
        self.unseen = bits(view.unseen)
        self.knocks = view.knocks
        self.last = view.turns_left <= len(view.seats)

        moves = _moves_this_round(view)
        known = view.known
        order = sorted(judge.rivals, key=lambda seat: (seat - judge.seat) % view.players)
        self.rivals = rivals = [_Rival(known[seat], moves[seat], self.unseen) for seat in order]
        self.wanted = 0  # the lines that the rivals after the next one seem to collect
        for rival in rivals[1:]:
            for line in (rival.colour, rival.number):
                self.wanted |= line if (rival.known & line).bit_count() > 1 else 0
        self.colours = self._prospects(COLOUR_LINES)
        self.numbers = self._prospects(NUMBER_LINES)
        played = len(moves[judge.seat])
        self.impatience = _IMPATIENCE * max(played - _PATIENT_MOVES, 0)
        self.shared = (
            1,
            len(rivals),
            min(played, 3),
            min(played, 10),
            min(view.turns_left, 6) if self.last else 0,
            cheapest(tally(self.reach))[9],
            sum([rival.features[2] for rival in rivals]),
            max([max(rival.features[6:8]) for rival in rivals]),
            *rivals[0].features,
        )

    def _prospects(self, lines: list[int]) -> list[_Prospect]:
        """The three lines likeliest to become a set."""

        def promise(line: int) -> int:
            reach = (self.reach & line).bit_count()
            return reach + 2 * (reach >= SET)

        prospects: list[_Prospect] = []
        counts = tally(self.reach)
        ranked = sorted(lines, key=lambda line: promise(line) + 2 * (self.hand & line).bit_count())
        for line in ranked[:-4:-1]:
            reach = (self.reach & line).bit_count()
            features = (
                reach >= SET,
                min(reach, 7),
                cheapest(counts - tally_within(self.reach, line))[4],
                (self.unseen & line).bit_count(),
                max([(rival.known & line).bit_count() for rival in self.rivals]),
                sum([(rival.gave & line).bit_count() for rival in self.rivals]),
            )
            prospects.append((promise(line), line, features))
        return prospects

    def promising_swaps(self) -> list[Option]:
        """Find the best card to take for my worst, then the best to give for that, and so on."""
        hand, pool = self.view.hand, self.view.pool
        worst = min(hand, key=self._use)
        by_take = sorted([(self.swap(worst, take), take) for take in pool], key=_first_gain)
        wanted = by_take[-1][1]
        by_give = [(self.swap(give, wanted), give) for give in hand if give != worst]
        spare = max(by_give, key=_first_gain)[1]
        others = [self.swap(spare, take) for _, take in by_take[-4:-1]]
        return [option for option, _ in by_take + by_give] + others

    def _use(self, card: Card) -> float:
        of_number = (self.hand & NUMBER_LINES[card.number - 1]).bit_count()
        of_colour = (self.hand & COLOUR_LINES[(card - 1) // 8]).bit_count()
        return max(of_number, of_colour) ** 2 - card.number / of_number

    def knock(self) -> Option:
        return self._rate(KNOCK, self.hand, self.counts)

    def swap(self, give: Card, take: Card) -> Option:
        counts = self.counts - (1 << 4 * give.number - 4) + (1 << 4 * take.number - 4)
        return self._rate(SWAPS[give][take], self.hand ^ 1 << give ^ 1 << take, counts)

    def _rate(self, move: Move, hand: int, counts: int) -> Option:
        pool = self.reach ^ hand
        colour, colour_outlook, colour_held = _set_features(self.colours, hand, pool, counts)
        number, number_outlook, number_held = _set_features(self.numbers, hand, pool, counts)
        loose = counts
        if colour or number:
            loose = tally(hand & ~colour & ~number)
        cost = cheapest(loose)[9]
        knocking = move is KNOCK
        knocks = self.knocks + knocking
        final = self.last or knocks >= 2
        rival = self.rivals[0]
        features = (
            self.shared,
            (final, knocks == 1, knocking, cost, cost * final, cost * (knocks == 1)),
            cheapest(counts)[6:9],
            (
                (pool & lines_of(loose)).bit_count(),
                (pool & _LOW).bit_count(),
                (pool & rival.colour).bit_count(),
                (pool & rival.number).bit_count(),
                (pool & rival.numbers).bit_count(),
                (pool & self.wanted).bit_count(),
            ),
            colour_outlook,
            colour_held,
            number_outlook,
            number_held,
        )
        delay = 0 if knocking or final else self.impatience
        return Option(move, self.network(features) - delay, features, final)


def _set_features(
    prospects: list[_Prospect], hand: int, pool: int, counts: int
) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
    """The line of which `hand` has a set, or 0, and two groups of features of its best prospect."""
    best = second = -1
    for prospect in prospects:
        promise = prospect[0] + 2 * (hand & prospect[1]).bit_count()
        if promise > best:
            best, second, (_, line, fixed) = promise, best, prospect
        elif promise > second:
            second = promise
    held = (hand & line).bit_count()
    rest = counts - tally_within(hand, line)
    costs = cheapest(rest)
    whole = held >= SET
    features = (
        held,
        held >= SET - 1,
        whole,
        (SET if whole else held) * fixed[0],
        second,
        costs[3],
        costs[4],
        costs[9],
        (pool & ~line & lines_of(rest)).bit_count(),
    )
    return line * whole, fixed, features


def _after(hand: tuple[Card, ...], move: Move) -> list[Card]:
    if type(move) is not Swap:
        return list(hand)
    return [move.take if card == move.give else card for card in hand]


def _first_gain(pair: tuple[Option, Card]) -> float:
    return pair[0].gain


def _moves_this_round(view: TrophyView) -> list[list[Move]]:
    moves: list[list[Move]] = [[] for _ in range(view.players)]
    for event in reversed(view.history):
        if type(event) is not Moved:
            break
        moves[event.seat].append(event.move)
    return [each[::-1] for each in moves]
