"""Logistic regression: one neuron that learns by gradient descent.

x ---> [ z = w*x + b ] ---> [ sigmoid ] ---> p, the probability that the label y is 1
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import permutations
from math import ceil, exp, hypot, inf, isclose, isfinite, log, sqrt, sumprod

XS = [0, 1, 2, 3, 4, 5]  # the input of each sample
YS = [0, 0, 0, 0, 0, 1]  # the label of each sample
LEARNING_RATE = 0.01  # a step changes w and b by their gradient times this
ITERATIONS = 50_000  # train takes at most this many steps
THRESHOLD = 1e-6  # and stops early once a step changes the cost by no more than this
type Numbers = Iterable[float]  # a list, a tuple, a range, an array...


def function_f(x: float, w: float, b: float) -> float:
    """Forward propagation: return p, the sigmoid of the logit z, which lies between 0 and 1."""
    z = w * x + b
    return 0.0 if z < -700.0 else 1.0 / (1.0 + exp(-z))  # far below 0, exp(-z) would overflow


def cost_function(w: float, b: float, xs: Numbers, ys: Numbers) -> float:
    """Return the cross-entropy, the sum of -y*log(p) - (1 - y)*log(1 - p), computed from z."""
    cost = 0.0
    for x, y in zip(xs, ys, strict=True):
        z = w * x + b
        # For a large z, exp(z) would overflow, and log(1 + exp(z)) rounds to z.
        cost += (log(1.0 + exp(z)) if z < 700.0 else z) - y * z
    return cost


def gradient_caculate(xs: Numbers, ys: Numbers, w: float, b: float) -> tuple[float, float]:
    """Backward propagation: return the gradient (dw, db), the cost's derivatives in w and b."""
    dw = db = 0.0
    for x, y in zip(xs, ys, strict=True):
        p = function_f(x, w, b)
        dw += (p - y) * x
        db += p - y
    return dw, db


def train(
    xs: Numbers, ys: Numbers, learning_rate: float = LEARNING_RATE, iterations: float = ITERATIONS
) -> tuple[float, float]:
    """Return the w and b that gradient descent reaches; raise ValueError if it did not converge."""
    xs = validate_numbers(xs, "xs")
    ys = validate_labels(ys, len(xs))
    learning_rate = validate_setting(learning_rate, "learning_rate")
    iterations = ceil(validate_setting(iterations, "iterations"))
    w = b = 0.0
    costs = [cost_function(w, b, xs, ys)]  # the initial cost, then the cost after each step
    for step in range(1, iterations + 1):
        dw, db = gradient_caculate(xs, ys, w, b)
        w -= learning_rate * dw  # minus, because the gradient points toward a higher cost
        b -= learning_rate * db
        costs.append(cost_function(w, b, xs, ys))
        is_last_step = step == iterations or abs(costs[-1] - costs[-2]) <= THRESHOLD
        print_progress(step, w, b, costs, is_last_step)
        if is_last_step:
            break
    check_convergence(xs, ys, w, b, costs, is_at_limit=step == iterations)
    return w, b


def main() -> None:
    """Train on XS and YS, then print w, b and the prediction for each sample."""
    w, b = train(XS, YS, LEARNING_RATE, ITERATIONS)
    print(f"after the training, parameter w = {w:f} and b = {b:f}")
    for index, (x, y) in enumerate(zip(XS, YS)):
        p = function_f(x, w, b)
        sample = f"sample: x[{index}]:{x},y[{index}]:{y};"
        print(sample, f"the prediction is {int(p >= 0.5)} with probability:{p:f}")


# The lesson ends here. The rest of part 1 prints progress, and checks inputs and results.
COST_TOLERANCE = 0.05  # this near the minimum cost, the likelihood is 95% of its maximum
COST_ROUNDING = 1e-9  # an increase in cost this small can be rounding error
FULL_RUN_STEPS = 50_000  # a shorter run is an experiment, so its cost need only be decreasing
MIN_CURVATURE = 1e-100  # prevents division by 0 once every p has rounded to 0 or 1
type Vector = list[float]


