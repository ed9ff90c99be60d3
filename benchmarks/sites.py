"""Debian's two manuals, nginx to serve them on loopback, and a way to run a whole process."""

import compileall
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import crawler

SITES = {
    "small pages": Path("/usr/share/doc/postgresql-doc-15/html"),
    "large pages": Path("/usr/share/doc/python3.11/html"),
}
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    types {{ text/html html; }} default_type application/octet-stream;
    access_log off; sendfile on; keepalive_requests 100000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; root {root}; log_not_found off; }}
}}
"""


def site_folder(name):
    if not SITES[name].is_dir():
        pytest.skip(f"needs {SITES[name]}, from Debian's postgresql-doc-15 or python3.11-doc")
    return SITES[name]


def program(name):
    places = [str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(places)) or pytest.skip(f"needs {name}")


def crawler_command(*words):
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(crawler.__file__).parents[1], maxlevels=3, quiet=2)
    return [sys.executable, "-m", "crawler", *words]


def output_of(command, cwd=None):
    environment = {**os.environ, "no_proxy": "*"}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True).stdout


@contextmanager
def nginx(root, scratch):
    """Serve `root`, and give its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (scratch / "nginx.conf").write_text(NGINX.format(port=port, root=root))
    command = [program("nginx"), "-p", scratch, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as server:
        try:
            while not (scratch / "nginx.pid").exists():  # It is written once the port is open.
                assert server.poll() is None, "nginx did not start"
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()
