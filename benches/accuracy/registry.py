"""The oracles of each language, with the commands that build and run them."""

import sys

from .oracle import Oracle, create_process_extractor
from .python import definitions as python_definitions
from .python import facts as python_facts
from .rust import definitions as rust_definitions

PYTHON_VERSION_COMMAND = [sys.executable, "--version"]
RUST_VERSION_COMMAND = ["cargo", "--version"]


def create_typescript_oracle(program: str) -> Oracle:
    return Oracle(
        f"typescript-{program}",
        [f"typescript/{name}" for name in (f"{program}.ts", "syntax.ts", "package.json", "tsconfig.json")],
        ["node", "--version"],
        [["npm", "install", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"], ["npm", "run", "build"]],
        create_process_extractor("node", "--max-old-space-size=6000", f"{{build}}/{program}.js"),
    )


def create_go_oracle(program: str) -> Oracle:
    return Oracle(
        f"go-{program}",
        [f"go/{program}/main.go"],
        ["go", "version"],
        [["go", "build", "-o", "main", "main.go"]],
        create_process_extractor("{build}/main"),
    )


def create_java_oracle(class_name: str) -> Oracle:
    return Oracle(
        f"java-{class_name.lower()}",
        [f"java/{class_name}.java", "java/Text.java"],
        ["javac", "--version"],
        [["javac", f"{class_name}.java", "Text.java"]],
        create_process_extractor("java", "-Xss64m", "-cp", "{build}", class_name),
    )


FACT_ORACLES = {
    "python": Oracle("python-facts", ["python/facts.py"], PYTHON_VERSION_COMMAND, [], python_facts.extract_rows),
    "javascript": create_typescript_oracle("facts"),
    "typescript": create_typescript_oracle("facts"),
    "go": create_go_oracle("facts"),
    "java": create_java_oracle("Facts"),
    "rust": Oracle(
        "rust-facts",
        ["rust/facts.rs", "rust/Cargo.toml", "rust/Cargo.lock"],
        RUST_VERSION_COMMAND,
        [["cargo", "build", "--locked", "--target-dir", "target"]],
        create_process_extractor("{build}/target/debug/facts"),
    ),
}

DEFINITION_ORACLES = {
    "python": Oracle(
        "python-definitions",
        ["python/definitions.py", "python/requirements.txt", "lsp.py"],
        PYTHON_VERSION_COMMAND,
        [[sys.executable, "-m", "venv", "venv"], ["venv/bin/pip", "install", "-q", "-r", "requirements.txt"]],
        python_definitions.extract_rows,
    ),
    "javascript": create_typescript_oracle("definitions"),
    "typescript": create_typescript_oracle("definitions"),
    "go": create_go_oracle("definitions"),
    "java": create_java_oracle("Definitions"),
    "rust": Oracle(
        "rust-definitions",
        ["rust/definitions.py", "rust/install_analyzer.sh", "lsp.py", *FACT_ORACLES["rust"].sources],
        RUST_VERSION_COMMAND,
        [["bash", "install_analyzer.sh"]],
        # rust-analyzer cannot list calls, so they are taken from `syn`.
        lambda build_directory, root, paths: rust_definitions.extract_rows(
            build_directory, root, FACT_ORACLES["rust"].load_rows(root, paths)
        ),
    ),
}
