import shutil
import socket
import subprocess
from importlib.util import find_spec

import pytest


@pytest.fixture
def redis_url(require, tmp_path):
    program = require(shutil.which("redis-server"), "Debian's redis-server")
    require(find_spec("scrapy_redis"), "scrapy-redis")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        assert any("Ready to accept" in line for line in server.stdout), "Redis did not start"
        yield f"redis://127.0.0.1:{port}"
        server.terminate()
