import json
import warnings
from fractions import Fraction

import pytest

from radproof import check_files, find
from radproof.check import cache
from radproof.check.tasks import Search
from radproof.codec import Reader, Writer
from radproof.reports.json import as_json
from radproof.terms import Sequent

pytestmark = pytest.mark.usefixtures("light_search")
FILE = """
base = Lemma(claim=mean(D, g) <= {top}, proof=by())
above = Lemma(claim=mean(D, g) <= 5, proof=by(base))
apart = Lemma(claim=2 * mean(S, g) <= Unknown("C"), proof=by())
false = Lemma(claim=mean(D, g) <= mean(S, g))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RADPROOF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def redone(path, **options):
    return [verdict.name for verdict in check_files(path, cache=True, **options) if not verdict.cached]


def test_a_cached_verdict_is_the_same_verdict(theorem_file):
    path = theorem_file(FILE.format(top=1))
    first, second = check_files(path, cache=True), check_files(path, cache=True)
    assert [as_json(v) | {"cached": True} for v in first] == list(map(as_json, second))
    assert list(map(str, first)) == list(map(str, second))


def test_an_edit_redoes_only_what_it_touches(theorem_file):
    assert len(redone(theorem_file(FILE.format(top=1)))) == 4
    assert redone(theorem_file("moved = Space('Y')\n" + FILE.format(top=1))) == []
    assert redone(theorem_file(FILE.format(top=2))) == ["base", "above"]
    assert len(redone(theorem_file(FILE.format(top=2)), seed=1)) == 4


@pytest.mark.usefixtures("light_prover")
def test_an_edited_premise_withdraws_a_cached_proof(theorem_file):
    text = """
        hard = E(exp(mean(S, g) - mean(D, g))) <= exp(1 / (8 * m))
        base = Lemma(claim=hard, proof={})
        above = Lemma(claim=hard, proof=by(base))
        """
    for proof, status in (("cited('Hoeffding')", "proved"), ("None", "gap")):
        assert check_files(theorem_file(text.format(proof)), cache=True, search=False)[1].status == status


def test_another_engine_shares_no_result(theorem_file, monkeypatch):
    path = theorem_file(FILE.format(top=1))
    redone(path, search=False)
    monkeypatch.setattr(cache, "engine_digest", lambda: "0" * 40)
    assert len(redone(path, search=False)) == 4


@pytest.mark.parametrize(
    "damage",
    [
        lambda texts: [text.replace(b'"open"', b'"proved"') for text in texts],
        lambda texts: [text[: len(text) // 2] for text in texts],
        lambda texts: [b"\xff\x00" for _ in texts],
        lambda texts: texts[1:] + texts[:1],
    ],
    ids=["edited", "cut", "binary", "swapped"],
)
def test_a_damaged_cache_is_reported_once_and_changes_no_verdict(theorem_file, folder, damage):
    path = theorem_file(FILE.format(top=1))
    before = [verdict.status for verdict in check_files(path, cache=True, search=False)]
    entries = sorted(folder.glob("results-*/*"))
    for entry, text in zip(entries, damage([entry.read_bytes() for entry in entries]), strict=True):
        entry.write_bytes(text)
    with pytest.warns(cache.CacheWarning, match="damaged"):
        assert [verdict.status for verdict in check_files(path, cache=True, search=False)] == before
    with warnings.catch_warnings(action="error"):
        assert redone(path, search=False) == []


def test_a_cache_that_cannot_be_written_is_only_a_warning(theorem_file, folder, cli):
    folder.write_text("a file is in the way")
    result = cli("check", theorem_file(FILE.format(top=1)), "-k", "base", "--no-search")
    assert result.exit_code == 0 and "warning: results are not kept" in result.stderr


def test_the_last_counterexample_is_tried_first_and_cannot_refute_a_mended_claim(theorem_file, monkeypatch):
    text = "guess = Lemma(claim=mean(D, g) <= mean(S, g) + {})"
    (first,) = check_files(theorem_file(text.format(0)), cache=True)
    run, tried = Search.run, []
    monkeypatch.setattr(Search, "run", lambda task: tried.extend(task.known) or run(task))
    (mended,) = check_files(theorem_file(text.format(1)), cache=True)
    assert list(map(json.loads, tried)) == [first.counterexample.data]
    assert mended.status == "open"


def encoded(value):
    writer = Writer(lambda statement: "key")
    return json.dumps([writer.plain(value), writer.table])


def test_the_codec_keeps_terms_and_their_printed_names(theorem_file):
    statement = find("mine", theorem_file("mine = Lemma(claim=mean(D, lambda odd: g(odd)) >= x)"))
    value = {"terms": (statement.sequent, statement), 1: [Fraction(1, 10**5000), None, 0.1, frozenset("ab")]}
    plain, table = json.loads(encoded(value))
    copy = Reader(table).value(plain, [Sequent], {"key": statement}.get)
    assert copy == value
    assert encoded(copy) == encoded(value) and '"odd"' in encoded(copy)


@pytest.mark.parametrize("tag", ["builtins:print", "Path", "Sequent"])
def test_the_codec_builds_nothing_but_the_records_asked_for(tag):
    with pytest.raises(KeyError, match=tag):
        Reader([]).value([tag, "x"])
