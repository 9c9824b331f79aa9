"""Tests of tiny_nn: the formulas, the script, train, fit, predict, validation and the README."""

import random
import re
import subprocess
import sys
from ast import literal_eval
from contextlib import suppress
from itertools import accumulate, combinations, combinations_with_replacement
from math import cos, exp, inf, log, nan, pi, prod, sin, sumprod
from pathlib import Path
from statistics import fmean, pstdev

import pytest
from pytest import approx, param

from tiny_nn import cost_function, fit, function_f, gradient_caculate, predict, train

DEMO_XS, DEMO_YS = [0, 1, 2, 3, 4, 5], [0, 0, 0, 0, 0, 1]


def test_train_separates_demo_samples():
    w, b = train(DEMO_XS, DEMO_YS)
    assert w == approx(5, abs=0.1) and b == approx(-22, abs=1)
    assert [int(function_f(x, w, b) >= 0.5) for x in DEMO_XS] == DEMO_YS


OVERLAPPING_YS = [0, 1, 0, 1]
EXPECTED_W, EXPECTED_B = 0.908184, -1.362276  # the minimum for x = 0, 1, 2, 3 and OVERLAPPING_YS
SEPARABLE_YS = [0, 0, 0, 1, 1, 1]
HEIGHTS = [150, 155, 160, 170, 175, 180]
AGES, AGE_YS = [22, 25, 35, 47, 52, 60], [0, 0, 1, 0, 1, 1]
YEARS = range(2015, 2025)
# Hours of study and exam results, from Wikipedia's "Logistic regression".
HOURS = [q / 4 for q in (2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 22)]
PASSED = [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1]
DIRECTORY = Path(__file__).parent
SCRIPT = (DIRECTORY / "tiny_nn.py").read_text(encoding="utf-8")


def train_textbook(xs, ys, learning_rate=0.01, iterations=50_000, threshold=1e-6):
    """Return w and b by the literal formulas: the reference for train's digits and speed."""

    def compute_sigmoid(x, w, b):
        return 1 / (1 + exp(-(w * x + b)))

    w, b, previous_cost = 0, 0, inf
    for _ in range(iterations):
        dw = db = cost = 0
        for i in range(len(xs)):
            dw += (compute_sigmoid(xs[i], w, b) - ys[i]) * xs[i]
            db += compute_sigmoid(xs[i], w, b) - ys[i]
        w -= learning_rate * dw
        b -= learning_rate * db
        for i in range(len(xs)):
            cost -= ys[i] * log(compute_sigmoid(xs[i], w, b))
            cost -= (1 - ys[i]) * log(1 - compute_sigmoid(xs[i], w, b))
        if abs(previous_cost - cost) <= threshold:
            break
        previous_cost = cost
    return w, b


def edit_script(**constants):
    source = SCRIPT
    for name, value in constants.items():
        source = re.sub(f"(?m)^{name} = .*", f"{name} = {value!r}", source)
    return source


def run_python(*arguments, stdin=None):
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=stdin, cwd=DIRECTORY, capture_output=True, text=True)


def read_readme():
    """Return the README, or skip the test where only the two .py files were copied."""
    if not (path := DIRECTORY / "README.md").exists():
        pytest.skip("README.md is not beside the tests")
    return path.read_text(encoding="utf-8")


def make_rows(xs):
    return [[x] for x in xs]


def make_powers(xs, degree):
    return [[x**exponent for exponent in range(1, degree + 1)] for x in xs]


def standardize_column(xs):
    mean, deviation = fmean(xs), pstdev(xs)
    return [(x - mean) / deviation for x in xs]


def fit_column(xs, ys, steps=None):
    [w], b = fit(make_rows(xs), ys, steps)
    return w, b


def compute_residuals(rows, ys, steps=None):
    """Return p - y for each row, from the weights that fit returns."""
    weights, b = fit(rows, ys, steps)
    return [predict(row, weights, b) - y for row, y in zip(rows, ys)]


def compute_fit_cost(rows, ys, steps=None):
    return -sum(log(1 - abs(residual)) for residual in compute_residuals(rows, ys, steps))


def test_formulas_neither_overflow_nor_clip():
    assert [function_f(x, w=1, b=0) for x in (-800, -710, 0, 800)] == [0, 0, 0.5, 1]
    assert [cost_function(w=1, b=0, xs=[x], ys=[0]) for x in (37, 710)] == [37, 710]
    assert cost_function(w=1, b=0, xs=[-800], ys=[1]) == 800


def test_gradient_matches_finite_differences():
    w, b, h = 0.7, -1.3, 1e-6
    dw = cost_function(w + h, b, HOURS, PASSED) - cost_function(w - h, b, HOURS, PASSED)
    db = cost_function(w, b + h, HOURS, PASSED) - cost_function(w, b - h, HOURS, PASSED)
    assert gradient_caculate(HOURS, PASSED, w, b) == approx((dw / (2 * h), db / (2 * h)))


def test_formulas_reject_unequal_lengths():
    with pytest.raises(ValueError):
        cost_function(w=1, b=0, xs=[1, 2], ys=[0])
    with pytest.raises(ValueError):
        gradient_caculate(xs=[1], ys=[0, 1], w=1, b=0)


def cut_part_2(source):
    part_1, _ = source.split("\n# Part 2")
    return part_1 + "main()"


def test_script_part_1_and_pasted_file_print_same_output():
    output = run_python("tiny_nn.py").stdout
    assert "w = 5.056985 and b = -22.644516" in output
    assert run_python(stdin=cut_part_2(SCRIPT)).stdout == output
    assert run_python("-i", stdin=SCRIPT + "\n").stdout.endswith(output)


FLIPPED_SCRIPT = SCRIPT.replace("w -=", "w +=")
FLIPPED_ERROR = (
    "the cost increases or oscillates (initial 4.159, previous 4.199e+04, last 4.199e+04)"
)
AGES_ERROR = "oscillates (initial 4.159, previous 35.33, last 11.6)"
EXERCISES = [
    param(FLIPPED_SCRIPT, 1, FLIPPED_ERROR, id="flipped sign"),
    param(edit_script(LEARNING_RATE=100), 0, "w = 250.000000 and b = -1100.000000", id="rate 100"),
    param(edit_script(LEARNING_RATE=100, YS=AGE_YS), 1, "last 350)", id="rate 100 on overlap"),
    param(edit_script(YS=AGE_YS), 0, "w = 1.192092 and b = -2.968308", id="overlapping labels"),
    param(edit_script(XS=AGES, YS=AGE_YS), 1, AGES_ERROR, id="raw ages"),
]


