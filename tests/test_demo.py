import re
import subprocess
import sys
from pathlib import Path

DEMO = Path(__file__).parents[1] / "examples" / "demo.py"


def test_the_demo_canonicalises_urls_and_crawls_its_site():
    printed = subprocess.check_output([sys.executable, "-X", "utf8", DEMO], encoding="utf-8")
    assert "http://xn--bcher-kva.example/gr%C3%B6%C3%9Fe\n" in printed
    assert "the first 5 are 4 pages" in printed
    assert re.findall(r"depth (\d)  (\d+)  http://[\d.:]+(\S+)", printed) == [
        ("0", "200", "/"),
        ("1", "200", "/pools/"),
        ("1", "200", "/tides.html"),
        ("1", "200", "/notes/safety.html"),
        ("2", "200", "/pools/anemones.html"),
        ("2", "200", "/pools/crabs.html"),
        ("3", "404", "/pools/starfish.html"),
    ]
