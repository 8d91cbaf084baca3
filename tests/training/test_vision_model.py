"""A chat set, as it is, through one step of each of TRL's trainers. It downloads a model, so it is opt-in:

FOLDWISE_TEST_VISION_MODEL=HuggingFaceTB/SmolVLM-256M-Instruct pytest -s tests/training/test_vision_model.py
"""

import math
import os

import pytest

from foldwise.evals.generators import Settings
from foldwise.evals.generators.presets import contents
from foldwise.evals.generators.sets import write_set
from foldwise.training import answer_reward

MODEL = os.environ.get("FOLDWISE_TEST_VISION_MODEL")
pytestmark = pytest.mark.skipif(not MODEL, reason="set FOLDWISE_TEST_VISION_MODEL to a small vision model")
ONE_STEP = {"max_steps": 1, "logging_steps": 1, "save_strategy": "no", "report_to": "none", "disable_tqdm": True}
ON_CPU = {"use_cpu": True, "bf16": False, "activation_checkpointing": False, "learning_rate": 1e-3}


@pytest.fixture
def dataset(tmp_path):
    from datasets import load_dataset

    write_set(tmp_path, contents(1), Settings(solids="cube", questions="can", options=2), 1, formats=["chat"])
    file = str(tmp_path / "puzzles.chat.parquet")
    return load_dataset("parquet", data_files=file, split="train", cache_dir=str(tmp_path / "cache"))


def light():
    """Pictures that are not cut into tiles, and LoRA on the language model: a step is then minutes at most."""
    from peft import LoraConfig
    from transformers import AutoProcessor

    processor = AutoProcessor.from_pretrained(MODEL, do_image_splitting=False)
    lora = LoraConfig(target_modules=r".*(text|language)_model.*\.(q|v)_proj")
    return {"model": MODEL, "processing_class": processor, "peft_config": lora}


def step(trainer):
    """The step's log, once the model is seen to have had pictures and to have learned."""
    seen = []
    tower = next(module for name, module in trainer.model.named_modules() if name.endswith(("vision_model", "visual")))
    tower.register_forward_hook(lambda *_: seen.append(True))
    trainer.train()
    log = trainer.state.log_history[0]
    assert trainer.state.global_step == 1 and seen and math.isfinite(log["loss"]) and log["grad_norm"] > 0
    assert any(weight.any() for name, weight in trainer.model.named_parameters() if "lora_B" in name)
    return log


def test_one_step_of_sft(dataset, tmp_path):
    from trl import SFTConfig, SFTTrainer

    config = SFTConfig(str(tmp_path), per_device_train_batch_size=1, max_length=None, **ONE_STEP, **ON_CPU)
    trainer = SFTTrainer(args=config, train_dataset=dataset, **light())
    labels = trainer.data_collator([dataset[0]])["labels"][0]
    taught = trainer.processing_class.decode(labels[labels >= 0], skip_special_tokens=True)
    assert taught.strip() == dataset[0]["completion"][0]["content"][0]["text"]
    assert step(trainer)["loss"] > 0


def test_one_step_of_grpo(dataset, tmp_path):
    from trl import GRPOConfig, GRPOTrainer

    said = []

    def brevity(completions, **columns):
        """An untrained model may get no answer right, and equal rewards give no gradient."""
        said.extend(zip(completions, answer_reward(completions, **columns), strict=True))
        return [-len(completion[0]["content"]) / 1000 for completion in completions]

    sizes = {"num_generations": 4, "per_device_train_batch_size": 2, "gradient_accumulation_steps": 2}
    config = GRPOConfig(str(tmp_path), max_completion_length=32, temperature=0.7, **sizes, **ONE_STEP, **ON_CPU)
    log = step(GRPOTrainer(reward_funcs=[answer_reward, brevity], args=config, train_dataset=dataset, **light()))
    print(f"The key is {dataset[0]['answer']}.", *said, sep="\n")
    assert len(said) == 4 and log["rewards/answer_reward/mean"] == sum(reward for _, reward in said) / 4
