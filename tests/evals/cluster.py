"""A real Dask scheduler and workers, as processes on 127.0.0.1. Run as a module, this is the `dask` command."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


@contextmanager
def cluster(folder, workers=2):
    """Gives the scheduler's address, its process and the workers'. They work in `folder`, away from the test's data."""
    folder.mkdir()
    processes = []
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "DASK_TEMPORARY_DIRECTORY": str(folder)}

    def start(*arguments):
        with (folder / f"{len(processes)}.log").open("w") as log:
            command = [sys.executable, "-m", __name__, *arguments, *LOOPBACK, "--scheduler-file", "scheduler.json"]
            processes.append(subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for _ in range(workers):
            start("worker", "--nthreads", "1", "--no-nanny")
        logs = [folder / f"{k}.log" for k in range(1, workers + 1)]
        until(
            lambda: any(p.poll() is not None for p in processes) or all("Registered to" in f.read_text() for f in logs)
        )
        assert all(p.poll() is None for p in processes), [log.read_text() for log in folder.glob("*.log")]
        yield json.loads((folder / "scheduler.json").read_text())["address"], processes[0], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def _stay_on_loopback(event, arguments):
    """Dask finds a machine's own address by aiming a socket at a public one, unless every host is given."""
    address = arguments[1] if event in ("socket.connect", "socket.bind") else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1"):
        raise PermissionError(f"{address} is not loopback")


if __name__ == "__main__":
    sys.addaudithook(_stay_on_loopback)
    from dask.__main__ import main

    main()
