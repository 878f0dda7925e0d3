"""Whether the tests can fail: makes one small random fault at a time in a copy of the code, and runs that part's tests.

A fault that goes unnoticed needs a test, unless it changes nothing; then the code has something to spare.
"""

import ast
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

ROOT = Path(__file__).parents[2]
COPIED = ("companion", "calibration", "vision", "tools", "tests", "fixtures", "docs")
CORRECTIONS = "catching_up challenges consequences corrections draft fold overrides"
RULES = "advance checking judging position report seating setup state"
# Each part's files under companion/, and its tests.
PARTS = {
    "rules": (
        ["games/*/rules.py", "games/otto/row.py", "games/otto/scoring.py", *(f"rules/{n}.py" for n in RULES.split())],
        ["tests/games", "tests/rules"],
    ),
    "corrections": ([f"rules/{name}.py" for name in CORRECTIONS.split()], ["tests/rules", "tests/games"]),
    "referee": (["referee/*.py", "games/*/model.py", "games/wordspiel/showdown.py"], ["tests/referee"]),
    "map": (["../vision/table/*.py", "games/otto/stack*.py"], ["tests/vision/table", "tests/referee"]),
}
OPPOSITES: list[tuple[type, type]] = [
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
]
SWAPS: dict[type, type] = dict(OPPOSITES) | {second: first for first, second in OPPOSITES}
PATIENCE_SECONDS = 600  # a fault may make an endless loop


@dataclass(frozen=True)
class Mutant:
    file: Path
    node: ast.expr
    replacement: ast.expr

    def applied(self) -> bytes:
        node, lines = self.node, (ROOT / self.file).read_bytes().splitlines(keepends=True)
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        end = node.end_lineno or node.lineno
        after = lines[end - 1][node.end_col_offset :] + b"".join(lines[end:])
        return before + f"({ast.unparse(self.replacement)})".encode() + after

    def __str__(self) -> str:
        return f"{self.file}:{self.node.lineno}  {ast.unparse(self.node)}  ->  {ast.unparse(self.replacement)}"


def faults(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.Compare(left, [first, *rest], others):
            yield node, ast.Compare(left, [SWAPS[type(first)](), *rest], others)
        case ast.BoolOp(operator, values):
            yield node, ast.BoolOp(SWAPS[type(operator)](), values)
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            yield node, ast.BinOp(left, SWAPS[type(sign)](), right)
        case ast.UnaryOp(ast.Not(), operand):
            yield node, operand
        case ast.Constant(int(value)):
            yield node, ast.Constant(not value if isinstance(value, bool) else value + 1)
        case ast.If(test) | ast.IfExp(test):
            yield test, ast.Constant(False)


def mutants(patterns: list[str]) -> Iterator[Mutant]:
    for path in sorted(path for pattern in patterns for path in (ROOT / "companion").glob(pattern)):
        functions = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.FunctionDef))
        nodes = dict.fromkeys(node for function in functions for line in function.body for node in ast.walk(line))
        yield from (Mutant(path.resolve().relative_to(ROOT), *fault) for node in nodes for fault in faults(node))


def passes(folder: Path, tests: list[str]) -> bool:
    command = [sys.executable, "-m", "pytest", "-xq", "--failed-first", *tests]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    try:
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return run.returncode == 0


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(PARTS)))
@click.option("--count", default=30, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--only", type=int, multiple=True, help="Try just the faults with these numbers.")
def main(part: str, count: int, seed: int, only: tuple[int, ...]) -> None:
    patterns, tests = PARTS[part]
    sample = enumerate(random.Random(seed).sample(list(mutants(patterns)), count))
    trials = [(number, mutant, mutant.applied()) for number, mutant in sample if not only or number in only]
    noticed = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in COPIED:
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", folder)
        if not passes(folder, tests):
            raise click.ClickException("The tests fail with no fault in the code.")
        for number, mutant, source in trials:
            sound = (folder / mutant.file).read_bytes()
            (folder / mutant.file).write_bytes(source)
            missed = passes(folder, tests)
            (folder / mutant.file).write_bytes(sound)
            noticed += not missed
            print(f"{number:3} {'MISSED ' if missed else 'noticed'} {mutant}", flush=True)
    print(f"{part}: {noticed} of {len(trials)} noticed")


if __name__ == "__main__":
    main()
