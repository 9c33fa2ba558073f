import pytest

from tests.support.forgery_cases import CASES, HONEST


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_history_has_no_failure(library, name):
    export, kept = HONEST[name]()
    report = library.verify(export, kept)
    assert report["failures"] == []
    assert report["kept"] == len(set(kept.split()))


@pytest.mark.parametrize("name", CASES)
def test_each_cheat_is_caught_and_named(library, name):
    case = CASES[name]()
    report = library.verify(case.export, case.kept, case.pinned_key)
    wanted = {key: getattr(case, key) for key in ("check", "seed", "nonce", "field")}
    wanted = {key: value for key, value in wanted.items() if value is not None}
    assert report["verdict"] == "failed"
    assert wanted in [{key: failure.get(key) for key in wanted} for failure in report["failures"]]
