from dataclasses import replace

import pytest

from spreccc_core.api import Workspace, load_model, predict, prediction_json
from spreccc_core.errors import InputError
from tests.rcsb_server import RcsbServer
from tests.synthetic import PEG, SALT, entry, protein, write_table

OURS = entry("ours", protein("ours"), SALT)


def own_ids(bank):
    return [record.id for record in bank.records(range(len(bank))) if record.own]


def test_they_survive_every_build_fetch_and_update_until_removed(shared, tmp_path):
    workspace = Workspace()
    workspace.own_records.add([OURS])
    assert workspace.lacks_own_records()
    assert own_ids(workspace.rebuild()) == [OURS.id]
    assert not workspace.lacks_own_records()
    public = [entry(n, protein(n)) for n in range(4)]
    assert own_ids(workspace.build(write_table(tmp_path / "t.csv", public))[0]) == [OURS.id]
    with RcsbServer(shared, public) as server:
        assert own_ids(workspace.fetch(service=server.service())[0]) == [OURS.id]
        server.withdraw(public[0].id)
        bank = workspace.fetch(service=server.service())[0]
    assert (own_ids(bank), len(bank)) == ([OURS.id], 4)
    (neighbour,) = prediction_json(predict(protein("ours"), load_model(bank)))["neighbours"]
    assert (neighbour["pdb_id"], neighbour["own"]) == (OURS.id, True)

    assert workspace.own_records.remove([OURS.id]) == 1
    assert own_ids(workspace.rebuild()) == []


def test_importing_twice_adds_nothing_and_a_reused_id_overwrites_nothing():
    records = Workspace().own_records
    assert records.add([OURS]).added == 1
    assert str(records.add([OURS])) == "0 added, 1 already held."
    assert records.add([replace(OURS, details=PEG)]).shared_ids == [OURS.id]
    assert [held.details for held in records.entries()] == [SALT, PEG]


def test_removing_an_unknown_id_removes_nothing():
    records = Workspace().own_records
    records.add([OURS])
    with pytest.raises(InputError, match="no record with the id typo"):
        records.remove([OURS.id, "typo"])
    assert len(records.entries()) == 1


def test_an_own_record_is_never_merged_into_a_public_one(tmp_path):
    workspace = Workspace()
    workspace.own_records.add([OURS])
    assert len(workspace.build(write_table(tmp_path / "t.csv", [OURS]))[0]) == 2
