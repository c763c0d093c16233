import json

import pytest

from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path


@pytest.mark.parametrize(
    ("slug", "verdict", "value"),
    [
        ("eq-7/n2-4-4", "proved", "12/35"),
        ("eq-8/n2-4-4", "proved", "16/49"),
        ("lemma-1/covariance/n2-4-4", "proved", "4/245"),
        ("eq-7/n4-8-8", "conditional", "1568/6435"),
        ("eq-8/n4-8-8", "conditional", "1024/4225"),
        ("lemma-1/covariance/n4-8-8", "conditional", "544/418275"),
    ],
)
def test_the_certified_values(slug, verdict, value):
    checked = Verifier().file(shipped_path(f"samplewise/{slug}"))
    assert checked.verdict == verdict and checked.statement.endswith(f"= {value}")


def test_the_enumeration_depends_on_the_bits():
    data = json.loads(shipped_path("samplewise/eq-7/n2-4-4").read_text())
    data["claim"]["instance"]["values"][0]["value"][0] = "1"
    with pytest.raises(Rejected, match="is false"):
        Verifier().document(data)
