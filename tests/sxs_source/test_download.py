"""Downloads from a loopback mirror that misbehaves. Every link on it is a redirect."""

import hashlib
import json
import subprocess
import time
import zipfile

import pytest
from builds import snakemake, snakemake_command
from sxs_source.catalogs import CLOSED_PORT, entry
from sxs_source.rehearsal import mirror_settings
from workflow.comparing import in_namespace

from hybsur import FileError, InputError
from hybsur.sources.sxs.download import get_catalog, get_file

NAME = "Lev3:Strain_N2.h5"
CONTENT = bytes(range(256)) * 1000
FOLDER = "SXS:BBH:0001v3.0"
FAULTS = {
    "down": "answered 503",
    "busy": "answered 429",
    "silent": "stalled",
    "slow": "stalled",
    "cut": "broke off",
    "short": "255991 bytes, and the catalog says 256000",
    "corrupt": "MD5 checksum",
}


@pytest.fixture
def file(mirror):
    (mirror.folder / NAME).write_bytes(CONTENT)
    md5 = hashlib.md5(CONTENT).hexdigest()
    return {"name": NAME, "link": mirror.url(NAME), "size": len(CONTENT), "md5": md5}


def changed(settings, **changes):
    return settings.model_copy(update=changes)


def test_a_redirect_is_followed_and_progress_is_shown(mirror, file, quick, capsys):
    assert get_file(FOLDER, file, quick) == CONTENT
    assert mirror.requests == [NAME]
    assert "0.3 MB received" in capsys.readouterr().out


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(mirror, file, quick, fault):
    mirror.faults[NAME] = [fault]
    assert get_file(FOLDER, file, changed(quick, timeout=1.5)) == CONTENT
    assert mirror.requests == [NAME] * 2


@pytest.mark.parametrize(("fault", "words"), FAULTS.items())
def test_a_lasting_fault_is_named(mirror, file, quick, fault, words):
    mirror.faults[NAME] = [fault] * 2
    with pytest.raises(FileError, match=f"in 2 attempts: .*{words}.*run the same command again"):
        get_file(FOLDER, file, changed(quick, timeout=1.5, attempts=2))
    assert mirror.requests == [NAME] * 2


def test_a_server_that_asks_for_a_pause_gets_it(mirror, file, quick, capsys):
    mirror.faults[NAME] = ["busy"]
    get_file(FOLDER, file, quick)
    assert "trying again in 1 s" in capsys.readouterr().out


def test_a_closed_port_points_to_the_network_and_the_cache(file, quick):
    with pytest.raises(FileError, match=r"cannot be reached.*HTTPS_PROXY.*sxs\.download\.cache"):
        get_file(FOLDER, file | {"link": CLOSED_PORT}, quick)


def test_the_default_limits_give_up_on_a_silent_network_within_a_minute(quick):
    default = type(quick)()
    waits = sum(default.wait * 2**k for k in range(default.attempts - 1))
    assert default.attempts * default.timeout + waits < 55


@pytest.mark.parametrize("spelling", ["Lev3:Strain_N2.h5", "Lev3/Strain_N2.h5", "Strain_N2.h5"])
def test_a_cached_file_is_not_downloaded(mirror, file, quick, tmp_path, spelling):
    cached = tmp_path / "cache" / FOLDER / spelling
    cached.parent.mkdir(parents=True)
    cached.write_bytes(CONTENT)
    assert get_file(FOLDER, file, quick) == CONTENT
    assert mirror.requests == []


def test_a_damaged_cached_file_is_neither_used_nor_touched(mirror, file, quick, tmp_path):
    cached = tmp_path / "cache" / FOLDER / NAME
    cached.parent.mkdir()
    cached.write_bytes(CONTENT[::-1])
    with pytest.raises(FileError, match=f"no intact copy of {FOLDER}/{NAME}"):
        get_file(FOLDER, file, changed(quick, offline=True))
    assert mirror.requests == []
    assert get_file(FOLDER, file, quick) == CONTENT
    assert cached.read_bytes() == CONTENT[::-1]


