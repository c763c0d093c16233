import pytest

from symbolic.provers.entries import Entry
from symbolic.theorems import registry

ENTRIES = [Entry(id_, "", "", None) for id_ in ("a/eq-3", "a/eq-3/step", "a/eq-34", "b/lemma-1")]


@pytest.mark.parametrize(
    ("ids", "found"),
    [
        ([], ["a/eq-3", "a/eq-3/step", "a/eq-34", "b/lemma-1"]),
        (["a/eq-3"], ["a/eq-3", "a/eq-3/step"]),
        (["b/", "a/eq-34", "b"], ["a/eq-34", "b/lemma-1"]),
        (["b/lem"], ["b/lemma-1"]),
    ],
)
def test_selection(ids, found):
    assert [entry.id for entry in registry.select(ENTRIES, ids)] == found


@pytest.mark.parametrize("id_", ["b/lema-1", "lemma-1"])
def test_an_unknown_id_names_the_nearest(id_):
    with pytest.raises(registry.UnknownId, match="nearest are b/lemma-1"):
        registry.select(ENTRIES, [id_])


def test_modules_are_found_and_an_id_is_used_once(tmp_path, monkeypatch):
    package = tmp_path / "some_claims"
    package.mkdir()
    text = "from symbolic.provers.entries import Entry\nENTRIES = [Entry({!r}, '', '', None)]"
    for name, content in {"__init__": "", "b": text.format("x/1"), "a": text.format("x/2"), "helper": ""}.items():
        (package / f"{name}.py").write_text(content)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "PACKAGES", ["some_claims"])
    assert [entry.id for entry in registry.all_entries()] == ["x/2", "x/1"]
    (package / "c.py").write_text(text.format("x/1"))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="second claim has the id x/1"):
        registry.all_entries()