@pytest.mark.parametrize("source, exit_status, expected", EXERCISES)
def test_exercise_gives_outcome_with_and_without_part_2(source, exit_status, expected):
    for script in source, cut_part_2(source):
        result = run_python(stdin=script)
        assert result.returncode == exit_status and expected in result.stdout + result.stderr
        assert result.stdout.count("prediction") == (0 if exit_status else 6)


def test_script_predicts_1_from_probability_one_half():
    output = run_python(stdin=edit_script(YS=AGE_YS)).stdout  # p is 0.35 at x = 2, and 0.65 at 3
    assert re.findall(r"prediction is (\d)", output) == list("000111")
    output = run_python(stdin=edit_script(XS=[1, 1], YS=[0, 1])).stdout  # p is exactly 0.5
    assert output.count("prediction is 1 with probability:0.500000") == 2


def test_failing_script_leaves_prompt_open():
    result = run_python("-i", stdin=FLIPPED_SCRIPT + "\nprint('prompt is open')\n")
    assert "did not converge" in result.stderr and "prompt is open" in result.stdout


def test_edited_settings_match_textbook():
    result = run_python(stdin=edit_script(LEARNING_RATE=0.005, ITERATIONS=1e5, THRESHOLD=1.5e-6))
    w, b = train_textbook(DEMO_XS, DEMO_YS, 0.005, iterations=100_000, threshold=1.5e-6)
    assert f"w = {w:f} and b = {b:f}" in result.stdout


CONVERGENT_CASES = [
    param(HOURS, PASSED, {}, id="stopped by the threshold"),
    param(DEMO_XS, DEMO_YS, {"iterations": 5050}, id="stopped by the iteration limit"),
    param(HOURS, PASSED, {"learning_rate": 0.05, "iterations": 30}, id="short run"),
    param(HOURS, PASSED, {"learning_rate": 1e-4, "iterations": 1000}, id="still descending"),
    param(DEMO_XS, DEMO_YS, {"learning_rate": 1e-6, "iterations": 49_999}, id="longest short run"),
    param([1, 2, 3, 3, 4, 5], SEPARABLE_YS, {}, id="tie on the boundary"),
    param([1, 1, 1], [0, 1, 1], {}, id="constant input"),
]


@pytest.mark.parametrize("xs, ys, settings", CONVERGENT_CASES)
def test_train_matches_textbook(xs, ys, settings):
    assert train(xs, ys, **settings) == approx(train_textbook(xs, ys, **settings), rel=1e-10)


@pytest.mark.parametrize("iterations, expected", [(1, "1"), (4, "1 2 4"), (5, "1 2 4 5")])
def test_train_prints_powers_of_two_and_last_step_once(iterations, expected, capsys):
    train(DEMO_XS, DEMO_YS, iterations=iterations)
    assert re.findall(r"step (\d+)", capsys.readouterr().out) == expected.split()


@pytest.mark.parametrize("xs", [[18, 22, 25, 40, 52, 60], [-3, -2, -1, 1, 2, 1e11]])
def test_train_separates_classes_despite_large_steps(xs):
    w, b = train(xs, SEPARABLE_YS)
    assert [int(w * x + b > 0) for x in xs] == SEPARABLE_YS


NON_CONVERGENT_CASES = [
    param(HEIGHTS, SEPARABLE_YS, {}, "oscillates", id="large inputs"),
    param([10, 20, 30], [0, 1, 0], {}, "oscillates", id="period 2"),
    param(HOURS, PASSED, {"learning_rate": 0.5, "iterations": 100}, "oscillates", id="short run"),
    param(range(1, 7), AGE_YS, {"learning_rate": 1e300}, "oscillates", id="rate 1e300"),
    param(DEMO_XS, DEMO_YS, {"learning_rate": 1e-6}, "iteration limit.* 50000", id="rate 1e-6"),
    param([0, 0.001, 0.002, 0.003], OVERLAPPING_YS, {}, "THRESHOLD", id="small inputs"),
    param([-0.002, -0.001, 0.001, 0.002], [0, 0, 1, 1], {}, "THRESHOLD", id="p near 0.5"),
    param([-0.035, 0.035], [0, 1], {}, "iteration limit", id="separated, cost down by a third"),
    param([0.01, 0.02, 0.03, 0.04, 50], [0, 1, 0, 1, 1], {}, "above the minimum", id="outlier"),
    param([-100] + [0.001] * 15 + [0.02, 0.03], [0] * 17 + [1], {}, "above the", id="rare label"),
]


@pytest.mark.parametrize("xs, ys, settings, cause", NON_CONVERGENT_CASES)
def test_train_reports_non_convergence(xs, ys, settings, cause):
    with pytest.raises(ValueError, match=f"^did not converge.*{cause}.*standardize xs"):
        train(xs, ys, **settings)


@pytest.mark.parametrize("xs, ys", [(AGES, AGE_YS), (AGES * 50, AGE_YS * 50), (HOURS, PASSED)])
def test_advised_learning_rate_reaches_minimum(xs, ys):
    with pytest.raises(ValueError, match="did not converge") as error:
        train(xs, ys, learning_rate=5, iterations=100)
    [advised_rate] = re.findall(r"learning rate to (\S+),", str(error.value))
    standardized = standardize_column(xs)
    expected = approx(fit_column(standardized, ys), abs=0.01)
    assert train(standardized, ys, learning_rate=float(advised_rate)) == expected


