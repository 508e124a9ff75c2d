#!/usr/bin/env python3
"""Train web-get's block classifier, or cross-validate it with folds grouped by site.

    pip install lightgbm numpy scipy
    cargo build --profile profiling -p web-get --example feature_server
    crates/web-get/training/train.py DATA_DIRECTORY [--cross-validate]

Each directory under DATA_DIRECTORY with a ground-truth.json is a dataset. That file maps a page
id to its `url`, `page_type` and main content `text`; the page is html/ID.html.gz, in UTF-8.
"""

import argparse
import hashlib
import json
import subprocess
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from dataset import LabelledPage, align_label, format_report, load_pages, split_words, strip_markdown
from numpy.typing import NDArray
from scipy import optimize, sparse, special

Json = dict[str, Any]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

MODEL_PATH = Path(__file__).with_name("model.json")
CREDIT = (
    "Trained on labels from WCXB v1.0, copyright 2026 Murrough Foley, CC BY 4.0"
    " (https://github.com/Murrough-Foley/web-content-extraction-benchmark), and from Scrapinghub's"
    " article-extraction-benchmark, copyright 2020 Scrapinghub, MIT"
    " (https://github.com/scrapinghub/article-extraction-benchmark)."
)
FOLD_COUNT = 5
# A token must occur on this many sites, so that no weight is specific to one site.
MIN_TOKEN_SITES = 8
L2_PENALTY = 0.15
# Blocks with a lower weight are subsampled, which shortens training.
MIN_SAMPLE_WEIGHT = 0.006
TREE_DEPTH = 7
# Must be a multiple of BATCH_SIZE in model.rs.
TREE_COUNT = 256
BOOSTING_PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "extra_trees": True,
    "max_depth": TREE_DEPTH,
    "num_leaves": 80,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.2,
    "lambda_l2": 100,
    "max_bin": 63,
    "boost_from_average": False,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}