def test_a_cache_that_is_no_folder_is_refused(file, quick, tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        get_file(FOLDER, file, changed(quick, cache=str(tmp_path / "typo")))


def test_the_catalog_is_fetched_at_the_pinned_tag(mirror, quick, monkeypatch):
    monkeypatch.setattr("sxscatalog.simulations.Simulations.url", mirror.url("") + "{tag}.json")
    (mirror.folder / "v3.0.0.json").write_text(text := json.dumps({"SXS:BBH:0001": entry()}))
    assert get_catalog("v3.0.0", None, quick).decode() == text
    with pytest.raises(FileError, match=r"404.*sxs\.tag"):
        get_catalog("v9.9", None, quick)


@pytest.mark.parametrize("page", ["<html>Please log in</html>", '{"SXS:BBH:0001": {"keyw', "[]"])
def test_a_page_that_is_no_catalog_is_refused(mirror, quick, page):
    (mirror.folder / "simulations.json").write_text(page)
    with pytest.raises(FileError, match="truncated or corrupt"):
        get_catalog("v3.0.0", mirror.url("simulations.json"), quick)


def test_a_cached_catalog_is_read_and_a_damaged_one_is_named(quick, tmp_path):
    cached, offline = tmp_path / "cache/simulations_v3.0.0.bz2", changed(quick, offline=True)
    with zipfile.ZipFile(cached, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("simulations.json", text := json.dumps({"SXS:BBH:0001": entry()}))
    assert get_catalog("v3.0.0", None, offline).decode() == text
    cached.write_bytes(cached.read_bytes()[:-30])
    with pytest.raises(FileError, match=r"simulations_v3\.0\.0\.bz2 is damaged"):
        get_catalog("v3.0.0", None, offline)


def test_a_failed_build_keeps_its_downloads_and_resumes(mirror, tmp_path):
    catalog = {f"SXS:BBH:000{q}": entry(q, levs=[3]) for q in (1, 2, 3)}
    for name in catalog:
        (mirror.folder / name).mkdir()
        for kind in ("h5", "json"):
            (mirror.folder / name / f"Strain_N2.{kind}").write_text(f'{{"run": "{name}"}}')
    settings = mirror_settings(tmp_path, mirror.publish(catalog))
    settings["sxs"] |= {"selection": list(catalog), "long_runs": []}
    settings["sxs"]["download"]["wait"] = 0
    files = [tmp_path / f"results/rehearsal/sxs/downloads/SXS_BBH_000{q}.fine.h5" for q in (1, 2, 3)]
    arguments = ["--keep-going", "--", *(str(path.relative_to(tmp_path)) for path in files)]

    mirror.faults["SXS:BBH:0002/Strain_N2.h5"] = ["corrupt"] * 3
    said = snakemake(tmp_path, *arguments, config="sxs", check=False, **settings)
    assert "MD5 checksum is not the catalog's" in said
    assert [path.exists() for path in files] == [True, False, True]

    mirror.requests.clear()
    settings["sxs"]["download"]["timeout"] = 60  # as a user might, which must not fetch anything again
    snakemake(tmp_path, *arguments, config="sxs", **settings)
    assert mirror.requests == ["SXS:BBH:0002/Strain_N2.json", "SXS:BBH:0002/Strain_N2.h5"]
    assert all(path.exists() for path in files)


def test_without_a_network_the_build_stops_within_a_minute_and_says_what_to_do(tmp_path):
    isolated = in_namespace("net")
    command = snakemake_command(tmp_path, config="sxs", **mirror_settings(tmp_path, CLOSED_PORT))
    started = time.monotonic()
    result = subprocess.run([*isolated, *command], cwd=tmp_path, capture_output=True, text=True)
    print(f"stopped after {(seconds := time.monotonic() - started):.0f} s")
    assert result.returncode and seconds < 60
    assert "Check the network and HTTPS_PROXY, or set `sxs.download.cache`" in result.stderr
