"""Wrote `stored/`. It is run on release 0.1.0 (commit c827763), and never on later code.

From the root of a checkout of that commit: PYTHONPATH=. python PATH/TO/write_stored.py
"""

import dataclasses
import inspect
import json
import os
import pkgutil
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import typer
from common import OTHER_KIND, STORED, OwnModel, set_puzzle, with_a_gap
from langgraph.checkpoint.sqlite import SqliteSaver
from pydantic import BaseModel

from foldwise.cli import cli
from foldwise.evals import Method, Options, evaluate
from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.graph import ChatSettings, Context, build_graph, graph, verify_graph
from tests.models.oracle import Oracle
from tests.models.servers import ChatServer

GENERATE = "--count 4 --seed 3 --solids cube --questions can --faults turned,mirrored --scale 0.6 --workers 1"
MANUAL = {
    "foldwise": "ConfigurationError FoldwiseError Puzzle PuzzleError",
    "foldwise.agents.roles": "Reader TopologyInferrer TextureFilter TopologyFilter ClueAnalyst ChecklistWriter "
    "Verifier Confirmer Fuser",
    "foldwise.agents.steps.roles": "ViewParser Perceiver Renderer Comparer",
    "foldwise.evals": "Method Options compare evaluate",
    "foldwise.evals.datasets": "export",
    "foldwise.evals.generators": "Settings custom_item make_item",
    "foldwise.graph": "ChatSettings Context build_graph graph verify_graph",
    "foldwise.prompts.templates": "question_text",
    "foldwise.report": "explain",
    "foldwise.schema.candidate": "Candidate Finding",
    "foldwise.schema.case": "Case Pictures",
    "foldwise.schema.checklist": "Question",
    "foldwise.schema.clue": "Clues Difference FaceClue",
    "foldwise.schema.goal": "Goal",
    "foldwise.schema.result": "Decision Failure Result Usage Verdict",
    "foldwise.schema.retrieved": "Exemplar Rule",
    "foldwise.schema.scene": "REFERENCE Figure Patch Reading Scene",
    "foldwise.schema.steps": "Percept Shape StepsWork Target ViewRequest",
    "foldwise.schema.topology": "Topology",
    "foldwise.tools.geometry.solids": "KINDS make_solid",
    "foldwise.tools.steps.raster": "picture",
    "foldwise.tools.vision.faces": "face_picture",
    "foldwise.tools.vision.store": "get",
    "foldwise.training": "Data Environment FallibleVerifier Weights collect_states",
}
"""What the manual names, the types that its roles take and give, and what the docstrings of their fields name."""
POLICY = [
    "tiny={layers: 1, width: 32, heads: 2}",
    "data.held_out_puzzles=0",
    "warm_start.steps=300",
    "grpo.rollouts=1",
    "policy_temperature=0",
]
PERCEIVER = """\
seed: 0
device: cpu
train_solids: 4
validation_solids: 2
test_solids: 2
epochs: 1
batch_size: 2
learning_rate: 0.003
pretrained_encoder: null
network:
  {image_size: 32, encoder_widths: [4], encoder_depth: 1, width: 8, feed_forward: 8, layers: 1, heads: 2, dropout: 0.0,
   max_length: 64}
"""


def run(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True)


def save(name, content):
    (STORED / name).write_text(json.dumps(content, indent=1) + "\n", "utf-8")


def write_set():
    run("-m", "foldwise", "generate", STORED / "set", *GENERATE.split())
    return {"options": GENERATE}


def write_run():
    """As a kill leaves it: two whole rows, a torn one, and no summary."""
    folder = STORED / "run"
    evaluate(STORED / "set", folder, "geometry", Options(limit=3, workers=1))
    for name in ("summary.json", "report.html"):
        (folder / name).unlink()
    rows = folder / "predictions.jsonl"
    rows.write_bytes(rows.read_bytes()[:-40])


def write_replies(scratch):
    sample, cache = set_puzzle(0), STORED / "replies"
    oracle = Oracle()
    with ChatServer(lambda request: oracle(request) if request.schema else "The answer is B.") as server:
        chat = {"base_url": f"{server.url}/v1", "cache": cache}
        context = Context(model=server.model(), engine="model", ablations=["no_retrieval"], chat=ChatSettings(**chat))
        pipeline = graph.invoke(sample, context=context)
        direct = Method("direct", model=server.model(), chat=chat)
        evaluate(STORED / "set", scratch / "direct", direct, Options(limit=1, workers=1, audit=False))
    model = OwnModel(reply='{"rationale": "It lies across.", "answer": "D"}')
    question = sample.model_copy(update={"question": OTHER_KIND})
    own = graph.invoke(question, context=Context(model=model, engine="model", chat=ChatSettings(cache=cache)))
    return {"model": server.model(), "base_url": chat["base_url"], "pipeline": pipeline, "own": own}


