import pytest

from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.language.patterns import Pattern


def ids(run, *queries):
    return [row["id"] for row in run("lemmas", *queries, "--all", "--json").records]


def test_a_word_finds_the_lemmas_of_that_name_first(run):
    names = [row["name"] for row in run("lemmas", "jensen", "--all", "--json").records]
    is_named = ["Jensen" in name for name in names]
    assert sum(is_named) > 5 and is_named == sorted(is_named, reverse=True)


def test_the_spellings_of_a_name_find_the_same(run):
    assert ids(run, "Hölder") == ids(run, "hoelder") == ids(run, "HOLDER") != []


def test_each_query_narrows_the_list(run):
    assert set() < {*ids(run, "pinsker", "TV(P, Q) <= _")} < {*ids(run, "TV(P, Q) <= _")}


def test_the_statement_is_the_kernels(run):
    row = run("lemmas", "pinsker", "--json").records[0]
    assert row["statement"] == Verifier().file(shipped_path(row["id"])).statement


def test_a_long_list_is_cut_and_says_so(run):
    result = run("lemmas", "--json")
    assert len(result.records) == 20 and "more match" in result.err


def test_no_match_and_a_bad_pattern(run):
    assert "no lemma matches" in run("lemmas", "xyzzy").err
    result = run("lemmas", "E(X <= _")
    assert result.status == 2 and "do not pair" in result.err


@pytest.mark.parametrize(
    ("pattern", "formula", "matches"),
    [
        ("E(X)^2 <= _", "E(f[x], x ~ mu)^2 <= E(f[x]^2, x ~ mu)", True),
        ("_ >= E(X)^2", "E(f[x], x ~ mu)^2 <= E(f[x]^2, x ~ mu)", True),
        ("E(X)^2 >= _", "E(f[x], x ~ mu)^2 <= E(f[x]^2, x ~ mu)", False),
        ("log(E(_))", "E(log(Y)) <= log(E(Y + 1))", True),
        ("exp(E(_))", "E(log(Y)) <= log(E(Y + 1))", False),
        ("KL(P || Q)", "KL(law(X) || Q) >= 0", False),
        ("KL(_ || Q)", "KL(law(X) || Q) >= 0", True),
    ],
)
def test_patterns(pattern, formula, matches):
    assert Pattern(pattern).matches(formula) == matches
