"""Data folders that earlier releases wrote, from synthetic records, must open whole."""

import shutil
from pathlib import Path

import pytest

from spreccc_core.api import Workspace, load_model, predict
from spreccc_core.chemistry import describe
from tests.synthetic import SALT, protein


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).with_name("released").glob("*.zip")), ids=lambda p: p.stem
)
def test_a_released_data_folder_opens_whole(archive, data_folder):
    shutil.unpack_archive(archive, data_folder)
    workspace = Workspace()
    assert not workspace.lacks_own_records()
    for bank in (workspace.bank(), workspace.rebuild()):
        for name, query, found in (
            ("published", protein("ours"), "synthetic-ours (own)"),
            ("calibrated", protein(3, 80), "synthetic-2"),
        ):
            assert bank.labels(predict(query, load_model(bank, name)).neighbours.rows) == [found]

    assert [(each.details, each.temp_k) for each in workspace.own_records.entries()] == [
        (SALT, 277.15)
    ]
    assert [stock.label for stock in workspace.stocks.load()] == [
        "50 % w/v PEG 3350",
        "1 M Tris pH 8.5 (HCl)",
    ]
    assert describe(workspace.screens.all()[-1].wells[1].components) == SALT
    plate = workspace.plates.open("Synthetic plate")
    assert (len(plate.wells), plate.sequence) == (24, protein(1))
    assert plate.wells[0].water_ul == pytest.approx(221.4, abs=0.1)
