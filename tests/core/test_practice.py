import hashlib
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdcore as gd
from gdcore.examples import example
from gdcore.practice.generate import Recipe, generate
from gdcore.practice.mistakes import mistakes
from tests.core.problems import LOSSES, problem_of, seeds

recipes = st.builds(
    Recipe, seeds, st.integers(1, 200), st.integers(3, 6), st.integers(1, 3), st.sampled_from(LOSSES), st.booleans()
)


def hand_step(rows=((1, 2, 5), (2, 0, 3), (3, 1, 8)), **settings):
    return gd.descend(problem_of(rows), gd.Settings(rate=0.05, start=(0, 1, 1), **settings)).step(0)


def offices(index=0):
    return example("two-offices").run().step(index)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((0.7, 2.6, 1.8), "sse"),
        ((0.1167, 1.2667, 1.1333), "half_mse"),
        ((0.2333, 1.5333, 1.2667), "mse"),
        ((-0.35, 0.2, 0.6), "sign"),
        ((0.35, 1.695, 1.17375), "in place"),
        ((0.29275, 1.64325, 1.35775), "each row"),
        ((0.35, 1.35, 1.35), "no feature"),
        ((7, 17, 9), "no rate"),
        ((0, 1.8, 1.4), "no intercept"),
    ],
)
def test_each_known_mistake_gets_its_own_diagnosis(answer, cause):
    marking = gd.check_answer(hand_step(), new_weights=answer)
    assert not marking.correct
    assert marking.causes == (cause,)
    assert "Likely cause" in marking.message


@pytest.mark.parametrize("answer", [(0.35, 1.8, 1.4), ("7/20", "9/5", "7/5"), ("0,35", "1,800", " 1,4 ")])
def test_right_answers_in_any_spelling(answer):
    assert gd.check_answer(hand_step(), answer).correct


def test_no_cause_is_invented():
    marking = gd.check_answer(hand_step(), (0.35, 1.9, 1.4))
    assert (marking.causes, marking.message) == ((), "The first wrong value is the new w₁.")


def test_several_causes_are_all_named():
    marking = gd.check_answer(hand_step([[1, 2, 5], [2, 0, 3]], loss="sse"), (0.15, 1.2, 1.2))
    assert marking.causes == ("half_sse", "mse")
    assert "Several causes" in marking.message


@pytest.mark.parametrize(
    ("answer", "correct", "words"),
    [
        (("-0.145", "0.453", "-0.041"), True, "Correct"),
        (("-0.1455", "0.4525", "−0.04114"), True, "Correct"),
        (("-0.145493", "0.452957", "-0.041135"), True, "Correct"),  # predictions rounded to 92 and 101
        (("-0.145494", "0.453000", "-0.041140"), True, "Correct"),  # δ sums rounded to three digits
        (("-0.146", "0.4525", "-0.0411"), False, "more digits"),
        (("-0.15", "0.45", "-0.04"), False, "more digits"),
        (("-0.1455", "0.4535", "-0.0411"), False, "first wrong value is the new w₁"),
        (("-0.1455", "0.4525", ""), False, "Go on to the new w₂"),
    ],
)
def test_rounding_passes_right_answers_only(answer, correct, words):
    marking = gd.check_answer(offices(), answer)
    assert marking.correct is correct
    assert words in marking.message


def test_later_cells_that_follow_from_a_slip_are_credited():
    marking = gd.check_answer(
        hand_step(), (0.3, 1.7, 1.4), predictions=(3, 3, 4), errors=(2, 0, 4), delta_sums=(6, 14, 8), sse=20
    )
    assert marking.marks == {
        "predictions": ["right", "wrong", "right"],
        "errors": ["right", "follows", "right"],
        "delta_sums": ["follows", "follows", "right"],
        "sse": ["follows"],
        "new_weights": ["follows", "follows", "right"],
    }
    assert "row 2's prediction" in marking.message