SINES = [sin(pi * q / 2) for q in range(1, 9)]
TIMESTAMPS = range(20240101120000, 20240101120040, 10)
PROBABILITIES = [1e-9, 1e-8, 1e-7, 0.9, 0.9, 1]
DECAY_XS = [exp(-day / 7) for day in range(365)]
DECAY_YS = [day % 3 == 0 or day < 10 for day in range(365)]
RESIDUES = [0.3 - 0.1 - 0.2, 0, 0, 5, 5, 5, 10, 10]
TINY_XS = [1e-20, 2e-20, 3e-20, 4e-20, 5e-20, 6e-20, 0.5]
COLUMN_CASES = [
    param(HOURS, PASSED, (1.504645, -4.077713), id="study hours"),
    param(TIMESTAMPS, OVERLAPPING_YS, (0.0908184, -1.838174e12), id="14-digit timestamps"),
    param([0, 1e200, 2e200, 3e200], OVERLAPPING_YS, (9.08184e-201, EXPECTED_B), id="1e200"),
    param([1e-9 * i for i in range(4)], OVERLAPPING_YS, (9.08184e8, EXPECTED_B), id="small unit"),
    param(SINES, [1, 0, 0, 1, 0, 1, 0, 1], (1.098612, 0), id="sines"),
    param(PROBABILITIES, [0, 1, 0, 1, 0, 1], (1.594210, -0.743455), id="probabilities"),
    param(DECAY_XS, DECAY_YS, (6.06183, -0.716859), id="decay to 0"),
    param(RESIDUES, [0, 1, 0, 0, 1, 1, 1, 1], (0.375727, -0.85356), id="subtraction residue"),
    param([1, 2, 3, 4, 99999999], [0, 1, 0, 1, 1], (EXPECTED_W, -2.270461), id="outlier"),
    param([0, 1, 2, 3] + [1e15] * 9, [0, 1, 0] + [1] * 10, (EXPECTED_W, EXPECTED_B), id="outliers"),
    param(TINY_XS, [0, 0, 1, 0, 1, 1, 1], (1.214028e20, -4.249097), id="tiny values beside 0.5"),
    param([*range(6), 9.96921e36], [0, 0, 1, 0, 1, 1, 1], (1.214028, -3.035069), id="fill value"),
    param([*range(7), -3.4e38], [0, 0, 1, 0, 0, 1, 1, 0], (0.760549, -2.719421), id="no-data code"),
]


@pytest.mark.parametrize("xs, ys, expected", COLUMN_CASES)
def test_fit_finds_minimum_without_printing(xs, ys, expected, capsys):
    assert fit_column(xs, ys) == approx(expected, rel=2e-6) and not capsys.readouterr().out


def test_timestamps_with_fractional_seconds_keep_their_weight():
    w, _ = fit_column([1.7e9 + i / 4 for i in range(4)], OVERLAPPING_YS)
    assert w == approx(4 * EXPECTED_W, rel=1e-4)


GAPS = [(1001 + i) / 10 - (1000 + i) / 10 for i in range(4)]  # 0.1, with rounding error


@pytest.mark.parametrize("xs", [[0] * 4, [1e-20] * 4, GAPS])
def test_constant_column_gets_weight_0(xs):
    assert fit(enumerate(xs), OVERLAPPING_YS) == ([approx(EXPECTED_W), 0], approx(EXPECTED_B))


SEPARABLE_CASES = [
    param([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], id="AND gate"),
    param(make_rows([0, 1, 2, 1e7, 1e7 + 1, 1e7 + 2, 1e7 + 3]), [0] * 3 + [1] * 4, id="clusters"),
]


@pytest.mark.parametrize("rows, ys", SEPARABLE_CASES)
def test_fit_gives_99_percent_on_separable_classes(rows, ys):
    assert max(map(abs, compute_residuals(rows, ys))) < 0.01


def test_fit_stops_at_99_percent_with_moderate_weights():
    rows = make_rows(DEMO_XS)
    assert 0.001 < max(map(abs, compute_residuals(rows, DEMO_YS))) < 0.01
    assert 0 < fit_column(DEMO_XS, DEMO_YS)[0] < 20  # 99% on this gap of 1 needs w = 9.2


def test_fit_gives_class_frequencies_to_ties_and_one_label_categories():
    residuals = compute_residuals(make_rows([1, 2, 3, 3, 4, 5]), SEPARABLE_YS)
    assert residuals == approx([0, 0, 0.5, -0.5, 0, 0], abs=1e-6)
    residuals = compute_residuals(make_rows([0] * 3 + [1] * 6), [0] + [1] * 8)
    assert residuals == approx([2 / 3, -1 / 3, -1 / 3] + [0] * 6, abs=1e-6)


def test_fit_converges_on_partly_separable_counts():
    rows = [(5, 5), (4, 1), (0, 3), (5, 3), (5, 2), (4, 4), (4, 1)]
    rows += [(2, 0), (1, 5), (0, 2), (4, 0), (1, 1), (5, 3)]
    ys = [0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0]
    overlapping = {(5, 5): 0.469, (4, 4): 0.374, (1, 1): 0.156}
    expected = [overlapping.get(row, y) for row, y in zip(rows, ys)]
    weights, b = fit(rows, ys)
    assert [predict(row, weights, b) for row in rows] == approx(expected, abs=1e-3)


def test_fit_converges_when_only_an_outlier_is_separable():
    rows = make_rows([3.5, 1.5, 9999999999, 0.9, 2.3, 4.7, 0.5])
    assert compute_fit_cost(rows, [0, 1, 1, 0, 0, 1, 1]) == approx(4.158883)


def test_more_fit_steps_lower_cost():
    rows = [[-1, 432], [2, 2], [167, 2], [6, 1], [-2, 11], [8, -1], [1, 2]]  # full steps overshoot
    ys = [0, 0, 1, 1, 0, 0, 1]
    costs = [compute_fit_cost(rows, ys, steps) for steps in (1, 2, 4, 8, None)]
    assert costs == sorted(set(costs), reverse=True)
    assert fit(rows, ys) == (approx([0.030846, -0.154833], abs=1e-6), approx(-0.102880, abs=1e-6))


def test_steps_is_upper_limit():
    assert fit_column(HOURS, PASSED, steps=10**6) == fit_column(HOURS, PASSED)
    # With centered xs and as many 1s as 0s, db starts at 0, so only a second step can change b.
    xs, ys = [-3, -2, -1, 6], [0, 1, 0, 1]
    w, b = fit_column(xs, ys, steps=1)
    assert w > 0 and b == approx(0, abs=1e-12)
    assert abs(fit_column(xs, ys, steps=2)[1]) > 1e-3


def test_fit_reaches_minimum_on_random_walks_within_generous_steps():
    rng = random.Random(1)
    rows = [list(accumulate(rng.gauss() for _ in range(60))) for _ in range(400)]
    ys = [row[-1] > rng.gauss(0, 8) for row in rows]
    residuals = compute_residuals(rows, ys, steps=200)  # too few for L-BFGS without its gamma
    assert max(abs(sumprod(residuals, xs)) for xs in zip(*rows)) < 1e-8


def test_fit_reaches_minimum_on_cubic_features():
    rng = random.Random(0)
    sizes = [rng.gauss(1, 0.1) for _ in range(150)]  # four correlated body measurements follow
    samples = [[rng.gauss(size, 0.03) * unit for unit in (45, 17, 200, 4200)] for size in sizes]
    rows = [list(map(prod, combinations_with_replacement([1, *xs], 3))) for xs in samples]
    ys = [size > rng.gauss(1, 0.2) for size in sizes]
    assert compute_fit_cost(rows, ys) == approx(79.146469)  # by Newton's method, in 110 digits