class FeatureServer:
    """A client of the Rust process that computes features and runs models."""

    def __init__(self, binary: Path, pages: list[LabelledPage]) -> None:
        process = subprocess.Popen([binary], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.requests, self.responses = process.stdin, process.stdout
        self.send_request([(page.url, page.html) for page in pages])

    def send_request(self, request: object) -> None:
        self.requests.write(json.dumps(request).encode() + b"\n")
        self.requests.flush()

    def fetch_json(self, kind: str, page_index: int) -> Any:  # noqa: ANN401
        self.send_request({kind: page_index})
        return json.loads(self.responses.readline())

    def fetch_features(self, page_index: int) -> Floats:
        self.send_request({"features": page_index})
        value_count = int.from_bytes(self.responses.read(4), "little")
        return np.frombuffer(self.responses.read(4 * value_count), dtype="<f4")


@dataclass
class Samples:
    """The sampled blocks of one page."""

    block_count: int
    indices: Indices
    targets: Floats
    weights: Floats


def sample_blocks(page: LabelledPage, blocks: list[Json]) -> Samples:
    """Weight blocks by their share of the label's length, so that each page counts about equally, as in the score."""
    texts = [block["text"] for block in blocks]
    targets = np.array(align_label(texts, page.label))
    word_counts = np.array([len(split_words(text)) for text in texts])
    weights = word_counts / max(len(split_words(page.label)), 0.4 * word_counts.sum(), 1)
    weights *= 2 if page.page_type in ("article", "documentation") else 1
    random = np.random.default_rng(zlib.crc32(page.url.encode()))
    indices = np.flatnonzero(random.random(len(blocks)) * MIN_SAMPLE_WEIGHT < weights)
    return Samples(len(blocks), indices, targets[indices], np.maximum(weights[indices], MIN_SAMPLE_WEIGHT))


class TokenMatrix:
    """The sparse input of a linear model, with one row per sampled block."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.entries: list[tuple[Indices, Indices, Floats, int]] = []

    def add_page(self, rows: list[list[Json]]) -> None:
        """Append `rows`, each a list of token groups whose values are summed."""
        row_indices, column_indices, values = [], [], []
        for row_index, groups in enumerate(rows):
            for group in groups:
                column_indices += [self.columns.setdefault(token, len(self.columns)) for token in group["tokens"]]
                row_indices += [row_index] * len(group["tokens"])
                values += [group["value"]] * len(group["tokens"])
        self.entries.append((np.array(row_indices, int), np.array(column_indices, int), np.array(values), len(rows)))

    def build_matrices(self) -> list[sparse.csr_matrix]:
        return [
            sparse.csr_matrix((values, (rows, columns)), shape=(row_count, len(self.columns)))
            for rows, columns, values, row_count in self.entries
        ]


def list_ancestors(elements: dict[int, Json], index: int) -> list[Json]:
    return [elements[index], *list_ancestors(elements, elements[index]["parent"])] if index else []


def fit_logistic_regression(matrix: sparse.csr_matrix, targets: Floats, weights: Floats) -> Floats:
    """Return the coefficients. The intercept is fitted but not returned, because decision trees do not need it."""

    def compute_loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        coefficients = parameters[1:]
        logits = matrix @ coefficients + parameters[0]
        residuals = weights * (special.expit(logits) - targets)
        loss = weights @ (np.logaddexp(0, logits) - targets * logits) + L2_PENALTY * (coefficients @ coefficients) / 2
        return loss, np.append(residuals.sum(), matrix.T @ residuals + L2_PENALTY * coefficients)

    initial = np.zeros(matrix.shape[1] + 1)
    result = optimize.minimize(compute_loss_and_gradient, initial, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return np.asarray(result.x[1:])


def fit_ensemble(matrix: Floats, targets: Floats, weights: Floats) -> Json:
    """Train boosted trees and return them in the layout of `Ensemble` in model.rs."""
    data = lightgbm.Dataset(matrix, targets, weight=weights / weights.mean())
    booster = lightgbm.train(BOOSTING_PARAMETERS, data, TREE_COUNT)
    features, thresholds, leaves = [], [], []
    for tree in booster.dump_model()["tree_info"]:
        level = [tree["tree_structure"]]
        for _ in range(TREE_DEPTH):
            # A leaf above the last level is padded with a split whose two children are that leaf.
            features += [node.get("split_feature", 0) for node in level]
            thresholds += [float(f"{node.get('threshold', 0):.4g}") for node in level]
            level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
        leaves += [round(node["leaf_value"], 3) for node in level]
    layout = {"feature_count": matrix.shape[1], "depth": TREE_DEPTH}
    return layout | {"features": features, "thresholds": thresholds, "leaves": leaves}


class Trainer:
    def __init__(self, server: FeatureServer, pages: list[LabelledPage]) -> None:
        self.server, self.pages = server, pages
        self.samples: list[Samples] = []
        names, texts = TokenMatrix(), TokenMatrix()
        for index, page in enumerate(pages):
            tokens = server.fetch_json("tokens", index)
            self.samples.append(sample_blocks(page, tokens["blocks"]))
            blocks = [tokens["blocks"][block_index] for block_index in self.samples[-1].indices]
            elements = {element["index"]: element for element in tokens["elements"]}
            names.add_page([list_ancestors(elements, block["element"]) for block in blocks])
            texts.add_page([[block] for block in blocks])
        self.token_matrices = {
            key: (list(matrix.columns), matrix.build_matrices())
            for key, matrix in (("name_weights", names), ("text_weights", texts))
        }

    def collect_targets(self, page_indices: list[int]) -> tuple[Floats, Floats]:
        samples = [self.samples[index] for index in page_indices]
        return np.concatenate([page.targets for page in samples]), np.concatenate([page.weights for page in samples])

    def fit_token_weights(self, page_indices: list[int]) -> Json:
        model: Json = {}
        for key, (tokens, matrices) in self.token_matrices.items():
            occurrences = {
                (self.pages[i].site, column) for i in page_indices for column in set(matrices[i].indices.tolist())
            }
            site_counts = Counter(column for _, column in occurrences)
            columns = sorted(column for column, count in site_counts.items() if count >= MIN_TOKEN_SITES)
            matrix = sparse.vstack([matrices[index] for index in page_indices])[:, columns]
            coefficients = fit_logistic_regression(matrix, *self.collect_targets(page_indices)).round(2)
            model[key] = {tokens[c]: float(value) for c, value in zip(columns, coefficients, strict=True) if value}
        return model

    def compute_features(self, model: Json, page_indices: list[int]) -> dict[int, Floats]:
        self.server.send_request({"model": model})
        return {
            index: self.server.fetch_features(index).reshape(samples.block_count, -1)[samples.indices]
            for index in page_indices
            if (samples := self.samples[index]).block_count
        }

    def split_folds(self, page_indices: list[int], salt: str) -> list[tuple[list[int], list[int]]]:
        """Return (training, held-out) page indices for each fold. All pages of a site are in the same fold."""
        folds = {
            i: hashlib.sha256(f"{salt}{self.pages[i].site}".encode()).digest()[0] % FOLD_COUNT for i in page_indices
        }
        return [
            ([i for i in page_indices if folds[i] != fold], [i for i in page_indices if folds[i] == fold])
            for fold in range(FOLD_COUNT)
        ]

    def train_model(self, page_indices: list[int]) -> Json:
        # The trees must see token scores as they are on unknown sites, so those scores are computed out of fold.
        features: dict[int, Floats] = {}
        for training, held_out in self.split_folds(page_indices, "inner"):
            features |= self.compute_features(self.fit_token_weights(training), held_out)
        ensemble = fit_ensemble(np.concatenate(list(features.values())), *self.collect_targets(list(features)))
        return {"credit": CREDIT, **self.fit_token_weights(page_indices), "ensemble": ensemble}

    def cross_validate(self) -> str:
        """Score web-get's Markdown for each page, using a model that was not trained on its site."""
        texts = [""] * len(self.pages)
        for training, held_out in self.split_folds(list(range(len(self.pages))), "outer"):
            self.server.send_request({"model": self.train_model(training)})
            for index in held_out:
                texts[index] = strip_markdown(self.server.fetch_json("markdown", index))
        return format_report(self.pages, texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--server", type=Path, default=Path("target/profiling/examples/feature_server"))
    parser.add_argument(
        "--cross-validate", action="store_true", help=f"print scores instead of writing {MODEL_PATH.name}"
    )
    args = parser.parse_args()
    pages = load_pages(args.data_directory)
    if not pages:
        parser.error(f"no ground-truth.json under {args.data_directory}")
    if not args.server.is_file():
        parser.error(f"{args.server} does not exist; see --help for the build command")
    trainer = Trainer(FeatureServer(args.server, pages), pages)
    if args.cross_validate:
        print(trainer.cross_validate())
    else:
        model = trainer.train_model(list(range(len(pages))))
        MODEL_PATH.write_text(json.dumps(model, separators=(",", ":"), ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