def print_progress(step: int, w: float, b: float, costs: Vector, is_last_step: bool) -> None:
    """Print steps 1, 2, 4, 8... and the last step."""
    if is_last_step or step.bit_count() == 1:  # a power of two has a single 1 bit
        cost, change = costs[-1], costs[-1] - costs[-2]
        print(f"step {step:<6} w {w:<10.4g} b {b:<10.4g} cost {cost:<9.4g} change {change:+.3}")


def check_convergence(
    xs: Vector, ys: Vector, w: float, b: float, costs: Vector, is_at_limit: bool
) -> None:
    """Raise ValueError unless the labels are separated or the cost is at or nearing its minimum."""
    is_separated = [w * x + b >= 0 for x in xs] == ys and costs[-1] < costs[0] / 2
    is_decreasing = costs[-1] - COST_ROUNDING < costs[-2] <= min(costs[:-1])
    is_short_descent = is_decreasing and is_at_limit and len(costs) - 1 < FULL_RUN_STEPS
    if is_separated or is_short_descent or costs[-1] <= estimate_minimum(xs, ys) + COST_TOLERANCE:
        return
    stop_reason = "the iteration limit" if is_at_limit else f"{THRESHOLD = }"
    cause = f"{stop_reason} stopped it above the minimum cost at iteration {len(costs) - 1}"
    if not is_decreasing:
        evidence = f"initial {costs[0]:.4g}, previous {costs[-2]:.4g}, last {costs[-1]:.4g}"
        cause = f"the cost increases or oscillates ({evidence})"
    advice = f"standardize xs and set the learning rate to {4 / len(xs):.3g}"
    raise ValueError(f"did not converge: {cause}; {advice}, or use fit (part 2 of the full file)")


def estimate_minimum(xs: Vector, ys: Vector) -> float:
    """Return the lowest cost that Newton's method reaches, halving any step that overshoots."""
    w, b, minimum, cost = 0.0, 0.0, inf, cost_function(0.0, 0.0, xs, ys)
    while cost < minimum:
        minimum = cost
        residuals = [function_f(x, w, b) - y for x, y in zip(xs, ys)]
        curvatures = [abs(r) - r * r + MIN_CURVATURE for r in residuals]  # d2cost/dz2 = p*(1 - p)
        weighted_mean = sumprod(curvatures, xs) / sum(curvatures)
        # Centering xs makes the Hessian diagonal, so each step is one derivative / one curvature.
        centered = [x - weighted_mean for x in xs]
        norm = hypot(*[sqrt(curvature) * x for curvature, x in zip(curvatures, centered)]) or inf
        w_step = sumprod(residuals, centered) / norm / norm  # w's curvature, norm**2, can overflow
        b_step = sum(residuals) / sum(curvatures) - w_step * weighted_mean
        while (cost := cost_function(w - w_step, b - b_step, xs, ys)) > minimum + COST_ROUNDING:
            w_step, b_step = w_step / 2, b_step / 2
        w, b = w - w_step, b - b_step
    return minimum


def validate_setting(value: float, name: str) -> float:
    """Return value as a positive, finite float. A NumPy float32 would lose digits in training."""
    if not 0 < value < inf:
        raise ValueError(f"{name} = {value!r} must be positive and finite")
    return float(value)


def validate_labels(ys: Numbers, sample_count: int) -> Vector:
    """Return ys as a list with a label of 0 or 1 for each sample."""
    ys = validate_numbers(ys, "ys")
    if len(ys) != sample_count or not ys:
        raise ValueError(f"empty or unequal lists: {sample_count} samples and {len(ys)} labels")
    if set(ys) != {0, 1}:
        raise ValueError(f"ys must be 0 or 1, with both classes present, not {set(ys)!r:.50}")
    return ys


