"""The same file in Firefox, which Playwright cannot drive, through its own Marionette protocol on loopback."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest

from logitlab.report import write_calculator
from tests.browser import free_port
from tests.models import model_of
from tests.report.calculator.cases import FILL_IN, as_typed, check_against_python, random_model, random_patients
from tests.shared import unavailable

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Firefox's own housekeeping would otherwise call home: every name resolves to nothing.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.connectivity-service.enabled": False}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Gives a function that sends one command, and returns its answer."""
    if not FIREFOX:
        unavailable("Firefox is not on the PATH")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    preferences = PREFERENCES | {"marionette.port": port}
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with _connected(port) as connection, connection.makefile("rb") as replies:

            def send(name, **parameters):
                packet = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                connection.sendall(b"%d:%b" % (len(packet), packet))
                _, _, error, result = _packet(replies)
                assert not error
                return result.get("value")

            _packet(replies)  # the greeting
            send("NewSession")
            yield send
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("kind", ["derived", "curved", 3])
def test_firefox_agrees_with_python(firefox, tmp_path, kind):
    model, path = model_of(kind) if isinstance(kind, str) else random_model(kind), tmp_path / "calculator.html"
    write_calculator(model, path)
    firefox("Navigate", url=path.as_uri())
    count_curves = "requestAnimationFrame(() => arguments[0](document.querySelectorAll('#curves .patient').length))"
    assert firefox("ExecuteAsyncScript", script=count_curves, args=[]) == len(model.inputs)
    patients = random_patients(model, 60, seed=2)
    results = firefox("ExecuteScript", script=f"return ({FILL_IN})(arguments[0])", args=[as_typed(model, patients)])
    check_against_python(model, patients, results)


def _connected(port):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=120)
        time.sleep(0.2)
    raise RuntimeError("Firefox did not start.")


def _packet(replies):
    """Each is its length, a colon, and JSON."""
    length = b""
    while (byte := replies.read(1)).isdigit():
        length += byte
    return json.loads(replies.read(int(length)))
