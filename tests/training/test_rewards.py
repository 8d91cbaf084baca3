"""Each expected value is worked out by hand from Eq. 4 to 6."""

import pytest

from foldwise.schema.checklist import Question
from foldwise.training.held_out import paired_interval
from foldwise.training.rewards import Weights, reward


def about(options):
    """One question for each word; a word of two letters is a comparison."""
    return [
        Question(template=f"t{k}", option=word[0], face="top", neighbour="left", other=word[1:] or None)
        for k, word in enumerate(options.split())
    ]


@pytest.mark.parametrize(
    ("remaining", "fitting", "asked", "removed", "disc", "struct", "err", "total"),
    [
        ("ABCD", "A", "A B C D", "BCD", 1, 1, 0, 1.2),
        ("ABCD", "A", "A B C D", "B", 1 / 3, 1, 0, 1 / 3 + 0.2),
        ("ABCD", "A", "A B C D", "", 0, 1, 0, 0.2),
        ("ABCD", "A", "A B C D", "ABCD", 1, 1, -1, 0.6),
        ("ABCD", "A", "A B C D", "A", 0, 1, -1, -0.4),
        ("ABCD", "A", "B B C C", "BC", 2 / 3, 1 / 2, 0, 2 / 3 + 0.1),
        ("ABCD", "A", "B C D", "BCD", 1, 0, 0, 1),  # one too short
        ("AB", "A", "A A B B", "B", 1, 1, 0, 1.2),  # the longest allowed
        ("AB", "A", "A A B B B", "B", 1, 0, 0, 1),  # one too long
        ("AB", "A", "AB AB", "", 0, 1, 0, 0.2),  # a comparison covers both
        ("AB", "A", "AC AC", "", 0, 1 / 2, 0, 0.1),  # but not an option that has fallen
        ("ABC", "ABD", "A B C", "ABC", 1, 1, -1, 0.6),  # "cannot": two fitting options removed cost one penalty
        ("A", "A", "A", "", 0, 1, 0, 0.2),  # Eq. 5 would divide by zero
        ("BC", "A", "B C", "B", 1 / 2, 1, 0, 0.7),  # the key fell earlier
        ("AB", "A", "", "", 0, 0, 0, 0),
        ("", "A", "", "", 0, 0, 0, 0),
    ],
)
def test_rewards(remaining, fitting, asked, removed, disc, struct, err, total):
    score = reward(remaining, fitting, about(asked), removed, Weights())
    assert (score.disc, score.struct, score.err, score.total) == pytest.approx((disc, struct, err, total))


def test_weights_can_be_set():
    score = reward("ABC", "A", about("A B B"), "AB", Weights(disc=2, struct=0.9, err=0.25))
    assert score.total == pytest.approx(2 * 0.5 + 0.9 * 2 / 3 - 0.25)


def test_the_paired_interval_is_the_usual_one_for_independent_states():
    # The differences 1, 0, 1, 0 have a standard error of sqrt(1/3 / 4).
    gain = paired_interval([1, 1, 1, 0], [0, 1, 0, 0], "abcd")
    assert gain["interval"] == pytest.approx([0.5 - 0.5658, 0.5 + 0.5658], abs=1e-4)


def test_copies_of_a_state_do_not_narrow_the_interval():
    once = paired_interval([1, 1, 1, 0], [0, 1, 0, 0], "abcd")
    assert paired_interval([1, 1, 1, 0] * 3, [0, 1, 0, 0] * 3, "abcd" * 3)["interval"] == pytest.approx(
        once["interval"]
    )
