//! What is known about Python distributions without installing them. Names are normalized.

use crate::names::NameSet;

/// In the format of [`crate::audit::conventions::Conventions`].
pub const CONVENTIONS: &str = "
    pip setuptools wheel build twine uv poetry poetry_core pdm hatch hatchling flit flit_core maturin cython cmake ninja
        meson* scikit_build* setuptools_* hatch_* pip_tools pipdeptree cibuildwheel auditwheel ruff black isort flake8
        pylint mypy pyright basedpyright ty pyrefly pytype pyre_check bandit safety pip_audit pycodestyle pydocstyle
        pyflakes autopep8 autoflake yapf pyupgrade codespell typos deptry vulture zizmor yamllint pre_commit* prek tox
        nox coverage coveralls codecov diff_cover pytest sphinx mkdocs zensical pdoc* towncrier commitizen bump*version
        python_semantic_release ipython ipykernel ipywidgets ipdb pdbpp pudb debugpy py_spy jupyter* notebook gunicorn
        uvicorn hypercorn daphne uwsgi granian waitress supervisor tzdata pyinstaller* awscli cogapp poethepoet taskipy
        <- always;
    pytest_* syrupy anyio <- pytest =pytest;
    flake8_* pep8_naming darglint mccabe <- flake8;
    pylint_* <- pylint;
    tox_* <- tox;
    poetry_* <- poetry;
    mdformat* <- mdformat;
    sphinx* myst_* furo alabaster nbsphinx numpydoc docutils *_sphinx_* *_sphinx <- sphinx* =sphinx =sphinx-build;
    mkdocs* pymdown_extensions mike griffe* markdown_* <- mkdocs* zensical =mkdocs;
    cairosvg pillow <- mkdocs_material;
    types_* *_stubs *_types *_typing mypy_boto3_* <- mypy pyright basedpyright ty pyrefly pytype =mypy =pyright;
    psycopg* asyncpg pg8000 mysqlclient pymysql aiomysql asyncmy mysql_connector_python aiosqlite pyodbc pymssql oracledb
        cx_oracle <- django sqlalchemy sqlmodel flask_sqlalchemy alembic databases peewee tortoise_orm;
    greenlet <- sqlalchemy sqlmodel;
    pillow <- =ImageField django wagtail;
    argon2_cffi bcrypt <- django passlib pwdlib;
    cryptography <- pyjwt python_jose pymysql authlib;
    python_multipart jinja2 itsdangerous httpx <- fastapi starlette;
    email_validator <- pydantic fastapi wtforms flask_wtf;
    python_dotenv <- flask pydantic_settings uvicorn;
    eval_type_backport <- pydantic;
    uvloop httptools websockets watchfiles wsproto <- uvicorn;
    gevent eventlet setproctitle <- gunicorn celery flask_socketio;
    redis hiredis flower <- celery django_redis channels_redis rq redis;
    openpyxl xlrd xlsxwriter pyxlsb odfpy pyarrow fastparquet tables numexpr bottleneck tabulate <- pandas polars;
    s3fs gcsfs adlfs <- fsspec pandas dask;
    netcdf4 h5netcdf <- xarray;
    lxml html5lib <- beautifulsoup4 bs4 pandas;
    kaleido nbformat <- plotly;
    accelerate sentencepiece tiktoken protobuf safetensors bitsandbytes einops torch <- transformers diffusers;
    protobuf <- grpcio_tools;
    h2 socksio brotli brotlicffi zstandard <- httpx;
    pysocks <- requests urllib3;
    aiodns <- aiohttp;
    boto3 <- django_storages;
    colorama <- =win32 =Windows;
    opentelemetry_instrumentation* opentelemetry_exporter* <- opentelemetry_distro =opentelemetry-instrument;
";

