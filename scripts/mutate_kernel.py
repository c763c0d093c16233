"""Mutation testing of the kernel: each small change to a function must fail a test, or be explained.

Usage: uv run python scripts/mutate_kernel.py [MODULE...] [--seconds 2] [--again OUTPUT] [--only FUNCTION...]

It works on a temporary copy, in one process at a time. A mutant meets the tests of `tests/kernel` that call its
function (only its module's, if `OWN_TESTS` names them), quickest first, for that many seconds of CPU. Messages, counts
of work and code outside functions are not mutated. It fails if a survivor is not in `tests/kernel/survivors.toml`.
"""

import argparse
import ast
import builtins
import copy
import gc
import os
import pickle
import resource
import shutil
import signal
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).parent.parent
RULES_FIRST = ["sums", "reduction", "logic", "theorem", "verdicts", "claims", "scalar", "entropy", "types"]
OWN_TESTS = {
    module: tuple(f"tests/kernel/test_{name}.py" for name in names.split())
    for modules, names in {
        "exact limits": "exact arithmetic",
        "intervals": "intervals arithmetic",
        "values": "values",
        "certificate documents text laws": "reading replay",
        "printer statements": "printer replay large values_needed",
        "evaluator weights": "evaluation evaluator sparse_rows values_needed measure_values",
        "measure": "measurable measure_values",
    }.items()
    for module in modules.split()
}
SLOW = [
    "--ignore=tests/kernel/test_mutation.py",
    "--ignore=tests/kernel/test_size.py",
    "--ignore=tests/kernel/test_threads.py",
    "--ignore=tests/kernel/test_printed_statements.py",
    "-k",
    "not share_of_the_library",
]
_PAIRS: list[tuple[type, type]] = []
_PAIRS += [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)]
_PAIRS += [(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.BitAnd, ast.BitOr)]
SWAPS: dict[type, type] = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}
Place = tuple[str, str, int]


def variants(node: ast.AST) -> Iterator[ast.AST]:
    """A dropped condition stays in the code, unevaluated, so that the function keeps its closure."""

    def changed(**fields: Any) -> ast.AST:
        new = copy.copy(node)
        vars(new).update(fields)
        return new

    def constant(value: bool, test: ast.expr) -> ast.expr:
        return ast.BoolOp(
            ast.Or() if value else ast.And(), [ast.Name("ALWAYS" if value else "NEVER", ast.Load()), test]
        )

    if isinstance(node, ast.Compare):
        for k, op in enumerate(node.ops):
            yield changed(ops=[*node.ops[:k], SWAPS[type(op)](), *node.ops[k + 1 :]])
    elif isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in SWAPS:
        yield changed(op=SWAPS[type(node.op)]())
    elif isinstance(node, ast.BoolOp):
        for k, part in enumerate(node.values):
            yield changed(
                values=[*node.values[:k], constant(isinstance(node.op, ast.And), part), *node.values[k + 1 :]]
            )
    elif isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant):
        yield node.operand
    elif isinstance(node, ast.IfExp):
        yield from (changed(test=constant(value, node.test)) for value in (True, False))
    elif isinstance(node, ast.Raise) and node.exc:
        yield ast.Expr(node.exc)


def _children(node: ast.AST, owner: str) -> Iterator[tuple[ast.AST, Callable[[Any], None], str]]:
    """Each node inside a function, how to replace it, and the function's name."""
    if isinstance(node, ast.Raise) or (isinstance(node, ast.Call) and ast.unparse(node.func) == "spend"):
        return
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns") or (field == "args" and isinstance(value, ast.arguments)):
            continue
        for k, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST):
                put = partial(value.__setitem__, k) if isinstance(value, list) else partial(setattr, node, field)
                yield from [(child, put, owner)] if owner else []
                name = child.name if isinstance(child, ast.FunctionDef) else "lambda" * isinstance(child, ast.Lambda)
                yield from _children(child, owner or name)


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _place(code: CodeType) -> Place:
    return code.co_filename, code.co_qualname, code.co_firstlineno


