import subprocess
import sys

import pytest

from foldwise import PuzzleError
from foldwise.training import answer_reward


def paid(completion):
    """The keys for which it earns the reward."""
    rewards = answer_reward([completion] * 4, list("ABCD"), prompts=[""] * 4, trainer_state=None)
    assert set(rewards) <= {0.0, 1.0}
    return "".join(key for key, reward in zip("ABCD", rewards, strict=True) if reward)


@pytest.mark.parametrize(
    "text",
    [
        "<think>A: no.\nB: yes.\nThe answer is C?</think>\n<answer>B</answer>",
        "That rules out A, C and D.\n<answer> (b) </answer>",
        "Wrong:\nA, C, D\nThat leaves one. The answer is **B**.",
        "The answer is B. A, C and D are mirrored.",
        "<answer>A</answer> No, the arrow is turned. <answer>B</answer>",
        "Answer: A\nAnswer: B",
        "<answer>B, I think</answer>",
        "So $\\boxed{\\text{B}}$",
        "B",
    ],
)
def test_the_last_declared_answer_is_paid_in_each_form_of_completion(text):
    parts = [{"type": "text", "text": text}]
    said = [{"role": "assistant", "content": text}, {"role": "tool", "content": "Answer: D"}]
    assert paid(text) == paid(said) == paid([{"role": "assistant", "content": parts}]) == "B"


@pytest.mark.parametrize("joint", [", ", " ", "", "; ", "\n", " | ", "/", " or ", " and ", ". ", ") (", ", maybe "])
@pytest.mark.parametrize(
    "form", ["{}", "<answer>{}</answer>", "The answer is {}.", "Answer: {}\nDone.", "\\boxed{{{}}}"]
)
def test_a_list_of_every_letter_gets_nothing(form, joint):
    assert paid(form.format(joint.join("ABCD"))) == ""


@pytest.mark.parametrize(
    "completion",
    [
        "".join(f"<answer>{letter}</answer>" for letter in "ABCD"),
        "".join(f"Answer: {letter}\n" for letter in "ABCD"),
        "<answer>A (or else B)</answer>",
        "<answer>A, E</answer>",
        "Answer: A-D",
        "The cubes that cannot be folded from the net are:\nA\nB",
        "<think>So far the answer is B, but",
        "B has a star, and C has a dot.",
        "",
        [],
        [{"role": "assistant", "content": None}],
    ],
)
def test_a_hedge_or_no_declaration_gets_nothing(completion):
    assert paid(completion) == ""


def test_keys_of_other_forms():
    completions = ["Answer: C and A", "Answer: A", "<answer>yes</answer>", "Answer: B", "Answer: B"]
    assert answer_reward(completions, ["A,C", "A,C", "Yes", "<answer>b</answer>", None]) == [1, 0, 1, 1, None]
    with pytest.raises(PuzzleError, match="could count from 0 or from 1"):
        answer_reward(["B"], [1])
    with pytest.raises(ValueError, match="one answer for each"):
        answer_reward(["B", "C"], ["B"])


def test_it_needs_no_extra():
    barred = dict.fromkeys(["torch", "trl", "transformers", "datasets", "pyarrow", "yaml", "langgraph"])
    code = f"import sys; sys.modules.update({barred}); from foldwise.training import answer_reward as reward"
    subprocess.run([sys.executable, "-c", f"{code}; assert reward(['B'], ['B']) == [1]"], check=True)
