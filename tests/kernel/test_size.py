"""The kernel stays small enough to read, and trusts no library but flint."""

import ast
import io
import sys
import tokenize
from pathlib import Path

import symbolic.kernel

KERNEL = Path(symbolic.kernel.__file__).parent
SOURCES = [path.read_text(encoding="utf-8") for path in KERNEL.rglob("*.py")]
NODES = [node for source in SOURCES for node in ast.walk(ast.parse(source))]


def code_lines(source):
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    code = (token for token in tokens if token.string.strip() and token.type != tokenize.COMMENT)
    lines = {line for token in code for line in range(token.start[0], token.end[0] + 1)}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            lines -= set(range(node.lineno, node.end_lineno + 1))
    return len(lines)


def test_the_kernel_has_at_most_4000_lines_of_code():
    assert code_lines('"""Text."""\n\n# comment\nx = (\n    1\n)\n') == 3
    words = [line for line in (KERNEL / "vocabulary.toml").read_text("utf-8").splitlines() if line.startswith('"')]
    assert 0 < sum(map(code_lines, SOURCES)) + len(words) <= 4000


def test_the_kernel_imports_only_the_standard_library_and_flint():
    names = {alias.name for node in NODES if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in NODES if isinstance(node, ast.ImportFrom)}
    outside = {name.split(".")[0] for name in names if not name.startswith("symbolic.kernel")}
    assert outside - sys.stdlib_module_names == {"flint"}


def test_the_kernel_has_no_float_and_no_assert():
    assert not any(isinstance(node, ast.Assert) or isinstance(getattr(node, "value", 0), float) for node in NODES)