def check_seeded_table(seed, code):
    rng = random.Random(seed)
    rows = [[rng.randint(1, 3) for _ in range(4)] for _ in range(20)]
    ys = [0, 1] + [int(rng.random() < row[0] / 4) for row in rows[2:]]
    residuals = compute_residuals(rows, ys)
    if max(map(abs, residuals)) < 0.01:  # separable, so no minimum exists
        return
    assert max(abs(sumprod(residuals, xs)) for xs in [*zip(*rows), [1] * 20]) < 1e-8
    expected = approx(compute_fit_cost(rows, ys), abs=1e-4)
    assert compute_fit_cost([[*row, row[0] + row[1]] for row in rows], ys) == expected
    assert compute_fit_cost([[*row, 1.7e9 + 60.1 * row[0]] for row in rows], ys) == expected
    # A missing-value code beside a date must give the cost that it gives beside a day number.
    rows[rng.randrange(20)][0] = rng.choice([-999, 9999, code])
    dated_rows = [[*row[:3], 20240100 + row[3]] for row in rows]
    assert compute_fit_cost(dated_rows, ys) == approx(compute_fit_cost(rows, ys), abs=0.01)


@pytest.mark.parametrize("seed_count, code", [(300, 999_999), (100, 99_999_999)])
def test_seeded_tables_reach_minimum_with_dates_and_codes(seed_count, code, subtests):
    for seed in range(seed_count):
        with subtests.test(seed=seed):
            check_seeded_table(seed, code)


UNRESOLVABLE_CASES = [
    param([4e15 + i for i in range(4)], OVERLAPPING_YS, "float precision", id="16-digit IDs"),
    param([2e15 + i for i in range(4)], OVERLAPPING_YS, "float precision", id="cost rounds down"),
    param([1, 2, 3, 4, 1e30], [0, 1, 0, 1, 0], "did not converge", id="outlier against the trend"),
]


@pytest.mark.parametrize("xs, ys, cause", UNRESOLVABLE_CASES)
def test_fit_raises_beyond_float_precision(xs, ys, cause):
    with pytest.raises(ValueError, match=f"{cause}.*remove outliers.*standardize"):
        fit_column(xs, ys)


LATITUDES = [42 + i / 500 for i in range(10)]
POWER_YS = [1, 0, 0, 1, 1, 1, 0, 1, 0, 1]
REPEATED_XS = [x for x in LATITUDES for _ in range(40)]
REPEATED_YS = [index < (4 if y else 1) for y in POWER_YS for index in range(40)]
RARE_XS, RARE_YS = LATITUDES * 400 + [LATITUDES[i] for i in (0, 3, 4, 5, 9)], [0] * 4000 + [1] * 5
JULIAN_DATES = [2460000 + i / 30 for i in range(12)]
JULIAN_YS = [1, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1]
POWERS_ADVICE = "standardize each input before taking its powers"
RAW_POWER_CASES = [
    param(LATITUDES, 4, POWER_YS, 3.8549, id="latitudes"),
    param([-x for x in LATITUDES], 4, POWER_YS, 3.8549, id="negative latitudes"),
    param(REPEATED_XS, 4, REPEATED_YS, 99.3075, id="small weights"),
    param(RARE_XS, 4, RARE_YS, 35.4569, id="rare label"),
    param(JULIAN_DATES, 2, JULIAN_YS, 5.0758, id="Julian dates"),
]


@pytest.mark.parametrize("xs, degree, ys, expected", RAW_POWER_CASES)
def test_fit_refuses_raw_powers_with_advice_that_works(xs, degree, ys, expected):
    with pytest.raises(ValueError, match=POWERS_ADVICE):
        fit(make_powers(xs, degree), ys)
    standardized = standardize_column(xs)
    assert compute_fit_cost(make_powers(standardized, degree), ys) == approx(expected, abs=1e-4)


POWER_COLUMN_CASES = [
    param([[x, x**2 / 100] for x in JULIAN_DATES], (1, 0, 2), id="scaled"),
    param([[-x, x**2] for x in JULIAN_DATES], (1, 0, 2), id="negative base"),
    param([[x**2, x] for x in JULIAN_DATES], (0, 1, 2), id="swapped"),
    param([[x, float(f"{x**2:.15g}")] for x in JULIAN_DATES], (1, 0, 2), id="saved to 15 digits"),
    param([[0, -x, -(x**3)] for x in JULIAN_DATES], (2, 1, 3), id="after a column of 0s"),
    param(make_powers(JULIAN_DATES, 13), (1, 0, 2), id="more columns than rows"),
]


@pytest.mark.parametrize("rows, expected", POWER_COLUMN_CASES)
def test_raw_power_error_names_both_columns_and_degree(rows, expected):
    cause = "column {} .* column {} to the power {},".format(*expected)
    with pytest.raises(ValueError, match=cause):
        fit(rows, JULIAN_YS)


def test_fit_refuses_raw_powers_on_separable_labels():
    with pytest.raises(ValueError, match=POWERS_ADVICE):
        fit(make_powers(YEARS, 5), [0, 0, 1, 1, 1, 0, 0, 0, 1, 1])


def test_fit_accepts_powers_that_keep_their_information():
    centered = [i - 4.5 for i in range(10)]
    assert compute_fit_cost(make_powers(centered, 4), POWER_YS) == approx(3.8549, abs=1e-4)
    assert compute_fit_cost(make_powers(YEARS, 3), POWER_YS) == approx(6.7009, abs=1e-4)


def test_fit_accepts_cube_of_three_distinct_values():
    rows = make_powers([1988] * 4 + [1989] * 4 + [1990] * 4, 3)
    weights, b = fit(rows, [1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 0, 0])
    assert [predict(row, weights, b) for row in rows[::4]] == approx([0.25, 0.75, 0.5], abs=1e-4)


