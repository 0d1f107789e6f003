"""Whether terms are the ones that a guest was shown. It signs no others."""

from collections.abc import Iterable
from dataclasses import replace

from p2pcats.app.lobby.plan import RoomPlan, changes, rules_change
from p2pcats.errors import Problem
from p2pcats.table.terms import Player, Terms, check_names, unused_name
from p2pcats.text import look_alike_key, without_joiners

#: No table is large enough for a name to be given a higher number.
_HIGHEST_NUMBER = 9


def is_seated(offer: Player, player: Player) -> bool:
    """Whether `player` is our own offer, with at most a number added to its name."""
    if (player.key, player.nonce, player.link) != (offer.key, offer.nonce, offer.link):
        return False
    # The first release takes the joiners out of a name, and so may cut it at another place.
    for spelling in {offer.name, without_joiners(offer.name)}:
        names: list[str] = []
        while len(names) < _HIGHEST_NUMBER:
            names.append(unused_name(spelling, names))
            if look_alike_key(names[-1]) == look_alike_key(player.name):
                return True
    return False


def differences(terms: Terms, shown: RoomPlan | None, offers: Iterable[Player]) -> list[str]:
    """Why these terms must not be signed, in sentences. With none, they may be."""
    if shown is None:
        return ["The waiting room was never shown."]
    offered = as_plan(terms, shown)
    found = changes(shown, offered)
    if terms.players != shown.players and not found:
        found.append("The players, or their order, are not those that were shown.")
    try:
        check_names(terms.players)
    except Problem as problem:
        found.append(f"In the terms, {problem}.")
    offers = list(offers)
    ours = [player for player in terms.players if player.link in {o.link for o in offers}]
    found += [
        f"{offer.name}'s own name, key or nonce is not in the terms as it was sent."
        for offer in offers
        if not any(is_seated(offer, player) for player in ours)
    ]
    if len(ours) > len(offers):
        found.append("The terms give this laptop a seat that it did not ask for.")
    return found


def as_plan(terms: Terms, shown: RoomPlan) -> RoomPlan:
    """The terms as a waiting room would show them, spelled as `shown` is where that is the same."""
    plan = RoomPlan.from_terms(terms, shown.id, shown.opener)
    count = len(terms.players)
    if plan.game is shown.game and shown.rules.spelled(count) == terms.rules.spelled(count):
        return replace(plan, rules=shown.rules)
    return plan


def with_rules_as_spelled(terms: Terms, shown: RoomPlan) -> tuple[RoomPlan, list[str]]:
    """A bare `seating` cannot say whether rounds that equal its seats were set, or the default.

    It was shown as the default. If the terms say that they were set, that is news but no lie.
    """
    spelled = shown.rules.spelled(shown.seats)
    count = len(terms.players)
    if terms.game is shown.game and shown.rules.spelled(count) != spelled == terms.rules.spelled(
        count
    ):
        shown = replace(shown, rules=as_plan(terms, shown).rules)
        return shown, [rules_change(shown)]
    return shown, []
