"""Tests see no keys, tracing or settings of the person who runs them, and send no telemetry.

This runs on import, before any library reads its variables. Opt-in tests use FOLDWISE_TEST_* variables.
"""

import os
import shutil
import tempfile

_PRIVATE = (
    "OPENAI_",
    "AZURE_OPENAI_",
    "ANTHROPIC_",
    "GOOGLE_",
    "GEMINI_",
    "LANGSMITH_",
    "LANGCHAIN_",
    "WANDB_",
    "OTEL_",
)
_CACHE = tempfile.mkdtemp(prefix="foldwise-tests-")

for _name in list(os.environ):
    if _name.startswith((*_PRIVATE, "FOLDWISE_")) and not _name.startswith("FOLDWISE_TEST_"):
        del os.environ[_name]

os.environ.update(
    FOLDWISE_CACHE=_CACHE,
    PYTHON_DOTENV_DISABLED="1",
    ANONYMIZED_TELEMETRY="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_UPDATE_CHECK="1",
    LANGGRAPH_CLI_NO_ANALYTICS="1",
    LANGGRAPH_NO_VERSION_CHECK="true",
    ORT_DISABLE_TELEMETRY="1",
)
os.environ.setdefault("OMP_NUM_THREADS", "1")
_DIRECT = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(filter(None, [_DIRECT, "127.0.0.1", "localhost"]))


def pytest_unconfigure():
    shutil.rmtree(_CACHE, ignore_errors=True)