PERMUTATION, RELATED_YS = (0, 7, 2, 5, 3, 1, 6, 4), [0, 0, 1, 0, 1, 0, 1, 1]
OPENED = [1_700_000_000 + 3_000_000 * k for k in PERMUTATION]
SENT = [1_700_000_000_000 + 10_000_000 * k for k in PERMUTATION]
CENTIMETERS = [158, 163, 167, 170, 172, 176, 181, 185]
RELATED_COLUMN_CASES = [
    param([[t, t + 86400, t + 300 * i] for i, t in enumerate(OPENED)], 4.2237, id="three dates"),
    param([[t, t + 3 * i] for i, t in enumerate(SENT)], 4.2237, id="sent and received"),
    param([[1.7e9 + i, 1.7e9 + 2 * k] for i, k in enumerate(PERMUTATION)], 4.2237, id="2x range"),
    param([[1.7e12 + i, 1.7e12 + 2 * k] for i, k in enumerate(PERMUTATION)], 4.2237, id="2x in ms"),
    param([[cm, cm / 100, round(cm / 2.54, 3)] for cm in CENTIMETERS], 2.2405, id="three units"),
]


@pytest.mark.parametrize("rows, expected", RELATED_COLUMN_CASES)
def test_fit_accepts_nearly_redundant_columns_that_are_not_powers(rows, expected):
    assert compute_fit_cost(rows, RELATED_YS) == approx(expected, abs=1e-4)


def test_repeated_column_is_not_a_power():
    weights, _ = fit(zip(TIMESTAMPS, TIMESTAMPS), OVERLAPPING_YS)
    assert sum(weights) == approx(EXPECTED_W / 10)


def test_constant_columns_with_rounding_error_are_not_powers():
    rows = [[i, 1 + i * 2**-52, 1 + 2 * i * 2**-52] for i in range(4)]
    assert fit(rows, OVERLAPPING_YS) == ([approx(EXPECTED_W), 0, 0], approx(EXPECTED_B))


EXTREME_COLUMNS = [
    [1e-300, 1, 2, 1e300],
    [-1e300, -2, -1, -1e-300],
    [0, 1, 2, 3],
    [-3, -2, -1, 0],
    [-1, 1, 2, 3],
]


@pytest.mark.parametrize("xs", EXTREME_COLUMNS)
def test_fit_accepts_extreme_column_beside_positive_column(xs):
    rows = list(zip(xs, [1, 2, 30, 40]))
    assert compute_fit_cost(rows, [0, 0, 1, 1]) < 0.05


def test_fit_accepts_integers_whose_logarithms_are_equal():
    rows = [[1e15 + i, x] for i in range(2) for x in (1, 2)]
    assert compute_fit_cost(rows, [0, 1, 1, 0]) == approx(4 * log(2))


def test_fit_accepts_redundant_columns_with_large_weights_and_small_offsets():
    xs, ys = [0, 1, 2, 3, 1e6], [0, 1, 0, 1, 1]
    (w, doubled_w), b = fit([[x, 2 * x] for x in xs], ys)
    assert (w + 2 * doubled_w, b) == approx((EXPECTED_W, EXPECTED_B))


def test_fit_refuses_column_of_rounding_error_with_advice_that_works():
    rows = [[sin(pi * t / 2), cos(pi * t / 2), sin(pi * t), cos(pi * t)] for t in range(12)]
    ys = [0, 0, 1, 1, 1, 0, 0, 1, 0, 1, 1, 0]
    with pytest.raises(ValueError, match="column 2 .*drop.*rescale"):
        fit(rows, ys, steps=1)
    weights, _ = fit([[*row[:2], row[3]] for row in rows], ys)
    assert weights == approx([-log(2), -log(2), 0], abs=1e-6)


def test_predict_applies_sigmoid_to_weighted_sum():
    assert predict([1, 2, 3], weights=[0.5, -1, 2], b=-4) == approx(1 / (1 + exp(-0.5)))


INVALID_SAMPLES = [
    param([], [], "empty", id="no samples"),
    param([1, 2, 3], [0, 1], "3 samples and 2 labels", id="unequal lengths"),
    param([1, 2], [-1, 1], "ys must be 0 or 1", id="labels -1 and 1"),
    param([1, 2], [1, 1], "both classes", id="one class"),
    param([1, 2], ["0", "1"], r"ys\[0\].* not '0'", id="string labels"),
    param(range(1000), range(1000), "^ys.{,150}$", id="short message for 1000 classes"),
    param([1] * 999 + [nan], [0, 1] * 500, r"\[999\].* not nan", id="nan and its index"),
    param([1, 10**400], [0, 1], "must be a finite float", id="10**400"),
]


@pytest.mark.parametrize("find_weights", [train, fit_column])
@pytest.mark.parametrize("xs, ys, cause", INVALID_SAMPLES)
def test_invalid_samples_raise_before_first_step(find_weights, xs, ys, cause, capsys):
    with pytest.raises(ValueError, match=cause):
        find_weights(xs, ys)
    assert not capsys.readouterr().out


@pytest.mark.parametrize("value", [0, -0.01, nan, inf])
@pytest.mark.parametrize("name", ["learning_rate", "iterations", "steps"])
def test_invalid_setting_is_named(name, value):
    find_weights = fit_column if name == "steps" else train
    with pytest.raises(ValueError, match=f"{name} = {value} .*must be positive"):
        find_weights(DEMO_XS, DEMO_YS, **{name: value})


INVALID_ROWS = [
    param(None, "rows must be a list.*None", id="None"),
    param(1.5, "rows must be a list.*float", id="scalar"),
    param([[1], []], "unequal lengths", id="ragged"),
    param(["150", "155"], r"rows\[0\] must be a list, not '150'$", id="strings"),
    param([b"150", b"155"], "must be a list", id="bytes"),
    param({(1,), (2,)}, "must be a list.*not a set", id="set"),
    param({"age": [1, 2]}, "must be a list.*not a dict", id="dict of columns"),
    param([{"age": 1}, {"age": 2}], "must be a list, not {'age': 1}$", id="no hint for dicts"),
    param([{1}, {2}], r"must be a list, not \{1\}$", id="no hint for sets"),
    param([[1], None], "must be a list, not None$", id="no hint for None"),
    param([150, 155], "wrap a scalar in a list", id="flat list"),
]


@pytest.mark.parametrize("rows, cause", INVALID_ROWS)
def test_fit_rejects_invalid_rows(rows, cause):
    with pytest.raises(ValueError, match=cause):
        fit(rows, [0, 1])


INVALID_PREDICTIONS = [
    param([1], [1, 2], 0, "row has 1 values, weights has 2", id="short row"),
    param([1, 2, 3], [1, 2], 0, "row has 3 values, weights has 2", id="long row"),
    param([nan], [1], 0, r"row\[0\].* not nan", id="nan in row"),
    param([1], {0: 1}, 0, "weights must be a list", id="dict of weights"),
    param([1], [1], nan, "b = nan", id="nan as b"),
    param([1e308, 1e308], [9, -9], 0, "weighted sum", id="sum overflows"),
]