def test_a_course_that_reverses_the_error():
    step = hand_step(loss="half_mse")
    assert gd.check_answer(step, step.new_weights, errors=(-2, -1, -4), course_signs=True).correct
    assert "f(x) − y" in gd.check_answer(step, errors=(2, 1, 4), course_signs=True).message


@pytest.mark.parametrize(
    ("answer", "words"), [((1, 2), "3 values"), (("x", 1, 1), "the new w₀"), (("1/0", 1, 1), "zero")]
)
def test_unreadable_answers_name_the_cell(answer, words):
    with pytest.raises(gd.InputError, match=words):
        gd.check_answer(hand_step(), answer)


@given(recipes)
def test_generated_problems_are_friendly_and_mark_truly(recipe):
    run = generate(recipe)
    step = run.step(0)
    assert Recipe.from_code(recipe.code) == recipe
    assert (step.x == step.x.round()).all() and step.y.max() < 40
    assert step.new_weights == pytest.approx(step.new_weights.round(3))
    assert (run.sse[1] > run.sse[0]) == recipe.diverges == (gd.diagnose(run).verdict == "diverging")
    fractions = [str(Fraction(weight).limit_denominator(1000)) for weight in step.new_weights]
    for answer in (step.new_weights, [f"{weight:.3f}" for weight in step.new_weights], fractions):
        stages = {"predictions": step.predictions, "errors": step.errors, "delta_sums": step.delta_sums}
        assert gd.check_answer(step, answer, sse=step.sse, **stages).correct
    for mistake in mistakes(step):
        marking = gd.check_answer(step, np.round(mistake.weights, 4))
        assert not marking.correct
        assert marking.causes == (mistake.name,)
        assert mistake.cause in marking.message


def test_a_recipe_gives_the_same_problem_in_every_release():
    def numbers(recipe):
        run = generate(recipe)
        return run.problem.frame.to_numpy().tolist(), run.weights[0].tolist(), run.rate

    assert numbers(Recipe()) == ([[1, 5, 11], [4, 1, 3], [4, 3, 10]], [0.0, 0.0, 2.0], 0.02)
    every = [
        numbers(Recipe(7, 3, rows, features, loss, diverges))
        for rows in range(3, 7)
        for features in (1, 2, 3)
        for loss in LOSSES
        for diverges in (False, True)
    ]
    assert hashlib.sha256(repr(every).encode()).hexdigest()[:16] == "eb6b8d6bb05e7c93"


def test_zeros_that_end_a_whole_number_may_be_rounding():
    problem = problem_of([[1, 30000], [2, 42000], [3, 51000]])
    step = gd.descend(problem, gd.Settings(rate=0.01, start=(10234, 5678))).step(0)
    assert gd.check_answer(step, ("10800", "6,940")).correct
    assert not gd.check_answer(step, ("10900", "6940")).correct


def test_a_small_move_from_zero_needs_more_digits():
    step = example("ten-offices").revised(start=()).run().step(0)
    assert "more digits" in gd.check_answer(step, ("0.000", "0.069", "0.001", "0.003")).message


def test_the_engines_own_answer_is_right_at_every_stage_of_a_run():
    run = example("line").revised(steps=2000).run()
    assert all(gd.check_answer(run.step(t), run.weights[t + 1]).correct for t in range(0, 2000, 20))
    assert gd.check_answer(hand_step(), np.float32([0.35, 1.8, 1.4])).correct


def test_a_rounded_mistake_is_still_named():
    assert gd.check_answer(hand_step(), (0.1, 1.3, 1.1)).causes == ("half_mse",)


def test_ridge_spares_the_intercept_in_the_printed_rule_too():
    step = gd.descend(hand_step().problem, gd.Settings(rate=0.05, start=(1, 1, 1), ridge=2)).step(0)
    marking = gd.check_answer(step, (1.1, 1.4, 1.15))
    assert marking.causes == ("penalised intercept",)
    assert "w₀ ← w₀ + α × δ₀" in marking.hint
