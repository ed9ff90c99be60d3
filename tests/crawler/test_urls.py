import random

from crawler.urls import without_password
from urlcore import canonicalize, hide_password


def test_a_web_urls_password_is_hidden_as_the_core_would():
    chance = random.Random(1)
    texts = ("http://" + "".join(chance.choices("aa@@//:?#=\\", k=9)) for _ in range(5000))
    urls = list(filter(None, canonicalize(list(texts), errors="null")))
    assert sum(hide_password(url) != url for url in urls) > 100
    assert list(map(without_password, urls)) == hide_password(urls)


def test_an_address_with_no_host_is_left_alone():
    assert without_password("callto:me@host") == "callto:me@host"