@pytest.mark.parametrize("row, weights, b, cause", INVALID_PREDICTIONS)
def test_predict_rejects_invalid_arguments(row, weights, b, cause):
    with pytest.raises(ValueError, match=cause):
        predict(row, weights, b)


def test_sequences_are_accepted_and_unchanged():
    xs, rows, ys = arguments = [3, 2, 1, 0], [[3], [2], [1], [0]], [True, False, 1.0, 0.0]
    expected = repr(arguments)  # repr distinguishes 1 from 1.0
    assert train(xs, ys) == train(range(3, -1, -1), (1, 0, 1, 0))
    assert fit(rows, ys) == fit((tuple(row) for row in rows), iter(ys))
    assert repr(arguments) == expected


def test_numpy_input():
    np = pytest.importorskip("numpy")
    for dtype in np.float32, np.uint8:
        xs, ys = np.array(DEMO_XS, dtype), np.array(DEMO_YS, dtype)
        assert repr(train(xs, ys)) == repr(train(DEMO_XS, DEMO_YS))  # plain floats, same digits
        assert fit(xs.reshape(6, 1), ys) == fit(make_rows(DEMO_XS), DEMO_YS)
    assert repr(train(HOURS, PASSED, np.float32(1 / 64))) == repr(train(HOURS, PASSED, 1 / 64))
    assert repr(predict([0.1], [1], np.float32(1))) == repr(predict([0.1], [1], 1))
    with pytest.raises(ValueError, match=r"ys must be a flat list.* shape \(6, 1\)"):
        train(xs, ys.reshape(6, 1))
    with pytest.raises(ValueError, match="'150'"):
        fit(np.array([["150"], ["155"]]), [0, 1])


def test_pandas_input_is_matched_by_position():
    pd = pytest.importorskip("pandas")
    rows, ys = pd.DataFrame({"x": range(4)}), pd.Series(OVERLAPPING_YS, index=[3, 2, 1, 0])
    assert fit(rows, ys) == ([approx(EXPECTED_W)], approx(EXPECTED_B))
    assert predict(rows.iloc[3], [1], -2) == function_f(3, 1, -2)
    with pytest.raises(ValueError, match=r"ys .* shape \(4, 2\)"):
        fit(rows, pd.get_dummies(ys))
    with pytest.raises(ValueError, match=r"row .* shape \(1, 1\)"):
        predict(pd.DataFrame([[3]]), [1], -2)


