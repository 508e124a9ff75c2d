use super::assert_audit;

#[test]
fn reads_each_kind_of_manifest() {
    let manifests = [
        ("pyproject.toml", "[project]\ndependencies = ['PyYAML', 'six']\n[dependency-groups]\ndev = ['Pillow']\n"),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\npython = '3'\nPyYAML = '*'\nsix = '*'\n[tool.poetry.group.a.dependencies]\nPillow = '*'\n",
        ),
        ("Pipfile", "[packages]\nPyYAML = '*'\nsix = '*'\n[dev-packages]\nPillow = '*'\n"),
        ("setup.cfg", "[options]\ninstall_requires =\n  PyYAML\n  six\n[options.extras_require]\ndev = Pillow\n"),
        (
            "setup.py",
            "from setuptools import setup\nsetup(install_requires=['PyYAML', 'six'], tests_require=['Pillow'])\n",
        ),
    ];
    let code = ("app.py", "import yaml, PIL.Image, sklearn, os\n");
    for manifest in manifests {
        assert_audit(&[manifest, code], "Pillow misplaced, PyYAML used, scikit-learn undeclared, six unused");
    }
    assert_audit(
        &[
            ("requirements.txt", "\u{feff}PyYAML>=6\r\nsix\r\n"),
            ("requirements-dev.txt", "-r requirements.txt\nPillow\n"),
            code,
        ],
        "Pillow misplaced, PyYAML used, scikit-learn undeclared, six unused",
    );
}

#[test]
fn accepts_guarded_imports() {
    let code = "try:\n    import a\n    x = (\n1)\nexcept (OSError,\n        ImportError):\n    import b\nelse:\n    import c\nimport d\n\
        def f():\n    try: import e\n    except: pass\n    try:\n        import g\n    except KeyError:\n        pass\n    import a.sub\n\
        with contextlib.suppress(ModuleNotFoundError):\n    import h\n";
    assert_audit(
        &[("pyproject.toml", "[project]\nname = 'app'\n"), ("app.py", &code.replace("\n1)", "\n    1)"))],
        "d undeclared, g undeclared",
    );
}

#[test]
fn does_not_take_local_modules_for_undeclared_packages() {
    assert_audit(
        &[
            ("pyproject.toml", "[project]\nname = 'app'\n[build-system]\nrequires = ['hatchling']\n"),
            ("src/app/__init__.py", "import app.redis, redis, docker, helper, schema_pb2\n"),
            ("src/app/redis.py", ""),
            ("docker/entrypoint.py", ""),
            ("tools/shared/helper.py", ""),
            ("hatch_build.py", "import hatchling\n"),
            ("scripts/one.py", "# /// script\n# dependencies = ['httpx']\n# ///\nimport httpx\n"),
        ],
        "docker undeclared, redis undeclared",
    );
}

#[test]
fn finds_distributions_named_outside_imports() {
    let manifest = "[project]\nname = 'app'\ndependencies = ['django', 'psycopg', 'django-cors-headers', 'gunicorn', 'rich', 'arrow']\n\
        [dependency-groups]\ndev = ['pytest-cov', 'pytest', 'slotscheck', 'freezegun']\n[tool.slotscheck]\na = 1\n";
    assert_audit(
        &[("pyproject.toml", manifest), ("settings.py", "import django\nAPPS = ['corsheaders']\nFORMAT = 'rich'\n")],
        "arrow unused, django used, django-cors-headers referenced, freezegun unused, gunicorn referenced,
         psycopg referenced, pytest referenced, pytest-cov referenced, rich unused, slotscheck referenced",
    );
}

#[test]
fn maps_modules_by_virtual_environment() {
    let files = [
        ("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['odd-name', 'plugin']\n"),
        ("app.py", "import zzz, qqq\n"),
        (".venv/pyvenv.cfg", ""),
        (".venv/lib/python3.12/site-packages/odd_name-1.dist-info/RECORD", "zzz/__init__.py,,\nzzz/a.py,,\n"),
        (".venv/lib/python3.12/site-packages/other_one-1.dist-info/RECORD", "qqq.py,,\n"),
        (".venv/lib/python3.12/site-packages/plugin-1.dist-info/entry_points.txt", "[pytest11]\na = b\n"),
    ];
    assert_audit(&files, "odd-name used, other-one undeclared, plugin referenced");
}

#[test]
fn does_not_let_a_similar_name_hide_a_missing_distribution() {
    let manifest = "[project]\nname = 'app'\ndependencies = ['django-redis', 'types-requests', 'acme-widgets-sdk']\n";
    assert_audit(
        &[("pyproject.toml", manifest), ("app.py", "import redis, requests, widgets\n")],
        "acme-widgets-sdk used, django-redis unused, redis undeclared, requests undeclared, types-requests unused",
    );
}

#[test]
fn audits_each_workspace_member() {
    let root = "[project]\nname = 'root'\n[dependency-groups]\ndev = ['pytest', 'httpx']\n[tool.uv.workspace]\nmembers = ['p/*']\n";
    assert_audit(
        &[
            ("pyproject.toml", root),
            ("p/a/pyproject.toml", "[project]\nname = 'a-dist'\ndependencies = ['b-dist', 'attrs']\n"),
            ("p/a/src/alpha/__init__.py", "import beta, httpx\n"),
            ("p/a/tests/test_a.py", "import pytest, alpha\n"),
            ("p/b/pyproject.toml", "[project]\nname = 'b-dist'\ndependencies = ['numpy']\n"),
            ("p/b/src/beta/__init__.py", "import attr, alpha, numpy\n"),
        ],
        "p/a:attrs unused, p/a:b-dist used, p/a:httpx undeclared, p/b:a-dist undeclared, p/b:attrs undeclared,
         p/b:numpy used, httpx used, pytest used",
    );
}

#[test]
fn accepts_transitive_pins() {
    let code = ("app.py", "import requests\n");
    assert_audit(
        &[("requirements.txt", "idna==3\nrequests==2\nsix==1\n"), code],
        "idna referenced, requests used, six unused",
    );
    let compiled = ("requirements.txt", "idna==3\n    # via requests\nrequests==2\n");
    assert_audit(&[("requirements.in", "requests\n"), compiled, code], "requests used");
}

#[test]
fn accepts_module_that_a_test_writes() {
    let code = "def test_a(tmp_path):\n    pass\ndef test_b(tmp_path):\n    write(tmp_path / 'made.py')\n    import made, other\n";
    assert_audit(&[("pyproject.toml", "[project]\nname = 'app'\n"), ("test_a.py", code)], "other undeclared");
}