/// For requirements that pin every version, as `pip freeze` writes them: what common distributions depend on.
pub const TRANSITIVE_REQUIREMENTS: &str = "
    requests certifi charset_normalizer chardet idna urllib3
    httpx anyio certifi h11 httpcore idna sniffio
    aiohttp aiohappyeyeballs aiosignal async_timeout attrs frozenlist idna multidict propcache yarl
    flask blinker click itsdangerous jinja2 markupsafe werkzeug
    jinja2 markupsafe
    django asgiref sqlparse pytz typing_extensions
    fastapi annotated_doc anyio pydantic sniffio starlette typing_extensions
    uvicorn click h11
    pydantic annotated_types pydantic_core typing_extensions typing_inspection
    sqlalchemy typing_extensions
    alembic mako markupsafe sqlalchemy
    celery amqp billiard click click_didyoumean click_plugins click_repl kombu prompt_toolkit vine wcwidth
    boto3 botocore jmespath python_dateutil s3transfer urllib3
    pandas numpy python_dateutil pytz
    python_dateutil six
    matplotlib contourpy cycler fonttools kiwisolver numpy packaging pillow pyparsing python_dateutil
    scikit_learn joblib numpy scipy threadpoolctl
    beautifulsoup4 soupsieve
    cryptography cffi pycparser
    rich markdown_it_py mdurl pygments
    pytest iniconfig packaging pluggy pygments
    gunicorn packaging
    jsonschema attrs jsonschema_specifications referencing rpds_py
    openpyxl et_xmlfile
";

/// Distributions that are far more often required by another one than imported by an application.
pub static COMMON_TRANSITIVE: NameSet = NameSet::new(
    "aiosignal annotated_types anyio asgiref async_timeout attrs blinker cachetools certifi cffi chardet charset_normalizer
     click colorama decorator deprecated distlib distro exceptiongroup filelock frozenlist fsspec googleapis_common_protos
     greenlet h11 httpcore idna importlib_metadata importlib_resources iniconfig itsdangerous jinja2 jmespath markupsafe
     mdurl more_itertools multidict mypy_extensions packaging pathspec platformdirs pluggy protobuf py py_cpuinfo pyasn1
     pyasn1_modules pycparser pygments pyparsing python_dateutil pytz rsa six sniffio soupsieve sqlparse toml tomli
     typing_extensions urllib3 virtualenv wcwidth werkzeug wrapt yarl zipp",
);

/// Distributions whose module has the same name. No similar distribution is taken to provide such a module.
pub static EPONYMOUS: NameSet = NameSet::new(
    "aiohttp alembic anthropic anyio boto3 botocore celery click coverage cryptography django docker fastapi flask httpx
     hypothesis jax jinja2 jsonschema keyring langchain markdown matplotlib mkdocs mypy numpy openai packaging pandas
     pydantic pymongo pytest redis requests rich scipy setuptools sphinx sqlalchemy starlette tensorflow torch tornado
     tqdm transformers trio typer typing_extensions urllib3 uvicorn werkzeug",
);

/// Namespace packages, and the number of segments that usually identify one of their distributions.
pub const NAMESPACES: &str = "
    google.cloud 3
    azure.mgmt 3
    azure.storage 3
    azure.ai 3
    azure.keyvault 3
    opentelemetry.instrumentation 3
    google 2
    azure 2
    opentelemetry 2
    zope 2
    jaraco 2
    backports 2
    sphinxcontrib 2
    ruamel 2
    llama_index 2
";

/// Modules that an application or another implementation of Python provides.
pub static HOST_MODULES: NameSet = NameSet::new(
    "bpy bmesh mathutils maya hou nuke unreal sublime sublime_plugin gdb lldb vim js pyodide pyodide_js micropip pyscript
     micropython machine utime ujson uasyncio board java javax org com System clr __pypy__ dbutils awsglue uwsgi
     mod_wsgi sitecustomize usercustomize _manylinux idaapi idc idautils xbmc xbmcgui qgis rospy rclpy",
);

/// Words that mark an extra or a requirements file as being for development.
pub static DEVELOPMENT_GROUPS: NameSet = NameSet::new(
    "dev devel develop development test tests testing doc docs documentation lint linting linters typing types mypy
     check checks style format ci build release bench benchmark benchmarks coverage local tools qa",
);
