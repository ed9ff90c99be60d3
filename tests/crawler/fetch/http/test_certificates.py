import shutil
import subprocess

import pytest
import requests

from crawler import CrawlError, check
from tests.crawler.server import anchors

VARIABLES = ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"]


class OwnSend(requests.Session):
    def send(self, request, **options):
        return super().send(request, **options)


@pytest.fixture
def site(serve, certificate, monkeypatch):
    """An https site whose authority is in `ca.pem`, which no variable names."""
    for name in *VARIABLES, "SSL_CERT_DIR":
        monkeypatch.delenv(name, raising=False)
    return serve({"/": "Home"}, tls=certificate())


@pytest.mark.parametrize("session", [None, OwnSend])
@pytest.mark.parametrize("content", ["", "not a certificate"])
@pytest.mark.parametrize("variable", VARIABLES)
def test_a_ca_file_that_does_not_load_is_named(
    site, folder, tmp_path, monkeypatch, variable, content, session
):
    (tmp_path / "bad.pem").write_text(content)
    monkeypatch.setenv(variable, str(tmp_path / "bad.pem"))
    root = folder({"index.html": anchors(site.url)})
    with pytest.raises(CrawlError, match=f"{variable} names .*bad.pem, which is not"):
        check(root, external=True, retries=0, session=session and session())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl gives the file its hashed name")
def test_the_authorities_of_a_directory_are_trusted(site, tmp_path, monkeypatch):
    with pytest.raises(CrawlError, match="TLS certificate not trusted"):
        check(site.url)
    command = ["openssl", "x509", "-noout", "-hash", "-in", tmp_path / "ca.pem"]
    shutil.copy(
        tmp_path / "ca.pem", tmp_path / f"{subprocess.check_output(command, text=True).strip()}.0"
    )
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert check(site.url).complete


def test_a_missing_directory_is_named(site, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    with pytest.raises(CrawlError, match="SSL_CERT_DIR names"):
        check(site.url)
