"""The real `ardoise` command, in its own process."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = Path(sysconfig.get_path("scripts")) / "ardoise"


def run(folder, *arguments, **environment):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        env={**os.environ, "ARDOISE_DATA": str(folder), "PYTHONUTF8": "1", **environment},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


class Service:
    def __init__(self, folder, command=COMMAND, arguments=("serve", "--no-browser"), cwd=None, **environment):
        self.folder, self.port = folder, 0
        self._command, self._cwd, self._environment = [command, *arguments], cwd, environment

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            env={**os.environ, "ARDOISE_DATA": str(self.folder), **self._environment},
            cwd=self._cwd,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url, self.port = re.search(r"(http://127.0.0.1:(\d+))/", self.process.stdout.readline()).groups()

    def stop(self):
        self.process.terminate()
        self.process.wait(timeout=30)
        self.process.stdout.close()

    def fetch(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url + path, data, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.read()

    def api(self, path, body=None):
        return json.loads(self.fetch(f"/api/v1{path}", body))
