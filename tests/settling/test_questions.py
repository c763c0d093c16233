import json

import pytest

from symbolic.settling.questions import Question, file_names, read_file

LINES = [
    {"id": "a", "claim": "x ≤ y", "given": ["x < y"], "integers": ["x", "y"], "note": 1.5},
    {"id": "b", "claim": "\\frac12 > 0"},
]
TEXT = "\n".join(json.dumps(line, ensure_ascii=False) for line in LINES) + "\n"


@pytest.fixture
def read(tmp_path):
    def questions(content):
        path = tmp_path / "claims.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path)

    return questions


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(TEXT.replace("\n", end) for end in ("\r\n", "\r", "\n\n  \n", ",\n")),
        f"```json\n# two claims\n{TEXT}```\n",
        json.dumps(LINES),
        json.dumps(LINES, indent=2),
        "".join(json.dumps(line, indent=2) for line in LINES),
        TEXT.replace('["x < y"]', '"x < y"').replace('["x", "y"]', '"x, y"'),
        TEXT.replace('"given"', '"Givens"'),
    ],
)
def test_each_way_to_save_a_file_gives_the_same_claims(read, content):
    assert [(q.id, q.claim, q.given, q.integers, q.error) for q in read(content)] == [
        ("a", "x ≤ y", ("x < y",), ("x", "y"), ""),
        ("b", "\\frac12 > 0", (), (), ""),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"claim": "x > ', "not valid JSON at column"),
        (b'{"claim": "\\le"}', "backslash twice"),
        (b'{"claim": "\\frac12 > 0"}', "backslash twice"),
        (b'{"claim": "2\\times 3 > 0"}', "backslash twice"),
        (b'{"claim": "x \xb2 > 0"}', "not UTF-8"),
        (b'{"claim": "x > 0"}, "given": "x > 1"}', "not valid JSON at column 19"),
        (b"[]", "expected an object"),
        (b'"x > 0"', "expected an object"),
        (b'{"id": "c"}', '"claim" is missing'),
        (b'{"claim": 3}', '"claim" must be a string'),
        (b'{"claim": "x > 0", "given": {"x > 1": "x > 2"}}', '"given" must be'),
        (b'{"claim": "x > 0", "given": "x > 1", "given": []}', "appears twice"),
        (b'{"claim": "x > 0", "id": []}', '"id" must be'),
        pytest.param(b"[" * 100_000 + b"1", "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_says_why_and_spares_the_others(read, line, cause):
    first, bad, last = read(b'{"claim": "1 > 0"}\n' + line + b'\n{"id": 7, "claim": "2 > 0"}')
    assert cause in bad.error
    assert bad.place.endswith("claims.jsonl, line 2")
    assert (first.id, first.error, last.id, last.claim) == ("line-1", "", "7", "2 > 0")


@pytest.mark.parametrize("content", ["", "\n\n", "[]"])
def test_a_file_without_claims_is_an_error(read, content):
    with pytest.raises(ValueError, match="holds no claim"):
        read(content)


def test_every_id_gets_a_file_of_its_own_in_the_folder():
    ids = ["a/b", "a_b", "../up", "/abs", "..", "c\\d", "x", "X", "x", "x~2", "\0", "é" * 300, "é" * 301, "eq-1.2"]
    names = file_names([Question(id_) for id_ in ids])
    assert len({name.casefold() for name in names}) == len(ids)
    assert not any(set(name) & set("/\\\0") or name[0] == "." or len(name.encode()) > 230 for name in names)
    assert (names[1], names[6], names[-1]) == ("a_b.json", "x.json", "eq-1.2.json")


@pytest.mark.parametrize("indent", [None, 1])
def test_an_object_reads_alike_wherever_the_decoders_window_ends(read, indent):
    for padding in range(880, 1030):
        entry = {"note": " " * padding, "x": [float("-inf"), 1.5e-30, "𝑥", None], "claim": "x > 0", "given": ["x > 1"]}
        found = read(json.dumps(entry, indent=indent) * 2)
        assert [(question.claim, question.given) for question in found] == [("x > 0", ("x > 1",))] * 2


def test_bad_lines_do_not_each_decode_the_whole_file(read, monkeypatch):
    lengths, decode = [], json.JSONDecoder.raw_decode

    def counted(self, text, idx=0):
        lengths.append(len(text))
        return decode(self, text, idx)

    monkeypatch.setattr(json.JSONDecoder, "raw_decode", counted)
    assert all(question.error for question in read('{"claim": "x > 0"]\n' * 2000))
    assert max(lengths) <= 1024


@pytest.mark.parametrize(
    ("key", "value", "meant"),
    [
        *((key, ["x > 0"], "given") for key in ("gvien", "givn", "given2", "assumptions", "Hypotheses", "asumption")),
        *((key, "x > 0", "given") for key in ("where", "such that", "side_conditions", "extraGivens", "domain")),
        *((key, ["n"], "integers") for key in ("intergers", "ints", "integer_vars", "Integers:", "naturals")),
        ("positive", ["x"], "given"),
        ("ranges", {"x": [0, 1]}, "given"),
        ("variables", {"n": "integer"}, "integers"),
        ("claim2", "x > 1", "claim"),
    ],
)
def test_a_key_that_is_meant_for_one_of_ours_is_an_error(read, key, value, meant):
    (question,) = read(json.dumps({"id": "a", "claim": "x >= 0", key: value}))
    assert question.id == "a"
    assert question.error.startswith(f'the key "{key}" is not read; type "{meant}"')


def test_other_keys_are_ignored(read):
    keys = "truth tier source same_as same_given misread also_correct uses level note about readings statement peer"
    notes = dict.fromkeys(keys.split(), "x > 0") | {"witness": {"x": "1"}, "domain": "algebra", "given_by": "a reader"}
    notes |= {"variables": ["x"], "type": "inequality", "claim_id": 3, "proved": True, "timeout": 5}
    (question,) = read(json.dumps({"claim": "x >= 0"} | notes))
    assert (question.claim, question.given, question.error) == ("x >= 0", (), "")
