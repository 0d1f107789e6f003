"""Show that each check matters: `python tests/cheats/mutations.py [--quick] [PART OF A NAME]`.

Removes the checks in fair/, table/ and the waiting room from a scratch copy, one at a time, and
demands a failing test for each.

A check is a call of `check_*` made for its refusal alone, each reason in an `if` that raises or
that turns something received away, and each entry in OTHERS. `--quick` tries only LIKELY's tests.
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SECONDS = 900
RECEIVERS = {"receive", "_belongs"}

# By module, the tests most likely to object. The others run only if these do not.
LIKELY = {
    "commitments": ["fair/test_commitments.py"],
    "keys": ["fair/test_keys.py"],
    "mix_proof": ["fair/test_mixing.py"],
    "mixing": ["fair/test_mixing.py"],
    "signing": ["fair/test_signing.py"],
    "dealer": ["cheats/test_moves.py", "cheats/test_commitments.py"],
    "messages": ["table/test_record.py"],
    "poll": ["cheats/test_votes.py", "cheats/test_framing.py"],
    "catch_up": ["table/test_catch_up.py"],
    "node": ["table/test_catch_up.py", "cheats/test_votes.py", "cheats/test_two_stories.py"],
    "repair": ["table/test_catch_up.py", "cheats/test_two_stories.py", "cheats/test_drops.py"],
    "conflict": ["cheats/test_two_stories.py"],
    "comparison": ["cheats/test_two_stories.py"],
    "outcome": ["cheats/test_drops.py", "cheats/test_votes.py"],
    "friends": ["app/test_friends.py"],
    **{
        module: ["cheats/test_waiting_room.py", "app/test_rooms.py"]
        for module in (
            "agreement",
            "display",
            "endings",
            "guest_room",
            "host_room",
            "plan",
            "seating",
        )
    },
    "record": ["table/test_record.py"],
    "referee": ["cheats/test_drops.py", "cheats/test_framing.py"],
    "seat": ["cheats/test_moves.py"],
    "terms": ["table/test_terms.py", "table/test_wire.py", "cheats/test_framing.py"],
    "wire": ["table/test_wire.py", "table/test_record.py"],
}
SUITES = [["fair"], ["cheats", *(f"table/test_{n}.py" for n in ("record", "wire", "secrecy"))]]

# Checks of other shapes: (file, text, the text without the check).
OTHERS = [
    ("fair/signing.py", "Error):\n        return False", "Error):\n        return True"),
    ("fair/signing.py", "signature.startswith(IDENTITY)", "False"),
    ("fair/signing.py", 'digest("signature", purpose, data)', 'digest("signature", data)'),
    ("fair/hashing.py", " if n < limit", ""),
    ("fair/commitments.py", '"commit", context, ', '"commit", '),
    ("fair/mix_proof.py", '"shuffle/statement", context, ', '"shuffle/statement", '),
    ("fair/mix_proof.py", "[t1, t2, ", "[t2, "),
    ("fair/mix_proof.py", "[t1, t2, ", "[t1, "),
    ("fair/mix_proof.py", "t3, t4a, t4b, ", "t4a, t4b, "),
    ("fair/mix_proof.py", "t3, t4a, t4b, ", "t3, t4b, "),
    ("fair/mix_proof.py", "t3, t4a, t4b, ", "t3, t4a, "),
    ("fair/mix_proof.py", ", *t_chain])", "])"),
    ("fair/keys.py", 'hash_to_scalars("shares/weight", statement, len(cards))', "[1] * len(cards)"),
    ("fair/keys.py", "for c in cards]), shares)", "for c in cards]))"),
    ("fair/keys.py", '"key/statement", context, ', '"key/statement", '),
    ("fair/keys.py", '"shares/statement", context, ', '"shares/statement", '),
    ("table/dealer.py", "self.terms.id, epoch, seat, draw", "epoch, seat, draw"),
    ("table/dealer.py", "self.terms.id, epoch, seat, draw", "self.terms.id, seat, draw"),
    ("table/dealer.py", "self.terms.id, epoch, seat, draw", "self.terms.id, epoch, draw"),
    ("table/dealer.py", "self.terms.id, epoch, seat, draw", "self.terms.id, epoch, seat"),
    ("table/dealer.py", "        self._piles = {}\n", ""),
    ("table/referee.py", '"context", self.terms.id, ', '"context", '),
    ("table/referee.py", "len(self.steps), seat)", "seat)"),
    ("table/referee.py", "len(self.steps), seat)", "len(self.steps))"),
    ("table/referee.py", "return message.epoch == self.dealer.epoch", "return True"),
    ("table/referee.py", "message.epoch == step.epoch and ", ""),
    ("table/referee.py", " and not cancelled", ""),
    ("table/referee.py", "listed_once and ", ""),
    ("table/referee.py", "0 < 2 * len(leavers)", "2 * len(leavers)"),
    ("table/referee.py", "2 * len(leavers) < len(seats)", "2 * len(leavers)"),
    ("table/referee.py", "len(agreed) + len(leavers) == len(self.dealer.state.seats)", "True"),
    ("table/referee.py", "self.fits(drop) for", "True for"),
    ("table/referee.py", "*(self.pending.values() if self.blame else ()), ", ""),
    ("table/referee.py", "after its end.\n            self.drops = {}", "after its end."),
    ("table/poll.py", 'signed.is_from(referee.terms.players[ballot.seat].key, "ballot")', "True"),
    ("table/poll.py", "situation == self._situation(leavers)", "True"),
    ("table/poll.py", "return self._referee.heads[-1], self", "return self"),
    ("table/poll.py", ", self._referee.pending.keys() & leavers", ""),
    ("table/poll.py", "leavers = self.standing_vote(seat)", "leavers = half_signed(self.signed())"),
    ("table/poll.py", " if referee.fits(d)", ""),
    ("table/poll.py", "(signed if other < seat else votes)", "votes"),
    ("table/poll.py", "leavers for other in stayers)", "leavers for other in stayers[: seat + 1])"),
    ("table/node.py", "self.poll.has_lapsed(seat.number)", "False"),
    ("table/node.py", " and self._catch_up.allows_drop(leavers)", ""),
    ("table/node.py", "and not self._catch_up.lost\n", "\n"),
    ("table/node.py", "[] if self.unheard else ", ""),
    ("table/node.py", "lost or still_lost", "lost"),
    ("table/node.py", "accepted or conflict is not None", "accepted"),
    ("table/catch_up.py", "peer and peer.holds_nothing_new(self._referee)", "peer and peer.status"),
    ("table/catch_up.py", "self._waiting.remove(seat)", "self._waiting.clear()"),
    ("table/catch_up.py", "self._heard_any and ", ""),
    ("table/catch_up.py", " and not self.lost:", ":"),
    ("table/catch_up.py", " if self._relayed[seat] >= RELAY_TICKS", ""),
    ("table/repair.py", " or self.shared_steps(referee) != self.status.steps", ""),
    ("table/repair.py", "held.issuperset(self.status.held)", "True"),
    ("table/repair.py", "oldest <= len(referee.steps) or ", ""),
    ("table/repair.py", " or self._quiet_ticks > QUIET_TICKS", ""),
    ("table/repair.py", "[conflict.first, conflict.second]", "[]"),
    ("table/repair.py", "shared == self.status.steps < len(referee.steps)", "False"),
    ("table/conflict.py", " or message.table != self._terms.id", ""),
    ("table/conflict.py", "not message.is_from(self._terms.players[rival.seat].key)", "False"),
    ("table/conflict.py", "same_place.id != message.id", "True"),
    ("table/conflict.py", "same_place.id != message.id", "False"),
    ("table/conflict.py", "other and _goes_past(other, message)", "False"),
    ("table/conflict.py", "drop and _goes_past(message, drop)", "False"),
    ("table/conflict.py", "message.step > drop", "message.step >= drop"),
    ("table/conflict.py", "message.epoch, message.seat", "0, message.seat"),
    ("table/comparison.py", "len(held) > 1 and ", "False and "),
    ("table/outcome.py", "step.messages}) == 1", "step.messages}) == 0"),
    ("table/outcome.py", "if referee.steps:", "if True:"),
    ("table/outcome.py", "if referee.steps else", "if True else"),
    ("table/terms.py", " for name in written if _is_plain(name)}", " for name in ()}"),
    ("app/storage/friends.py", "namesakes and holder not in namesakes", "namesakes and not holder"),
    ("app/storage/friends.py", 'seats[seat].status == "new" and ', ""),
    ("app/lobby/agreement.py", "found = changes(shown, offered)", "found = []"),
    ("app/lobby/agreement.py", "terms.players != shown.players", "False"),
    ("app/lobby/agreement.py", "check_names(terms.players)", "pass"),
    ("app/lobby/agreement.py", "if not any(is_seated(offer, player) for player in ours)", "if 0"),
    ("app/lobby/agreement.py", "len(ours) > len(offers)", "False"),
    ("app/lobby/agreement.py", "(player.key, player.nonce,", "(offer.key, player.nonce,"),
    ("app/lobby/agreement.py", "(player.key, player.nonce,", "(player.key, offer.nonce,"),
    ("app/lobby/agreement.py", "look_alike_key(names[-1]) == look_alike_key(player.name)", "True"),
    ("app/lobby/agreement.py", '["The waiting room was never shown."]', "[]"),
    ("app/lobby/plan.py", "if after.game is not before.game:", "if False:"),
    ("app/lobby/plan.py", "after.rules != before.rules", "False"),
    ("app/lobby/plan.py", "_starter(after) != _starter(before)", "False"),
    ("app/lobby/plan.py", "same.name != player.name", "False"),
    ("app/lobby/plan.py", "2 * count > len(self.players) > count", "False"),
    ("app/lobby/guest_room.py", "sender != self.host or ", ""),
    ("app/lobby/guest_room.py", "if news and not context.options.script", "if False"),
    ("app/lobby/guest_room.py", "plan.as_listed(GAMES.get(self._listed_game, plan.game))", "plan"),
    ("app/lobby/guest_room.py", "question.replaced_at < _READING", "question.replaced_at < 0"),
    ("app/lobby/guest_room.py", "elif self._may_sign(question.terms)", "elif True"),
    ("app/lobby/guest_room.py", "if not accept:", "if False:"),
    ("app/lobby/host_room.py", "len(set(keys)) < len(keys)", "False"),
    ("app/lobby/host_room.py", "any(player.link != sender for player in players)", "False"),
    ("app/lobby/host_room.py", "check_signing_key(key)", "pass"),
    ("app/lobby/host_room.py", "not self._settle_claims(sender, keys)", "False"),
    ("app/lobby/host_room.py", "unused_name(offer.name, ", "(lambda name, _: name)(offer.name, "),
    (
        "app/lobby/seating.py",
        "replace(player.offer, nonce=secrets.token_bytes(32))",
        "player.offer",
    ),
    ("app/lobby/display.py", " if vouched else", " if True else"),
    ("app/game/endings.py", "step.outcome and not step.begun", "False"),
    ("games/trophy/state.py", "self._withholder(self.hands)) is not None", "None) is not None"),
]


def checks(tree):
    """Yield (node, the code that disarms it)."""
    receiving = {
        node
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef) and function.name in RECEIVERS
        for node in ast.walk(function)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            if ast.unparse(node.value.func).rpartition(".")[2].startswith("check"):
                yield node, "pass"
        elif isinstance(node, ast.If):
            last = node.body[-1]
            turns_away = node in receiving and ast.unparse(last) in ("return", "return False")
            if isinstance(last, ast.Raise) or turns_away:
                either = isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.Or)
                for reason in node.test.values if either else [node.test]:
                    yield reason, "False"


def mutants(package):
    """Yield (path, what is removed, the source without it)."""
    for path in sorted([*package.glob("fair/*.py"), *package.glob("table/*.py")]):
        source = path.read_bytes()
        lines = source.splitlines(keepends=True)
        for node, disarmed in checks(ast.parse(source)):
            start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
            end = len(b"".join(lines[: node.end_lineno - 1])) + node.end_col_offset
            yield path, ast.unparse(node), source[:start] + disarmed.encode() + source[end:]
    for name, text, without in OTHERS:
        source = (package / name).read_text()
        if text not in source:
            raise SystemExit(f"{name} no longer holds {text!r}: bring OTHERS up to date")
        yield package / name, f"{text!r} -> {without!r}", source.replace(text, without).encode()


def objection(scratch, tests, flags=("-B",)):
    """The first of these tests to fail, if any. -B keeps a mutant's bytecode from outliving it."""
    command = [sys.executable, *flags, "-m", "pytest", "-xq", "--tb=no", "-p", "no:cacheprovider"]
    run = subprocess.run(
        [*command, "-p", "pytest_timeout", *(f"tests/{test}" for test in tests)],
        cwd=scratch,
        env={**os.environ, "PYTHONPATH": str(scratch), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        timeout=SECONDS,
    )
    failed = [line for line in run.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))]
    if run.returncode and not failed:
        raise SystemExit(run.stdout + run.stderr)
    return failed[0].split(" - ")[0] if failed else None


