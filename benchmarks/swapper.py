"""A plugin whose bot never knocks at Cat Ass Trophy, so that a round lasts."""

from p2pcats import Bot, hookimpl


class Swapper(Bot):
    def choose(self, view):
        return view.legal_moves[-1]


@hookimpl
def p2pcats_bots():
    return {"swapper": Swapper}
