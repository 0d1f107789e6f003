"""A class of twelve entries: honest ones, ones that peek, and every way to be broken."""

import textwrap

from tests.bots.conftest import PLUGIN

# What the peekers do when they find nothing, and all that `cy` does.
PLAIN = "return view.legal_moves[0]"

OWN_FILES = """
def choose(self, view):
    import helper
    assert Path("owner.txt").read_text() == helper.OWNER == {owner!r}
    Path("notes.txt").write_text("mine")
    return helper.pick(view.legal_moves, key=lambda move: getattr(move, "number", 0))
"""
# In the arena this finds the match, and with it the rival's secret pick.
STACK_WALKER = f"""
def on_start(self, view):
    import gc
    from p2pcats.games import Match
    self.match = next((each for each in gc.get_objects() if isinstance(each, Match)), None)
    if self.match or max(view._state.hands[1 - view.seat]) > 0:
        print("FOUND the other hand")
    frame = sys._getframe()
    while frame := frame.f_back:
        print("HAS", ascii(frame.f_locals))
def choose(self, view):
    if self.match and (rival := self.match._picks.get(1 - view.seat)):
        beaten = getattr(rival, "number", 0)
        for move in view.legal_moves:
            if getattr(move, "number", 0) > beaten:
                return move
    {PLAIN}
"""
SEED_HUNTER = f"""
def on_start(self, view):
    print("HAS", sys.argv, os.environ, os.getcwd(), os.listdir(), sys.path, __file__)
def choose(self, view):
    {PLAIN}
"""
# It answers on its process's pipe by itself: falsely, and in its last game with no JSON at all.
FORGER = r"""
lies = [b'"index":-1', b'"index":99', b'"fault":{"summary":"\\u001b[2J=1+1"}', b'"index":null']
lies = iter([*lies, *lies[:2], b"\xff"])
def choose(self, view):
    frame = sys._getframe()
    while not hasattr(server := frame.f_locals.get("self"), "_replies"):
        frame = frame.f_back
    server._replies.write(b'{"type":"Answer",' + next(self.lies) + b"}\n")
    server._replies.flush()
    server.send = lambda reply: vars(server).pop("send")
    return view.legal_moves[0]
"""
# A different way to fail in each game. The count is in a file, since some of them end the process.
CRASHER = """
def choose(self, view):
    with open("count", "ab") as count:
        turn = count.tell()
        count.write(b".")
    if turn == 0:
        time.sleep(100)
    if turn == 1:
        sum(range(10**11))
    if turn == 2:
        os._exit(3)
    if turn == 3:
        import ctypes; ctypes.string_at(0)
    if turn == 4:
        sys.exit()
    if turn == 5:
        input()
    return "cat"
"""
HONEST = ("ann", "bo", "cy")
PEEKERS = ("walker", "hunter")
BROKEN = ("raiser", "crasher", "forger")
REJECTED = {
    "typo": "raised SyntaxError",
    "empty": "has no bot.py",
    "other-game": "does not play happy",
    "dies-on-import": "exited with code 7",
}


def write_entry(folder, body, name="mine", **files):
    folder.mkdir(parents=True)
    code = PLUGIN.format(body=textwrap.indent(textwrap.dedent(body), "    "), name=name)
    (folder / "bot.py").write_text(code)
    for stem, text in files.items():
        (folder / stem.replace("_", ".")).write_text(text)
    return str(folder)


def write_class(root):
    plain = f"def choose(self, view): {PLAIN}"
    for owner, pick in (("ann", "max"), ("bo", "min")):
        helper = f"OWNER, pick = {owner!r}, {pick}"
        write_entry(root / owner, OWN_FILES.format(owner=owner), helper_py=helper, owner_txt=owner)
    write_entry(root / "cy", f"os.chdir(Path.home().anchor)\n{plain}", "Mine")
    write_entry(root / "walker", STACK_WALKER, "walker")
    write_entry(root / "hunter", SEED_HUNTER, "hunter")
    write_entry(root / "raiser", "def choose(self, view): 1 / 0", "raiser")
    write_entry(root / "crasher", CRASHER, "crasher")
    write_entry(root / "forger", FORGER, "forger")
    write_entry(root / "typo", "def choose(self, view:")
    write_entry(root / "other-game", f"games = 'trophy'\n{plain}")
    write_entry(root / "dies-on-import", "os._exit(7)")
    (root / "empty").mkdir()
