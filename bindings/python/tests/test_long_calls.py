import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import queens


def python(code):
    return subprocess.Popen(
        [sys.executable, "-c", f"import queens\n{code}"], stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize("engine", ["auto", "recursive", "sat"])
def test_a_partial_count_is_no_count(engine):
    with pytest.raises(TimeoutError, match="time ran out") as raised:
        queens.count(24, engine=engine, timeout=0.2)
    assert isinstance(raised.value, queens.Timeout) and raised.value.lower_bound < 227_514_171_973_736


def test_other_calls_say_that_time_ran_out():
    with pytest.raises(queens.Timeout):
        queens.solve(60, engine="recursive", timeout=0.1)
    with pytest.raises(queens.Timeout):
        list(queens.solutions(20, timeout=0.2))
    assert queens.check(queens.cnf(30).clauses, n=30, timeout=1e-6).verdict == "unknown"
    with pytest.raises(queens.NoAnswer):
        queens.solve(3, engine="hill-climbing")


def test_other_threads_run_during_a_call():
    # With the GIL held, the counter could not start while the first call is under way.
    events = []

    def long_call():
        with pytest.raises(queens.Timeout):
            queens.count(24, timeout=3, threads=1)
        events.append("long")

    thread = threading.Thread(target=long_call)
    thread.start()
    time.sleep(0.2)
    events.append(queens.count(6))
    thread.join()
    assert events == [4, "long"]


@pytest.mark.parametrize(
    "call",
    [
        "count(24)",
        "count(24, engine='sat')",
        "solve(60, engine='recursive')",
        "solutions(60, engine='recursive').__next__()",
        "compare(24, 'bitmask', timeout=999)",
    ],
)
def test_ctrl_c_stops_a_call_and_leaves_nothing_at_work(call):
    code = f"""
import os, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print("started", flush=True)
    queens.{call}
except KeyboardInterrupt:
    pass
while len(os.listdir("/proc/self/task")) > 1 or open(f"/proc/self/task/{{os.getpid()}}/children").read():
    time.sleep(0.05)
print(queens.count(6))
"""
    with python(code) as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "4\n"
        finally:
            process.kill()


def test_ctrl_c_ends_the_command_with_its_checkpoint(cli):
    with subprocess.Popen(
        [cli.path, "count", "21", "--checkpoint", "saved"], stderr=subprocess.PIPE, text=True
    ) as process:
        while not Path("saved").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "The checkpoint is saved" in process.communicate(timeout=60)[1]
        assert process.returncode == 130


@pytest.mark.parametrize(
    "call", ["solve(300, engine='sat')", "solve(50_000_000, engine='min-conflicts')", "solve(20_000_000)"]
)
def test_the_interpreter_outlives_a_lack_of_memory(call):
    code = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
try:
    queens.{call}
except MemoryError:
    print(queens.count(6, threads=1))
"""
    with python(code) as process:
        assert process.communicate(timeout=300)[0] == "4\n"