def main(*arguments):
    def suites_for(path):
        likely = [LIKELY[path.stem]] if path.stem in LIKELY else []
        return likely if quick and likely else likely + SUITES[path.parent.name != "fair" :]

    quick, wanted = "--quick" in arguments, set(arguments) - {"--quick"}
    survivors = tried = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ("p2pcats", "tests", "protocol"):
            shutil.copytree(ROOT / name, scratch / name, ignore=lambda *_: ["__pycache__"])
        shutil.copy(ROOT / "pyproject.toml", scratch)
        # The second verifier would object to any changed hash, and hide a missing attack.
        with (scratch / "tests/protocol/agreement.py").open("a") as agreement:
            agreement.write("verify = our_verdict\n")
        chosen = [
            (name, path, mutant)
            for path, check, mutant in mutants(scratch / "p2pcats")
            for name in [f"{path.parent.name}/{path.name}: {check}"]
            if not wanted or any(part in name for part in wanted)
        ]
        every = {test for _, path, _ in chosen for suite in suites_for(path) for test in suite}
        once = sorted(test for test in every if Path(test).parent.name not in every)
        if failed := objection(scratch, once, flags=()):
            raise SystemExit(f"with every check in place: {failed}")
        for name, path, mutant in chosen:
            original = path.read_bytes()
            path.write_bytes(mutant)
            failures = (objection(scratch, suite) for suite in suites_for(path))
            failed = next(filter(None, failures), None)
            path.write_bytes(original)
            print(f"{name}\n    {failed or 'SURVIVED'}", flush=True)
            tried += 1
            survivors += not failed
    print(f"{tried} checks removed, {survivors} unnoticed")
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
