import json

from tests.rcsb_server import RcsbServer
from tests.synthetic import entry, protein

A = protein("a")


def test_add_list_and_remove(spreccc, tmp_path):
    table = tmp_path / "lab.csv"
    rows = [f"1E10;{A};=20% PEG 3350;6,5;20", "bad;;20% PEG 3350;7;4"]
    table.write_text("\n".join(["Synthetic results", "ID;Sequence;Condition;pH;temp_c", *rows]))
    added = spreccc("records", "add", table)
    assert "Refused row 4" in added.out
    assert "1 added" in added.out
    assert "0 added, 1 already held" in spreccc("records", "add", table).out
    assert "1E10,'=20% PEG 3350,6.5,20.0" in spreccc("records", "list").out
    table.write_text(spreccc("records", "list").out, encoding="utf-8")
    assert "0 added, 1 already held" in spreccc("records", "add", table).out
    assert "1E10 (the lab's own)" in spreccc("predict", "-", stdin=A).out
    assert spreccc("records", "remove", "1E10").status == 0
    assert json.loads(spreccc("predict", "-", "--json", stdin=A).out)[0]["neighbours"] == []


def test_fetch(spreccc, shared, monkeypatch):
    with RcsbServer(shared, [entry("1", A)]) as server:
        for name, address in server.environment.items():
            monkeypatch.setenv(name, address)
        assert "1  records kept" in spreccc("fetch").out
    assert "synthetic-1" in spreccc("predict", "-", stdin=A).out


def test_fetch_offline_is_one_line(spreccc):
    result = spreccc("fetch")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "RCSB" in result.err
