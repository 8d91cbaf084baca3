"""What only another process can show."""

import json
import sqlite3
import subprocess
import sys

from langgraph.checkpoint.sqlite import SqliteSaver

from foldwise.evals.generators import custom_item
from foldwise.graph import build_graph, graph

THREAD = {"configurable": {"thread_id": "1"}}
RESUME = f"""
import json, sqlite3, sys
from langgraph.checkpoint.sqlite import SqliteSaver
from foldwise.graph import build_graph
saver = SqliteSaver(sqlite3.connect(sys.argv[1], check_same_thread=False))
print(json.dumps([build_graph(checkpointer=saver).invoke(None, {THREAD}), list(sys.modules)]))
"""


def test_a_new_process_resumes_a_real_puzzle_and_loads_no_model_library(tmp_path):
    sample = custom_item().sample
    with sqlite3.connect(tmp_path / "runs.db", check_same_thread=False) as connection:
        build_graph(checkpointer=SqliteSaver(connection)).invoke(sample, THREAD, interrupt_after=["filter_topology"])
    child = subprocess.run([sys.executable, "-c", RESUME, tmp_path / "runs.db"], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    result, modules = json.loads(child.stdout)
    assert result == graph.invoke(sample) and result["status"] == "solved"
    assert not {"openai", "google.genai", "chromadb", "onnxruntime", "torch", "dask", "pynauty"} & set(modules)
