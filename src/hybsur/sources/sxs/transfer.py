"""Fetching one file with the downloader of ``sxs``, which lacks timeouts, retries and checks of its own."""

import itertools
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from sxscatalog.utilities import download_file  # the function that `sxs` re-exports, without its slow import

from hybsur.core.errors import FileError
from hybsur.settings.sxs import DownloadSettings

_LONGEST_WAIT = 120.0  # seconds
_REPORT_INTERVAL = 5.0


def fetch(url: str, check: Callable[[bytes], object], settings: DownloadSettings) -> bytes:
    """The content at ``url``, once ``check`` passes it. ``check`` raises ``ValueError`` for a bad copy."""
    for attempt in itertools.count(1):
        print(f"downloading {url}, attempt {attempt} of {settings.attempts}", flush=True)
        try:
            content = _receive(url, settings.timeout)
            check(content)
            break
        except (OSError, ValueError) as error:
            problem, remedy, requested_wait = _diagnose(error)
        if attempt == settings.attempts:
            raise FileError(
                f"cannot download {url} in {attempt} attempts: {problem}. {remedy}, then run the same "
                "command again: finished downloads are kept."
            )
        wait = max(settings.wait * 2 ** (attempt - 1), min(requested_wait, _LONGEST_WAIT))
        print(f"{problem}; trying again in {wait:g} s", flush=True)
        time.sleep(wait)
    return content


def _receive(url: str, timeout: float) -> bytes:
    """One attempt, in a thread that is abandoned if it stalls: not even a name lookup can then hang the job."""
    errors: list[BaseException] = []

    def work(path: Path) -> None:
        try:
            download_file(url, path, if_newer=False)
        except Exception as error:
            errors.append(error)

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "download"
        worker = Thread(target=work, args=[path], daemon=True)
        worker.start()
        received, last_growth = 0, time.monotonic()
        while worker.is_alive():
            if time.monotonic() - last_growth >= timeout:
                raise TimeoutError(f"the server stalled for {timeout:g} s")
            worker.join(min(timeout / 3, _REPORT_INTERVAL))
            if (size := _size(path.with_suffix(".part")) or _size(path)) != received:
                received, last_growth = size, time.monotonic()
                print(f"{size / 1e6:.1f} MB received", flush=True)
        if errors and not isinstance(errors[0], OSError):
            raise ValueError(f"the transfer broke off: {errors[0].__cause__ or errors[0]}")
        if errors:
            raise errors[0]
        return path.read_bytes()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _diagnose(error: Exception) -> tuple[str, str, float]:
    """The problem, its remedy, and the seconds for which the server asks to be left alone."""
    if isinstance(error, ValueError):
        return f"the file arrived truncated or corrupt ({error})", "Wait a while", 0.0
    if (response := getattr(error, "response", None)) is not None:
        wait = response.headers.get("Retry-After", "")
        remedy = "Check `sxs.tag` and `sxs.catalog_url`" if response.status_code == 404 else "Wait a while"
        problem = f"the server answered {response.status_code} {response.reason}"
        return problem, remedy, float(wait) if wait.isdecimal() else 0.0
    remedy = (
        "Check the network and HTTPS_PROXY, or set `sxs.download.cache` to an sxs cache that has the file"
    )
    if isinstance(error, TimeoutError):
        return str(error), f"{remedy}, or raise `sxs.download.timeout`", 0.0
    return f"the server cannot be reached ({type(error).__name__})", remedy, 0.0
