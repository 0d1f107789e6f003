from p2pcats import Bot, hookimpl


class Raiser(Bot):
    def choose(self, view):
        return 1 / 0


@hookimpl
def p2pcats_bots():
    return {"raiser": Raiser}