def mutants(path: Path) -> Iterator[tuple[str, dict[CodeType, CodeType]]]:
    """The name of each, and the code that it replaces."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    original = list(_codes(compile(tree, str(path), "exec")))
    seen: Counter[str] = Counter()
    for node, put, owner in list(_children(tree, "")):
        for new in variants(node):
            put(ast.fix_missing_locations(ast.copy_location(new, node)))
            mutated = list(_codes(compile(tree, str(path), "exec")))
            put(node)
            text = f"no {ast.unparse(node)[:60]}" if isinstance(node, ast.Raise) else ast.unparse(new)
            if isinstance(node, ast.UnaryOp):
                text += f" for {ast.unparse(node)}"
            seen[name := f"{path.stem}.{owner}: {text}"] += 1
            name += f" [{seen[name]}]" if seen[name] > 1 else ""
            yield name, {a: b for a, b in zip(original, mutated, strict=True) if a != b}


def forked(job: Callable[[], Any], seconds: float) -> Any:
    """The job's result, or None if it crashed or ran out of time or memory."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
            signal.setitimer(signal.ITIMER_PROF, seconds)
            with open(write, "wb") as pipe:
                pickle.dump(job(), pipe)
        finally:
            os._exit(0)
    os.close(write)
    with open(read, "rb") as answers:
        answer = answers.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def passes(test: pytest.Item) -> bool:
    return not any(report.failed for report in runtestprotocol(test, log=False))


def survey(tests: list[pytest.Item]) -> list[tuple[float, int, set[Place]]]:
    """The tests that pass, quickest first, each with its time and the functions that it calls."""
    found, called = [], set[CodeType]()
    for k, test in enumerate(tests):
        start = time.process_time()
        sys.settrace(lambda frame, *_: called.add(frame.f_code))
        passed = passes(test)
        sys.settrace(None)
        if not passed:
            print(f"{test.nodeid} fails without a mutant", flush=True)
            return []
        found.append((time.process_time() - start, k, {_place(c) for c in called if "kernel" in c.co_filename}))
        called.clear()
    return sorted(found)


class Run:
    """A plugin that takes over once pytest has collected the tests."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.failed = arguments, True
        self.again = arguments.again.read_text(encoding="utf-8") if arguments.again else ""

    def survives(self, changes: dict[CodeType, CodeType], tests: list[pytest.Item]) -> bool:
        vars(builtins).update(ALWAYS=True, NEVER=False)  # as constants, they would let the compiler drop code
        for function in self.functions:
            function.__code__ = changes.get(function.__code__, function.__code__)
        end = time.process_time() + self.arguments.seconds
        return all(passes(test) for test in tests if time.process_time() < end)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        explained = tomllib.loads(Path("tests/kernel/survivors.toml").read_text(encoding="utf-8"))
        known = {name for group in explained["survivors"] for name in group["mutants"]}
        self.functions = [f for f in gc.get_objects() if type(f) is FunctionType and "kernel" in f.__code__.co_filename]
        gc.freeze()
        surveyed = forked(partial(survey, session.items), 600)
        self.failed = not surveyed or session.testsfailed > 0
        for module in self.arguments.modules if surveyed else []:
            tally: Counter[str] = Counter()
            for name, changes in mutants(Path.cwd() / "symbolic" / "kernel" / f"{module}.py"):
                if self.arguments.only and name.partition(":")[0].partition(".")[2] not in self.arguments.only:
                    continue
                if f"\n{module}: " not in self.again or f"SURVIVED {name}\n" in self.again:
                    places = set(map(_place, changes))
                    tests = [session.items[k] for _, k, called in surveyed if places & called]
                    tests = [test for test in tests if test.nodeid.startswith(OWN_TESTS.get(module, ""))]
                    alive = forked(partial(self.survives, changes, tests), self.arguments.seconds + 8)
                    fate = {None: "timed out or crashed", False: "killed"}.get(alive)
                    tally[fate or ("explained" if name in known else "unexplained")] += 1
                    if alive and name not in known:
                        self.failed = True
                        print(f"SURVIVED {name}", flush=True)
            print(
                f"{module}: {tally.total()} mutants",
                *(f"{n} {fate}" for fate, n in tally.items()),
                sep=", ",
                flush=True,
            )
        return True


def main() -> int:
    others = sorted({path.stem for path in (ROOT / "symbolic" / "kernel").glob("[a-z]*.py")} - {*RULES_FIRST})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=[*RULES_FIRST, *others])
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--again", type=Path, help="an earlier run's output: skip the mutants that it killed")
    parser.add_argument("--only", nargs="+", metavar="FUNCTION", help="mutate only the functions with these names")
    run = Run(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        for name in ("symbolic", "tests", "certificates"):
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__"))
        os.chdir(folder)
        sys.path.insert(0, os.getcwd())
        options = ["-qqs", "--tb=no", "--assert=plain", "--noconftest", "-pno:faulthandler"]
        own = [OWN_TESTS.get(module, ()) for module in run.arguments.modules]
        paths = sorted({path for files in own for path in files}) if all(own) else ["tests/kernel"]
        pytest.main([*paths, *SLOW, *options], [run])
    return int(run.failed)


if __name__ == "__main__":
    sys.exit(main())
