import json

import pytest
from flint import fmpq

from symbolic.learning.problems.problem_files import load_problem
from symbolic.learning.problems.reading import problem_from
from symbolic.system.fields import BadProblem

JSON = '{\n"n": 2,\n"p": [0.1, "9/10"],\n"loss": [[0, 1], [0.25, 0]],\n"learner": {"kind": "gibbs", "beta": 2}\n}\n'
TOML = 'n = 2\np = [0.1, "9/10"]\nloss = [[0, 1], [0.25, 0]]\n[learner]\nkind = "gibbs"\nbeta = 2\n'
BASE = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": "erm"}


def read(tmp_path, content):
    path = tmp_path / "problem.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return problem_from(load_problem(path))


@pytest.mark.parametrize("clean", [JSON, TOML])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: f"```\n# a note\n{text}```\n",
        lambda text: text.replace("gibbs", " Gibbs"),
        lambda text: text.replace("0]]", "0,],]"),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, clean, change):
    problem = read(tmp_path, change(clean))
    assert (problem.n, problem.p, problem.learner.beta) == (2, (fmpq(1, 10), fmpq(9, 10)), 2)
    assert problem.loss == ((0, 1), (fmpq(1, 4), 0))


def test_a_comment_mark_inside_a_name_is_part_of_the_name(tmp_path):
    assert read(tmp_path, JSON.replace('"n"', '"symbols": ["a#1", "b//,]"], "n"')).symbols == ("a#1", "b//,]")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no problem"),
        (JSON[:-3], "ends too early"),
        (JSON + JSON, "line 7, column 1: a file holds one problem"),
        (JSON.replace('"9/10"', "9/10"), 'line 3.*put a fraction in quotes, as in "9/10"'),
        (TOML.replace('"9/10"', "9/10"), 'line 2.*put a fraction in quotes, as in "9/10"'),
        (JSON.replace('"n": 2', '"n": 2, "n": 3'), "the key 'n' appears twice"),
        (JSON.replace('"n": 2', '"n": ' + "9" * 5000), "n: .* is too long"),
        (JSON.replace("0.25", "NaN"), r"loss\[1\]\[0\]: 'NaN' is not a finite number"),
        (TOML.replace("0.25", "inf"), r"loss\[1\]\[0\]: Infinity is not a finite number"),
        ('{"n": ' + "[" * 100_000, "nested too deeply"),
        (TOML.encode() + b"# \xe9", "not UTF-8 text, at line 7"),
        (TOML + "range = [0, 2]", r"put it above \[learner\]"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(BadProblem, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"p": ["1/2", "2/5"]}, "p: the probabilities sum to 9/10, not 1"),
        ({"p": ["3/2", "-1/2"]}, r"p\[1\]: the probability '-1/2' is negative"),
        ({"loss": [[0, 2], [1, 0]]}, r"loss\[0\]\[1\]: 2 lies outside the range \[0, 1\]"),
        ({"loss": [[0, 1], [1]]}, r"loss\[1\]: expected 2 entries"),
        ({"learner": [[1, 0]] * 3}, r"expected 2\^2 = 4 rows .* found 3"),
        ({"learner": [[1, 0]] * 3 + [[1, 1]]}, r"learner\[3\].*sum to 2"),
        ({"learner": {"kind": "gibs"}}, "did you mean 'gibbs'"),
        ({"prio": [1, 0]}, "did you mean 'prior'"),
        ({"n": 10**30}, "n: .* is beyond the limit"),
        ({"n": 0}, "n: expected a whole number, at least 1"),
        ({"range": [1, 1]}, "must be below the second"),
    ],
)
def test_a_bad_problem_is_refused_with_the_place_and_the_cause(change, message):
    with pytest.raises(BadProblem, match=message):
        problem_from(BASE | change)


def test_names_may_stand_for_positions():
    loss = {"optimist": {"rain": 1, "sun": 0}, "pessimist": {"sun": 1, "rain": 0}}
    named = {"n": 1, "p": {"sun": "3/4", "rain": "1/4"}, "loss": loss}
    problem = problem_from(named | {"learner": lambda sample: {"optimist" if sample == ("sun",) else "pessimist": 1}})
    assert problem.loss == ((0, 1), (1, 0))
    assert [problem.learner.row((z,)) for z in (0, 1)] == [[1, 0], [0, 1]]


def test_erm_shares_ties_and_gibbs_uses_the_mean_risk():
    assert problem_from(BASE).learner.row((0, 1)) == [fmpq(1, 2)] * 2
    row = problem_from(BASE | {"learner": {"kind": "gibbs", "beta": 1}}).learner.row((0, 0))
    assert float(row[0] / row[1]) == pytest.approx(2.718281828459045)


def test_the_partition_learner_keeps_the_sample_as_a_block():
    problem = problem_from({"n": 2, "learner": {"kind": "partition", "d": 3}})
    assert problem.hypothesis_count == 105
    assert sorted(set(problem.learner.row((5, 2)))) == [0, fmpq(1, 15)]
    assert set(problem.learner.row((2, 2))) == {fmpq(1, 105)}


@pytest.mark.parametrize("key", ["prior", "Range", "priors"])
def test_a_key_beside_the_problem_of_a_record_is_not_dropped(tmp_path, key):
    path = tmp_path / "record.json"
    path.write_text(json.dumps({"id": "a", "problem": {"n": 2}, key: [0, 1]}))
    with pytest.raises(ValueError, match=f"'{key}' stands beside the problem"):
        load_problem(path)
