"""Starts the programs of one build, for the tests that are written in Python."""

import contextlib
import re
import subprocess
import tempfile
import time
import urllib.request

PATIENCE_SECONDS = 300


def run(*command, **options):
    """Returns what the command printed. It must succeed."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          timeout=PATIENCE_SECONDS, **options)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(done.args)} exited with {done.returncode}:\n"
                             f"{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def started(*command, **options):
    """A process that does not outlive the block."""
    with subprocess.Popen([str(word) for word in command], **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Server:
    def __init__(self, address, admin_port, log_file):
        self.address = address
        self.admin_port = admin_port
        self.log_file = log_file

    def log(self):
        with open(self.log_file) as log:
            return log.read()

    def metric(self, series):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.admin_port}/metrics", timeout=30) as reply:
            return float(re.search(f"^{re.escape(series)} (.*)", reply.read().decode(), re.M)[1])


@contextlib.contextmanager
def serving(program, *flags):
    """A server on free ports of loopback, which must stop cleanly after the block."""
    with tempfile.NamedTemporaryFile("r") as log, open(log.name, "a") as sink, started(
            program, *flags, "--bind", "127.0.0.1", "--port", 0, "--admin-port", 0, "--threads", 1,
            "--set", "server.drain_seconds=0", stderr=sink) as process:

        def ports():
            log.seek(0)
            text = log.read()
            assert process.poll() is None, f"{program} did not start:\n{text}"
            game = re.search(r"listening on (127\.0\.0\.1:\d+) ", text)
            admin = re.search(r"admin HTTP on port (\d+) ", text)
            return game and admin and (game[1], admin[1])

        server = Server(*wait_for(ports, f"{program} to listen"), log.name)
        try:
            yield server
        except AssertionError:
            print(f"The log of {program}:\n{server.log()}")
            raise
        process.terminate()
        assert process.wait(PATIENCE_SECONDS) == 0, f"{program} failed:\n{log.read()}"
