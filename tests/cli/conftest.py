import json
from types import SimpleNamespace

import pytest

from symbolic.cli import main
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import make, num, var
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate

x, y = var("x"), var("y")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")

    def command(*arguments):
        status = main([*map(str, arguments)])
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return command


@pytest.fixture
def write(tmp_path):
    """Writes a proof of 2xy <= x^2 + y^2, or a refutation of exp(x) <= x + 1/3, with some keys replaced."""

    def file(name, true=True, **keys):
        if true:
            claim = Claim(2 * x * y <= x**2 + y**2, (x, y))
            proof = Proof("derivation", [sign(claim.goal, (x - y) ** 2)])
        else:
            claim = Claim(make("exp", x) <= x + num(1) / 3, (x,))
            proof = Proof("counterexample", [], Instance({x: num(2)}))
        path = tmp_path / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(certificate(name, claim, proof) | keys))
        return path

    return file