def validate_numbers(values: Numbers, name: str) -> Vector:
    """Return a copy of values as a list of finite floats."""
    if isinstance(values, (str, bytes, bytearray, Set, Mapping)) or not hasattr(values, "__iter__"):
        hint = "" if isinstance(values, Iterable | None) else " (wrap a scalar in a list)"
        raise ValueError(f"{name} must be a list, not {values!r:.50}{hint}")
    if len(shape := getattr(values, "shape", ())) > 1:
        raise ValueError(f"{name} must be a flat list, not an array of shape {shape}")
    values = list(values)
    try:
        for index, value in enumerate(values):
            if not isfinite(value):
                raise ValueError
    except TypeError, ValueError, OverflowError:  # a string, NaN, or an integer such as 10**400
        raise ValueError(f"{name}[{index}] must be a finite float, not {value!r:.40}") from None
    return list(map(float, values))


# Part 2: fit and predict, for many inputs. Part 1, above this line, runs without it.
MAX_STEPS = 5000  # highly correlated columns can need 1000 steps, so far more means a stall
HISTORY_LENGTH = 300  # the usual 10 steps of history are too few for highly correlated columns
SEPARATED_RESIDUAL = 0.01  # separable labels have no minimum, so 99% for every row is enough
RELATIVE_ERROR = 1e-14  # a computed float, such as a sum, is reliable to about 14 digits
MIN_SIGNAL_TO_NOISE = 1e3  # a range of fewer rounding errors than this can be noise alone
RESOLUTION = MIN_SIGNAL_TO_NOISE * RELATIVE_ERROR  # so fit relies on only 11 digits of a column
MIN_SCALE = 1e-11  # a column with a smaller scale can be the rounding error of values near 1
POWERS_ADVICE = "standardize each input before taking its powers"
P_ROUNDING = 1e-15  # subtracted from p, so that the residual nears 0 without a jump that stalls fit
MIN_RESIDUAL = 1e-20  # a smaller residual counts as 0, or outliers would dominate the curvature
MIN_LOGIT = log(P_ROUNDING + MIN_RESIDUAL)  # the logit at which the residual is MIN_RESIDUAL
MAX_COST_RATIO = 1 + 1e-9  # a step may multiply the cost by this much, which can be rounding error
MAX_COST_ERROR = 0.001  # a larger rounding error in the cost would show in the probabilities
type Matrix = Sequence[Vector]
type History = list[tuple[Vector, Vector, float]]  # (update, gradient change, their dot product)


def fit(rows: Iterable[Numbers], ys: Numbers, steps: float | None = None) -> tuple[Vector, float]:
    """Return the weights and b that minimize the cost, or those reached after `steps` steps."""
    if isinstance(rows, (Set, Mapping)) or not isinstance(rows, Iterable):
        raise ValueError(f"rows must be a list in the order of ys, not a {type(rows).__name__}")
    rows = rows.to_numpy() if hasattr(rows, "to_numpy") else rows  # pandas iterates column names
    rows = [validate_numbers(row, f"rows[{index}]") for index, row in enumerate(rows)]
    ys = validate_labels(ys, len(rows))
    if len(lengths := set(map(len, rows))) > 1:
        raise ValueError(f"rows have unequal lengths: {lengths!r:.50}")
    steps = inf if steps is None else validate_setting(steps, "steps")
    # Negating a row turns its label 1 into 0 at the same cost, so the solver needs no labels.
    signs = [1 - 2 * y for y in ys]
    normalized = [normalize_column(xs, signs) for xs in zip(*rows)]
    normalized.append((signs, 0.0, 1.0, 0.0))  # b's column of ones: offset 0, scale 1, no rounding
    columns, offsets, scales, rounding_errors = zip(*normalized)
    check_scales(scales)
    check_powers(rows, scales)
    weights, cost = minimize_cost(columns, rounding_errors, steps)
    # Undoing the normalization can lose digits when huge terms cancel, so verify the cost after it.
    *weights, b = [w / scale for w, scale in zip(weights, scales)]
    b -= sumprod(weights, offsets[:-1])
    weighted_sums = [sumprod(row, weights) for row in rows]
    if not abs(cost_function(1.0, b, weighted_sums, ys) - cost) < MAX_COST_ERROR:
        advice = f"remove outliers, center columns, or {POWERS_ADVICE}"
        raise ValueError(f"the weights exceed float precision; {advice}")
    return weights, b


