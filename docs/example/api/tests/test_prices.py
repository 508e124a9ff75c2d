import requests

from api.prices import fetch


def test_fetch(url):
    assert fetch(url) == requests.get(url).json()
