"""The table of runs reads as people save it, or says what is wrong."""

import pytest

from hybsur.core.errors import FileError, InputError
from hybsur.core.runs import read_table
from hybsur.sources.table import local_runs
from hybsur.steps.list_runs import list_runs
from hybsur.workflow.job import call_step

TABLE = "name,q,chi1z,chi2z,path,reference_time\nrun a,1.5,0.25,-0.4,data/a.h5,250.5\nb,3,0,0,b.h5,\n"
SAME = {
    "plain": TABLE,
    "tabs": TABLE.replace(",", "\t"),
    "semicolons and decimal commas": TABLE.replace(",", ";").replace(".5", ",5").replace("0.25", "0,25"),
    "byte-order mark and CRLF": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "letter case and words": TABLE.replace("name,q,chi1z", "Name,Q,CHI1Z").replace(
        "reference_time", "Reference Time"
    ),
    "empty rows": "\n" + TABLE.replace("\n", "\n\n,,,,,\n"),
    "titles and comments": "My runs\n# chi1z is a spin\n" + TABLE + "# c,2,0,0,c.h5,,,,\n",
    "spaces and quotes": TABLE.replace(",", ", ").replace("data/a.h5", '"data/a.h5"'),
    "notes": TABLE.replace("time\n", "time,notes\n").replace("250.5", '250.5,"one,\ntwo"'),
    "typographic minus": TABLE.replace("-", "\N{MINUS SIGN}"),
}
WRONG = {
    "no header": ("a,1,0,0,a.h5\n", "no header row"),
    "no rows": (TABLE.splitlines()[0], "lists no runs"),
    "spaces between columns": (TABLE.replace(",", " "), "commas, semicolons or tabs"),
    "missing column": (TABLE.replace("chi2z", "spin"), "column named chi2z"),
    "repeated column": (TABLE.replace("time\n", "time,reference_time\n"), "one column named reference_time"),
    "misspelt column": (TABLE.replace("reference", "refrence"), "name it reference_time"),
    "empty cell": (TABLE.replace("b,3", "b,"), "line 3: q is empty"),
    "not a number": (TABLE.replace("0.25", "nan"), "line 2: chi1z is 'nan'"),
    "decimal comma between commas": (TABLE.replace("1.5", "1,5"), "line 2: there are more cells"),
    "thousands": (TABLE.replace("250.5", '"1,250"'), "ambiguous"),
    "spin": (TABLE.replace("0.25", "25"), "between -1 and 1"),
    "mass ratio": (TABLE.replace("1.5", "0"), "between 0.01 and 100"),
    "stray quote": (TABLE.replace("250.5", '"250.5'), "quotation mark"),
    "choice": (TABLE.replace("reference_time", "frame"), "one of inertial, superrest"),
}


def saved(folder, text, name="runs.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_every_form_gives_the_same_runs(tmp_path, text):
    runs = local_runs(saved(tmp_path, text))
    assert [(run.name, *run.binary, run.reference_time, run.resolutions["fine"]["path"]) for run in runs] == [
        ("run a", 1.5, 0.25, -0.4, 250.5, str(tmp_path / "data" / "a.h5")),
        ("b", 3, 0, 0, None, str(tmp_path / "b.h5")),
    ]


@pytest.mark.parametrize(("text", "message"), WRONG.values(), ids=WRONG)
def test_a_wrong_table_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        local_runs(saved(tmp_path, text))


def test_other_encodings_and_missing_tables_are_named(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        local_runs(saved(tmp_path, TABLE, encoding="utf-16"))
    with pytest.raises(FileError, match=r"absent\.csv"):
        local_runs(tmp_path / "absent.csv")


def test_optional_columns(tmp_path):
    text = "name,q,chi1z,chi2z,path,coarse_path,conjugate,chi2x,chi2y\na,0.5,0.1,0.7,a,c,No,0.03,0.04\nb,2,0,0,b\n"
    first, second = local_runs(saved(tmp_path, text), conjugate=True)
    assert (first.binary, first.exchanged) == ((2, 0.7, 0.1), True)
    assert first.resolutions["coarse"] == {"path": str(tmp_path / "c"), "conjugate": False}
    assert first.in_plane_spin == pytest.approx(0.05)
    assert (second.in_plane_spin, second.resolutions["fine"]["conjugate"]) == (None, True)


def listed(folder, rows, validation=None, **config):
    (folder / "x.h5").touch()
    header = "name,q,chi1z,chi2z,path\n"
    tables = {"table": saved(folder, header + rows)}
    if validation:
        tables["validation_table"] = saved(folder, header + validation, "validation.csv")
    call_step(list_runs, {"source": "local", **config}, output=folder / "runs.json", **tables)
    return {run.name: run.role for run in read_table(folder / "runs.json")}


def test_listing_excludes_runs_and_gives_validation_runs_their_study(tmp_path):
    rows = "a,1,0,0,x.h5\nb,4,0,0,x.h5\n0447,9,0,0,lost.h5\n"
    roles = listed(tmp_path, rows, "in,2,0,0,x.h5\nout,6,0,0,x.h5\n", exclude=["0447"])
    assert roles == {"a": "train", "b": "train", "in": "long", "out": "extrapolation"}


@pytest.mark.parametrize(
    ("rows", "config", "message"),
    [
        ("run-a,1,0,0,x.h5\n", {"exclude": "run_a"}, "did you mean run-a"),
        ("a,1,0,0,x.h5\n", {"exclude": "a"}, "no runs are left"),
        ("a,1,0,0,x.h5\nA,2,0,0,x.h5\n", {}, "clash: a, A"),
        ("a,1,0,0,lost.h5\n", {}, "run a: there is no file .*lost.h5"),
    ],
)
def test_listing_refuses(tmp_path, rows, config, message):
    with pytest.raises((InputError, FileError), match=message):
        listed(tmp_path, rows, **config)
