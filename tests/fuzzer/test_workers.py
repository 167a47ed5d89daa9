import contextlib
import subprocess
import sys
import time
from pathlib import Path

from conformance.workers import start_workers


def outlast_the_request_to_stop(mark, seconds_more):
    with contextlib.suppress(BaseException):
        Path(mark).touch()
        time.sleep(60)
    time.sleep(seconds_more)
    return bytes(1_000_000)  # more than a pipe holds


def leave_a_busy_pool():
    with start_workers(2) as workers:
        for mark, seconds_more in (("quick", 0), ("stubborn", 600)):
            workers.executor.submit(outlast_the_request_to_stop, mark, seconds_more)
        while not (Path("quick").exists() and Path("stubborn").exists()):
            time.sleep(0.05)


def test_a_pool_ends_even_if_its_tasks_catch_the_request_to_stop(tmp_path):
    assert subprocess.run([sys.executable, __file__], cwd=tmp_path, timeout=60).returncode == 0


if __name__ == "__main__":
    leave_a_busy_pool()
