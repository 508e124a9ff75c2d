import json

import requests as rq
from yaml import safe_load


def fetch(url):
    return rq.get(url).json()


def fetch_patiently(url):
    return rq.get(url, timeout=30).json()


class Catalogue:
    @staticmethod
    def parse(text):
        return safe_load(text)

    def refresh(self):
        self.prices = fetch(self.url)
        return json.dumps(self.prices)