def find_examples(text):
    """Return each Python block of text, with the output block that follows it, if any."""
    return re.findall(r"(?s)```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text)


def test_readme_states_output_of_script_and_exercises():
    readme = read_readme()
    assert f"```text\n{run_python('tiny_nn.py').stdout}```" in readme
    for exercise in EXERCISES:
        assert exercise.values[-1] in readme


def test_each_readme_section_prints_stated_output_in_fresh_namespace(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sections = [find_examples(section) for section in read_readme().split("\n## ")]
    assert any(sections)
    for examples in sections:
        namespace = {}
        for code, expected in examples:
            if "matplotlib" not in code and "pyfive" not in code:
                exec(code, namespace)
                assert capsys.readouterr().out == expected


def test_readme_descend_matches_textbook_with_averaged_gradient():
    [code] = [code for code, _ in find_examples(read_readme()) if "def descend" in code]
    exec(code, namespace := {})
    [w], b = namespace["descend"](make_rows(HOURS), PASSED, rate=0.5, steps=30)
    assert (w, b) == approx(train_textbook(HOURS, PASSED, 0.5 / len(HOURS), iterations=30))


def find_csv_blocks():
    """Return the code of each block in the README's section on the reader's own data."""
    [section] = [text for text in read_readme().split("\n## ") if text.startswith("Your own data")]
    return [code for code, _ in find_examples(section)]


def load_csv_functions():
    """Run the blocks of that section that define functions, and return their namespace."""
    exec("\n".join(code for code in find_csv_blocks() if "def " in code), namespace := {})
    return namespace


def test_readme_leaves_existing_file_unchanged_whichever_path_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "age,visits,bought\n" + "20,1,no\n20,1,yes\n30,2,no\n40,1,yes\n" * 4
    (path := tmp_path / "loans.csv").write_text(text, encoding="utf-8")
    namespace, names = {}, ["age", "visits", "bought"]
    for code in find_csv_blocks():
        with suppress(FileExistsError):
            exec(re.sub(r'"\w+\.csv"', lambda _: repr(str(path)), code), namespace)
        assert path.read_text(encoding="utf-8") == text
    rows, ys = namespace["read_csv"](path, names)
    assert len(rows) == 16 and (namespace["weights"], namespace["b"]) == fit(rows, ys)


def write_csv(text, directory):
    path = directory / "shoppers.csv"
    path.write_text(text, encoding="utf-8", newline="")
    return str(path)


def read_csv_text(text, directory, names=("age", "member", "bought"), **options):
    """Save text as a file, and return what the README's read_csv gives."""
    return load_csv_functions()["read_csv"](write_csv(text, directory), names, **options)


HEADER, SEMICOLON_HEADER = "age,member,bought\n", "age;member;bought\n"
VALID_FILES = [
    param(HEADER + "22,Yes,no\n35,FALSE,true\n", 0, id="words"),
    param(HEADER + "22,Y,N\nN/A,Y,Y\n40,?,N\n35,n,y\n", 2, id="abbreviations"),
    param(HEADER + "22,1,0.0\n35,0,1.0\n", 0, id="float labels"),
    param(HEADER + "22,1,0\nNA,1,1\n40,,1\n,,\n35,0,1\n", 3, id="missing values"),
    param("\ufeffAge, Member, BOUGHT\r\n22,1,0\r\n35,0,1\r\n", 0, id="spreadsheet header"),
    param(HEADER + "22, yes , no\n40, ,no\n35, no , yes\n", 1, id="spaces around cells"),
    param("\n" + HEADER + "22,1,0\n\n \n35,0,1\n\n", 0, id="empty lines"),
]


@pytest.mark.parametrize("text, skipped_count", VALID_FILES)
def test_read_csv_returns_complete_rows(text, skipped_count, tmp_path, capsys):
    assert read_csv_text(text, tmp_path) == ([[22, 1], [35, 0]], [0, 1])
    assert f"skipped {skipped_count} " in capsys.readouterr().out


DECIMAL_MARKS = [
    param(HEADER + "33.6,1,0\n", {}, id="comma and point"),
    param(SEMICOLON_HEADER + "33,6;1;0\n", {"delimiter": ";"}, id="semicolon and comma"),
    param(SEMICOLON_HEADER + "33.6;1;0\n", {"delimiter": ";", "decimal": "."}, id="explicit point"),
    param(HEADER + '"33,6",1,0\n', {"decimal": ","}, id="explicit comma"),
    param("age\tmember\tbought\n33.6\t1\t0\n", {"delimiter": "\t"}, id="tab and point"),
]


@pytest.mark.parametrize("text, options", DECIMAL_MARKS)
def test_read_csv_uses_decimal_mark(text, options, tmp_path):
    assert read_csv_text(text, tmp_path, **options) == ([[33.6, 1]], [0])


def test_read_csv_names_columns_with_missing_values(tmp_path, capsys):
    with pytest.raises(ValueError, match="no complete row"):
        read_csv_text(HEADER + "22,,0\nNA,,1\n40,,1\n", tmp_path)
    counts = re.findall(r"(\w+) is missing in (\d) of 3", capsys.readouterr().out)
    assert counts == [("age", "1"), ("member", "3")]


@pytest.mark.parametrize("cell", ["often", "Female", "St. Louis, MO", "18_24", "<=50K"])
def test_read_csv_advises_category_name_that_works(cell, tmp_path):
    text = HEADER + f'22,"{cell}",0\n35,other,1\n'
    with pytest.raises(ValueError, match=f"line 2, column member: '{cell}'") as error:
        read_csv_text(text, tmp_path)
    [name] = re.findall("a name such as '(.*)'", str(error.value))
    assert read_csv_text(text, tmp_path, [name, "bought"]) == ([[1], [0]], [0, 1])


@pytest.mark.parametrize("cell", ["7.5%", "$1,200", "18_24", "inf", "-Infinity", "1e999"])
def test_read_csv_advises_plain_numbers(cell, tmp_path):
    cause = f"line 3, column age: '{re.escape(cell)}'.*format the column as plain numbers"
    with pytest.raises(ValueError, match=cause):
        read_csv_text(HEADER + f'22,1,0\n"{cell}",0,1\n', tmp_path)


MEMBERS = HEADER + "1,Gold,1\n2,silver,2\n1,NA,1\n2,none,1\n1,,2\n"


def test_read_csv_encodes_categories_in_inputs_and_label(tmp_path):
    names = ["age", "member=gold", "Member = SILVER", "bought=2"]
    assert read_csv_text(MEMBERS, tmp_path, names) == ([[1, 1, 0], [2, 0, 1], [2, 0, 0]], [0, 1, 0])


@pytest.mark.parametrize("marker", ["", "NA", "N/A", "#N/A", "NaN", "NULL", "?"])
def test_missing_value_skips_row_in_numbers_and_categories(marker, tmp_path, capsys):
    text = HEADER + f"{marker},gold,yes\n1,{marker},yes\n2,gold,{marker}\n3,gold,no\n4,none,yes\n"
    names = ["age", "member=gold", "bought=yes"]
    assert read_csv_text(text, tmp_path, names) == ([[3, 1], [4, 0]], [0, 1])
    assert "skipped 3 " in capsys.readouterr().out


EQUIVALENT_CELLS = [
    param("2", ["2", "2.0", "1.0"], [1, 1, 0], id="numbers"),
    param("2,5", ["2,5", "2,50", "2"], [1, 1, 0], id="decimal comma"),
    param("yes", ["yes", "Y", "TRUE", "no"], [1, 1, 1, 0], id="yes"),
    param("no", ["N", "0", "yes"], [1, 1, 0], id="no"),
]


@pytest.mark.parametrize("value, cells, expected", EQUIVALENT_CELLS)
def test_category_compares_parsed_values(value, cells, expected, tmp_path):
    text = "\n".join(["bought", *cells])
    decimal = "," if "," in value else "."
    _, ys = read_csv_text(text, tmp_path, [f"bought={value}"], delimiter=";", decimal=decimal)
    assert ys == expected


def test_read_csv_prints_value_counts_once_for_each_category_column(tmp_path, capsys):
    text = "member,bought\nResponse,Response\n" + "gold,pass\nsilver,fail\n" * 2 + "Gold,pass.\n"
    read_csv_text(text, tmp_path, ["member=gold", "Member=silver", "bought=pass"])
    summaries = re.findall(r"(\w+) holds (.*)", capsys.readouterr().out)
    assert [(column, literal_eval(counts)) for column, counts in summaries] == [
        ("member", {"gold": 3, "silver": 2, "response": 1}),
        ("bought", {"pass": 2, "fail": 2, "pass.": 1, "response": 1}),
    ]


def test_value_counts_of_many_ids_are_short_and_keep_rarest(tmp_path, capsys):
    text = "member,bought\n" + "".join(f"id{index},1\n" for index in range(3000)) * 2 + "typo,0\n"
    read_csv_text(text, tmp_path, ["member=id7", "bought"])
    output = capsys.readouterr().out
    assert len(output) < 500 and "'typo': 1" in output and "[...]" in output


def test_read_csv_rejects_value_that_no_row_holds(tmp_path):
    with pytest.raises(ValueError, match="no row holds 'glod' in column member.*'gold'"):
        read_csv_text(MEMBERS, tmp_path, ["member=glod", "bought=2"])


@pytest.mark.parametrize("value", ["NA", ""])
def test_read_csv_rejects_category_that_counts_as_missing(value, tmp_path):
    with pytest.raises(ValueError, match=f"'{value}' counts as missing.*WORDS"):
        read_csv_text(MEMBERS, tmp_path, [f"member={value}", "bought=2"])


def test_read_csv_advises_words_entry_that_works(tmp_path):
    namespace = load_csv_functions()
    arguments = write_csv("age,bought\nUnknown,1\n22,0\n", tmp_path), ["age", "bought"]
    with pytest.raises(ValueError) as error:
        namespace["read_csv"](*arguments)
    [statement] = re.findall("set (WORDS.*) if it marks a missing value", str(error.value))
    exec(statement, namespace)
    assert namespace["read_csv"](*arguments) == ([[22]], [0])


def test_read_csv_matches_decomposed_accents(tmp_path):
    text = "city,bought\nZu\u0308rich,1\nOslo,0\n"
    assert read_csv_text(text, tmp_path, ["city=z\u00fcrich", "bought"]) == ([[1], [0]], [1, 0])


def test_read_csv_reads_column_whose_title_has_equals_sign(tmp_path):
    text = "Age>=30,bought\n0,1\n1,0\n"
    assert read_csv_text(text, tmp_path, ["age>=30", "bought"]) == ([[0], [1]], [1, 0])


INVALID_FILES = [
    param(HEADER + "22,1,0\n35,often,1\n", ",", "line 3, column member: 'often'", id="word"),
    param(SEMICOLON_HEADER + "1.200;1;0\n", ";", "line 2, column age.*decimal mark", id="1.200"),
    param(SEMICOLON_HEADER + "1.200,5;1;0\n", ";", "line 2.*decimal mark", id="both marks"),
    param(HEADER + '"1,200",1,0\n', ",", "line 2, column age.*decimal mark", id="1,200"),
    param(HEADER + "33,6,1,0\n", ",", "line 2 has 4 cells, expected 3", id="extra cell"),
    param("age,member,bought,id\n22,0,1\n", ",", "line 2 has 3 cells, expected 4", id="short row"),
    param(HEADER + '22,1,0\n\n\n\n"35"x,0,1\n', ",", "line 6.*quoting", id="after empty lines"),
    param("age,member,bought,Age\n22,1,0,35\n", ",", "one column 'age'", id="duplicate column"),
    param("", ",", "is empty", id="empty file"),
    param('"age";"member";"bought"\n', ",", "line 1.*quoting.*delimiter", id="quoted semicolons"),
    param(HEADER + '22,1,0\n"35,0,1\n40,1,1\n', ",", "line 3.*quoting", id="unclosed quote"),
    param("age,bought\n22,0\n", ",", "'member'.*'age', 'bought'", id="missing column"),
    param("Shoppers\n" + HEADER, ",", "'age'.*'Shoppers'", id="title"),
    param(SEMICOLON_HEADER, ",", "'age'.*'age;member;bought'", id="other separator"),
]


@pytest.mark.parametrize("text, delimiter, cause", INVALID_FILES)
def test_read_csv_names_cause_of_error(text, delimiter, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        read_csv_text(text, tmp_path, delimiter=delimiter)


@pytest.fixture
def run_evaluation(tmp_path, capsys):
    """Return a function that runs analyze_csv on xs and ys, and returns the printed figures."""
    analyze_csv = load_csv_functions()["analyze_csv"]

    def evaluate_column(xs, ys):
        text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(xs, ys))
        analyze_csv(write_csv(text, tmp_path), ["x", "y"], [0])
        figures = re.findall(r"(\w[\w ]*): ([\d.]+)", capsys.readouterr().out)
        return {name: float(value) for name, value in figures}

    return evaluate_column


def test_evaluation_credits_model_of_rare_label(run_evaluation):
    figures = run_evaluation([0] * 200 + [1] * 200, [1] * 2 + [0] * 198 + [1] * 40 + [0] * 160)
    assert figures["mean AUC"] == approx(0.75, abs=0.01)
    assert figures["accuracy"] == figures["majority class"] == 90


def test_evaluation_averages_auc_of_each_fold(run_evaluation):
    figures = run_evaluation([0] * 50 + [1] * 50, [0] * 30 + [1] * 20 + [0] * 20 + [1] * 30)
    aucs = [figures[f"fold {fold} AUC"] for fold in range(1, 5)]
    assert figures["mean AUC"] == approx(0.60, abs=0.01)
    assert figures["mean AUC"] == approx(fmean(aucs), abs=0.01)


def test_evaluation_runs_with_any_four_rows_of_label_1(run_evaluation):
    for indexes in combinations(range(9), 4):
        ys = [int(index in indexes) for index in range(9)]
        assert run_evaluation(ys, ys)["mean AUC"] == 1


INVALID_LABELS = [
    param([0] * 9 + [1] * 3, {0: 9, 1: 3}, id="three 1s"),
    param([0] * 3 + [1] * 9, {0: 3, 1: 9}, id="three 0s"),
    param([1] * 5 + [2] * 6, {1: 5, 2: 6}, id="labels 1 and 2"),
    param([0] * 4 + [1] * 4 + [2], {0: 4, 1: 4, 2: 1}, id="third label"),
    param([1] * 8, {1: 8}, id="one class"),
]


@pytest.mark.parametrize("ys, expected", INVALID_LABELS)
def test_evaluation_shows_counts_of_invalid_labels(ys, expected, run_evaluation):
    with pytest.raises(ValueError, match="labels 0 and 1, with at least 4 rows each") as error:
        run_evaluation(range(len(ys)), ys)
    [counts] = re.findall("{.*}", str(error.value))
    assert literal_eval(counts) == expected


def test_analyze_csv_passes_options_to_reader_and_returns_weights(tmp_path):
    path = write_csv("x;y\n" + "0.0;0\n1.0;1\n2.0;0\n3.0;1\n" * 4, tmp_path)
    result = load_csv_functions()["analyze_csv"](path, ["x", "y"], [1], delimiter=";", decimal=".")
    assert result == ([approx(EXPECTED_W)], approx(EXPECTED_B))


def test_error_at_prompt_prints_no_figure_of_previous_file(tmp_path):
    *blocks, _, call = find_csv_blocks()  # without the block that writes the sample file
    for name, first_label in ("valid.csv", 0), ("invalid.csv", 1):
        lines = [f"{x},{x % 3},{first_label + x % 2}" for x in range(12)]
        (path := tmp_path / name).write_text("\n".join(["age,visits,bought", *lines]))
        blocks += [f"print({name!r})\n", call.replace('"shoppers.csv"', repr(str(path)))]
    result = run_python("-i", stdin="\n".join(blocks))
    valid_output, invalid_output = result.stdout.split("invalid.csv\n")
    assert "mean AUC" in valid_output and invalid_output == "skipped 0 incomplete rows\n"
    assert result.stderr.count("Traceback") == 1 and "labels 0 and 1" in result.stderr


def test_auc_matches_comparison_of_all_pairs_with_ties_as_half():
    compute_auc = load_csv_functions()["compute_auc"]
    rng = random.Random(0)
    for _ in range(20):
        predictions = [(rng.randint(0, 4) / 4, y) for y in PASSED]
        pairs = [(p, q) for p, y in predictions if y for q, label in predictions if not label]
        expected = fmean(0.5 if p == q else p > q for p, q in pairs)
        assert compute_auc(predictions) == approx(expected)