def predict(row: Numbers, weights: Numbers, b: float) -> float:
    """Return the probability of label 1: the sigmoid of the row's weighted sum plus b."""
    row, weights = validate_numbers(row, "row"), validate_numbers(weights, "weights")
    if len(row) != len(weights):
        raise ValueError(f"unequal lengths: row has {len(row)} values, weights has {len(weights)}")
    if not (isfinite(weighted_sum := sumprod(row, weights)) and isfinite(b)):
        raise ValueError(f"the weighted sum of row ({weighted_sum}) and {b = } must be finite")
    return function_f(weighted_sum, 1.0, float(b))


def normalize_column(xs: Sequence[float], signs: Vector) -> tuple[Vector, float, float, float]:
    """Return sign * (x - offset) / scale for each x, then offset, scale and the rounding error."""
    values = sorted(set(xs))  # the distinct values
    mean, distinct_median = sum(xs) / len(xs), values[len(values) // 2]
    # An outlier can inflate the mean, and subtracting a huge offset would erase the small values.
    offset = min(mean, distinct_median, key=abs)
    rounding_error = 0.0 if all(map(float.is_integer, values)) else RELATIVE_ERROR * abs(offset)
    half_range = values[-1] / 2 - values[0] / 2  # the full range could overflow
    # Integers have no rounding error. A column that varies only by rounding gets weight 0.
    scale = half_range if half_range > MIN_SIGNAL_TO_NOISE * rounding_error else inf
    column = [sign * (x - offset) / scale for x, sign in zip(xs, signs)]
    return column, offset, scale, rounding_error / scale


def check_scales(scales: Numbers) -> None:
    """Raise ValueError for a column so small that it may be rounding error, such as sin(pi * t)."""
    for index, scale in enumerate(scales):
        if scale < MIN_SCALE:
            advice = "drop it if it is rounding error, or else rescale it to a range of about 1"
            raise ValueError(f"column {index} has a range of only {2 * scale:.2g}; {advice}")


def check_powers(rows: Matrix, scales: Numbers) -> None:
    """Raise ValueError if a column is a power of another, and needs more than 11 digits."""
    # A column's spread is abs(log(max / min)). In any unit, x**n has n times the spread of x.
    spreads, distinct_counts = {}, {}
    # Take no more columns than there are rows, so that comparing all pairs takes linear time.
    for index, xs, scale in zip(range(len(rows)), zip(*rows), scales):
        if scale < inf and (min(xs) > 0 or max(xs) < 0):  # not constant, and all of one sign
            spreads[index] = abs(log(abs(max(xs))) - log(abs(min(xs))))  # max / min could overflow
            distinct_counts[index] = len(set(xs))
    for base, power in permutations(spreads, 2):
        degree = round(spreads[power] / (spreads[base] or inf))
        # A sixth of the spread is about one standard deviation. The power's own information is
        # that fraction to the degree, or none unless the base has more values than the degree.
        if 2 <= degree < distinct_counts[base] and (spreads[base] / 6) ** degree < RESOLUTION:
            ratios = ((row[base] / rows[0][base], row[power] / rows[0][power]) for row in rows)
            if all(isclose(x, x_n ** (1 / degree), rel_tol=RELATIVE_ERROR) for x, x_n in ratios):
                cause = f"column {power} is proportional to column {base} to the power {degree}"
                raise ValueError(f"{cause}, which needs more than 11 digits; {POWERS_ADVICE}")


def minimize_cost(columns: Matrix, rounding_errors: Numbers, steps: float) -> tuple[Vector, float]:
    """Run L-BFGS, and return the weights and their cost. Every label y is 0, so p - y is p."""
    rows, squared_columns = list(zip(*columns)), [[x * x for x in xs] for xs in columns]
    weights = update = previous_gradient = [0.0] * len(columns)
    logits = ys = [0.0] * len(rows)
    cost = cost_function(1.0, 0.0, logits, ys)
    history: History = []
    for step in range(MAX_STEPS + 1):
        residuals = [function_f(z, 1.0, 0.0) - P_ROUNDING if z > MIN_LOGIT else 0.0 for z in logits]
        # The true curvature is the sum of p*(1 - p)*x*x. Omit 1 - p, or it would vanish at p = 1.
        curvatures = [sumprod(residuals, squares) for squares in squared_columns]
        gradient, tolerances = compute_gradient(columns, rounding_errors, residuals, curvatures)
        if not any(gradient) or all(p < SEPARATED_RESIDUAL for p in residuals) or step >= steps:
            return weights, cost
        gradient_change = [new - old for new, old in zip(gradient, previous_gradient)]
        dot_product = sumprod(update, gradient_change)
        history = [*history, (update, gradient_change, dot_product)][-HISTORY_LENGTH:]
        # Restart L-BFGS if the last update changed the logits by less than their rounding error.
        update_tolerance = sumprod(map(abs, update), tolerances)
        if dot_product <= update_tolerance**2 / sum(residuals):
            history = []
        update, previous_gradient = compute_direction(gradient, history, curvatures), gradient
        # Add the update to the logits, because recomputing them from huge weights loses digits.
        new_logits = [z + sumprod(update, row) for z, row in zip(logits, rows)]
        # Halve the update while it increases the cost. This is a backtracking line search.
        while (new_cost := cost_function(1.0, 0.0, new_logits, ys)) > cost * MAX_COST_RATIO:
            update = [value / 2 for value in update]
            new_logits = [(z + new_z) / 2 for z, new_z in zip(logits, new_logits)]
        weights = [w + value for w, value in zip(weights, update)]
        logits, cost = new_logits, new_cost
    advice = f"remove outliers or redundant columns, or {POWERS_ADVICE}"
    raise ValueError(f"did not converge in {MAX_STEPS} steps; {advice}")


def compute_gradient(
    columns: Matrix, rounding_errors: Numbers, residuals: Vector, curvatures: Vector
) -> tuple[Vector, Vector]:
    """Return the gradient and its rounding tolerances. A derivative within its tolerance is 0."""
    gradient, tolerances, residual_sum = [], [], sum(residuals)
    for xs, rounding_error, curvature in zip(columns, rounding_errors, curvatures):
        dw = sumprod(residuals, xs)
        # Both the sum of p*x and each x are rounded. The square root bounds the sum of abs(p*x).
        tolerance = RELATIVE_ERROR * sqrt(residual_sum * curvature) + residual_sum * rounding_error
        gradient.append(0.0 if abs(dw) <= tolerance else dw)
        tolerances.append(tolerance)
    return gradient, tolerances


def compute_direction(gradient: Vector, history: History, curvatures: Vector) -> Vector:
    """Return the L-BFGS direction, -(inverse Hessian) * gradient, by the two-loop recursion."""
    direction, alphas, gamma = [-dw for dw in gradient], [], 1.0
    for update, change, dot_product in reversed(history):
        alphas.append(alpha := sumprod(update, direction) / dot_product)
        direction = [value - alpha * delta for value, delta in zip(direction, change)]
    # The initial inverse Hessian is the diagonal gamma / curvature. The newest update sets gamma.
    if history:
        update, change, dot_product = history[-1]
        squared_norm = sum(
            delta * delta / curvature for delta, curvature in zip(change, curvatures) if curvature
        )
        gamma = dot_product / squared_norm if squared_norm else 1.0
    direction = [
        gamma * value / (curvature or inf) for value, curvature in zip(direction, curvatures)
    ]
    for (update, change, dot_product), alpha in zip(history, reversed(alphas)):
        beta = sumprod(change, direction) / dot_product
        direction = [value + (alpha - beta) * delta for value, delta in zip(direction, update)]
    return direction


if __name__ == "__main__":
    main()