def write_checkpoints():
    """Each thread stops after a node, and is recorded with the result of an unbroken run."""
    folding = custom_item(["opposite", "turned", None, "mirrored"], layout="page", seed=5).sample
    steps = make_item(Settings(family="steps", questions=("rotation",)), seed=5).sample
    nets = make_item(Settings(solids=("cube",), questions=("is_a_net",), scale=0.6), seed=5).sample
    threads = {
        "folding, read": (folding, "read"),
        "folding, filtered": (folding, "filter_topology"),
        "folding, with a checklist": (folding, "write_checklist"),
        "folding, finished": (folding, "fuse"),
        "steps, read": (steps, "read"),
        "steps, rendered": (steps, "render"),
        "nets with flaws": (nets, "read"),
        "scene in doubt": (with_a_gap(), "filter_topology"),
        "wording in doubt": (folding | {"question": "Какой кубик можно сложить из развёртки?"}, "filter_textures"),
        "with a cause": (folding | {"question": "How many of these cubes can be folded?"}, "read"),
    }
    recorded = {}
    with closing(sqlite3.connect(STORED / "checkpoints.sqlite", check_same_thread=False)) as connection:
        for name, (sample, node) in threads.items():
            saved = build_graph(checkpointer=SqliteSaver(connection), interrupt_after=[node])
            thread = {"configurable": {"thread_id": name}}
            saved.invoke(sample, thread, durability="exit")
            recorded[name] = {"next": saved.get_state(thread).next, "result": graph.invoke(sample)}
        connection.executescript("PRAGMA journal_mode=DELETE; VACUUM")
    return recorded


def write_models(scratch):
    run("train_policy.py", "recipes/smoke.yaml", *POLICY, "--output", scratch / "policy")
    training_only = ("checkpoints", "start", "states", "curve.png", "log.jsonl", "training_args.bin", "README.md")
    shutil.copytree(scratch / "policy", STORED / "policy", ignore=shutil.ignore_patterns(*training_only))
    (STORED / "perceiver.yaml").write_text(PERCEIVER, "utf-8")
    run("-m", "foldwise.training.perceiver", STORED / "perceiver.yaml", "--output", STORED / "perceiver")


def parameters(thing):
    """Those of a function or a constructor, or each method's for a role. True where one is required."""
    if inspect.isclass(thing) and issubclass(thing, BaseModel):
        return {"fields": {name: field.is_required() for name, field in thing.model_fields.items()}}
    if getattr(thing, "_is_protocol", False):
        return {"methods": {k: list(inspect.signature(v).parameters) for k, v in vars(thing).items() if k[0] != "_"}}
    if inspect.isfunction(thing) or dataclasses.is_dataclass(thing) or thing.__name__ == "Environment":
        return {"parameters": [f"{p.name} {p.kind.name}" for p in inspect.signature(thing).parameters.values()]}
    return {}


def surface():
    names = [f"{module}:{name}" for module, names in MANUAL.items() for name in names.split()]
    things = {name: pkgutil.resolve_name(name) for name in names}
    root = typer.main.get_command(cli)
    commands = {"": root, **root.commands}
    return {
        "names": {name: parameters(thing) if callable(thing) else {} for name, thing in things.items()},
        "nodes": list(graph.nodes),
        "state": list(graph.stream_channels),
        "verified": list(verify_graph.output_channels),
        "solids": {name: kind.faces for name, kind in things["foldwise.tools.geometry.solids:KINDS"].items()},
        "flags": {
            name: " ".join(flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-")
            for name, command in commands.items()
        },
    }


if __name__ == "__main__":
    STORED.mkdir()
    os.environ["FOLDWISE_CACHE"] = str(STORED / "cache")
    with tempfile.TemporaryDirectory() as folder:
        recorded = {"set": write_set(), "replies": write_replies(Path(folder)), "checkpoints": write_checkpoints()}
        write_run()
        os.environ["FOLDWISE_CACHE"] = folder
        write_models(Path(folder))
    save("recorded.json", recorded)
    save("surface.json", surface())
    for lock in STORED.rglob(".lock"):
        lock.unlink()
