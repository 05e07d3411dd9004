"""Seeded random unified-planning problems, against a plain search on the library's simulator."""

import heapq
import itertools
import random
from collections import Counter
from fractions import Fraction

from unified_planning import shortcuts as up
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.sequential_simulator import (
    UPSequentialSimulator,
    evaluate_quality_metric,
)
from unified_planning.model.fluent import get_all_fluent_exp

from pegplan.up import OptimalPlanner, Planner

NAMES = [
    *("Object", "object", "OBJECT", "and", "not", "either", "number", "total-cost", "=", "-"),
    *("a", "A", "a b", "a_b", "?a", "(", ";", ":init", "1", "é", "É", "東", "x\ny", "o0", "f4"),
]


class Maker:
    """With `expand`, the same problem has no quantifiers, which the simulator can get wrong."""

    def __init__(self, seed, expand):
        self.random, self.expand = random.Random(seed), expand
        pick, names = self.random.choice, iter(self.random.sample(NAMES, len(NAMES)))
        self.problem = problem = up.Problem(next(names))
        top = up.UserType(next(names))
        below, other = up.UserType(next(names), top), up.UserType(next(names))
        self.types = [top, top, below, other]
        for kind in top, pick([top, below]), *pick([[], [other]]):
            problem.add_object(next(names), kind)
        self.fluents = [
            self.fluent(next(names), up.BoolType(), signature, [True, False])
            for signature in ([], [pick(self.types)], [top], [top, pick(self.types)])
        ]
        amounts = [0, 1, 2, 7, Fraction(1, 3), Fraction(5, 2)]
        self.numbers = [
            self.fluent(next(names), up.RealType(), [top] * arity, amounts) for arity in (0, 1, 2)
        ]
        costs = {}
        for _ in range(4):
            kinds = self.random.choices(self.types, k=pick([0, 1, 2, 2]))
            action = up.InstantaneousAction(next(names), dict(zip("pP", kinds)))
            for _ in range(pick([0, 0, 1, 1, 2])):
                action.add_precondition(self.condition(action.parameters, pick([0, 0, 2])))
            for _ in range(pick([1, 2, 3])):
                self.effect(action)
            problem.add_action(action)
            if pick([True, True, False]):
                costs[action] = self.cost(action.parameters, 2)
        if self.random.random() < 0.25:
            problem.add_goal(self.condition([], 2))
        by_cost = up.MinimizeActionCosts(costs, default=pick(amounts))
        problem.add_quality_metric(pick([by_cost, by_cost, up.MinimizeSequentialPlanLength()]))

    def fluent(self, name, kind, signature, values):
        fluent = up.Fluent(name, kind, **dict(zip("xX", signature)))
        default = self.random.choice([None, *values])
        self.problem.add_fluent(fluent, default_initial_value=default)
        for atom in get_all_fluent_exp(self.problem, fluent):
            if default is None or self.random.random() < 0.4:
                self.problem.set_initial_value(atom, self.random.choice(values))
        return fluent

    def terms(self, scope, kind):
        known = [*scope, *scope, *self.problem.all_objects]
        return [term for term in known if kind.is_compatible(term.type)]

    def atom(self, scope, fluents):
        while True:
            fluent = self.random.choice(fluents)
            choices = [self.terms(scope, parameter.type) for parameter in fluent.signature]
            if all(choices):
                return fluent(*map(self.random.choice, choices))

    def variable(self):
        return up.Variable(self.random.choice("pv"), self.random.choice(self.types))

    def condition(self, scope, depth):
        pick = self.random.choice
        form = pick(["atom", "not", "join", "join", "quantify", "quantify", "equal", "constant"])
        if depth == 0 or form == "atom":
            return self.atom(scope, self.fluents)
        if form == "not":
            return up.Not(self.condition(scope, depth - 1))
        if form == "join":
            join = pick([up.And, up.Or, up.Implies, up.Iff])
            return join(self.condition(scope, depth - 1), self.condition(scope, depth - 1))
        if form == "equal":
            return up.Equals(*self.random.choices(self.terms(scope, self.types[0]), k=2))
        if form == "constant":
            return pick([up.TRUE(), up.FALSE(), up.LT(1, 2), up.Equals(up.Plus(1, 1), 3)])
        variable = self.variable()
        body = self.condition([*scope, variable], depth - 1)
        quantifier, join = pick([(up.Exists, up.Or), (up.Forall, up.And)])
        if self.expand:
            return join(
                body.substitute({variable: it}) for it in self.problem.objects(variable.type)
            )
        return quantifier(body, variable)

    def effect(self, action):
        pick = self.random.choice
        variables = pick([[], [], [self.variable()]])
        scope = [*action.parameters, *variables]
        value = pick([True, False, True, False, self.condition(scope, 1)])
        condition = pick([True, True, self.condition(scope, 1)])
        atom = self.atom(scope, [*self.fluents, self.fluents[-1]])
        # The library drops a variable that is not used, as one may not be after expanding.
        if variables and up.VariableExp(variables[0]) not in atom.args:
            value, condition, variables = pick([True, False]), True, []
        action.add_effect(atom, value, condition, forall=variables)

    def cost(self, scope, depth):
        if depth == 0 or self.random.random() < 0.4:
            return self.atom(scope, self.numbers)
        a, b = self.cost(scope, depth - 1), self.cost(scope, depth - 1)
        return self.random.choice([a + b, a + 1, a * b, a / 3, (a + b) - a, (a + 1) + -1])


def moves(simulator, problem, state, steps):
    [metric] = problem.quality_metrics
    for action, objects in steps:
        if simulator.is_applicable(state, action, objects):
            after = simulator.apply_unsafe(state, action, objects)
            yield (
                evaluate_quality_metric(simulator, metric, 0, state, action, objects, after),
                after,
            )


def reachable(simulator, problem, atoms):
    """Every state with its least cost, by the values of its atoms and cheapest first."""
    steps = [
        (action, tuple(map(up.ObjectExp, objects)))
        for action in problem.actions
        for objects in itertools.product(*(problem.objects(it.type) for it in action.parameters))
    ]
    order, seen = itertools.count(1), {}
    queue = [(0, 0, simulator.get_initial_state())]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if (key := tuple(map(state.get_value, atoms))) not in seen:
            seen[key] = cost, state
            for more, after in moves(simulator, problem, state, steps):
                heapq.heappush(queue, (cost + more, next(order), after))
    return seen


def replayed_cost(simulator, problem, plan):
    total, state = 0, simulator.get_initial_state()
    for step in plan.actions:
        steps = [(problem.action(step.action.name), step.actual_parameters)]
        [(cost, state)] = moves(simulator, problem, state, steps)
        total += cost
    assert simulator.is_goal(state)
    return total


def check(seed):
    problem, plain = Maker(seed, expand=False).problem, Maker(seed, expand=True).problem
    simulator = UPSequentialSimulator(plain)
    facts = [fluent for fluent in plain.fluents if fluent.type.is_bool_type()]
    atoms = [atom for fluent in facts for atom in get_all_fluent_exp(plain, fluent)]
    states = reachable(simulator, plain, atoms)
    # A goal drawn blindly is seldom in reach. This is the farthest state, or one flip from it.
    flipped = random.Random(seed).randrange(3 * len(atoms))
    for place, (atom, value) in enumerate(zip(atoms, list(states)[-1])):
        for each in problem, plain:
            each.add_goal(atom if value.is_true() != (place == flipped) else up.Not(atom))
    least = next((cost for cost, state in states.values() if simulator.is_goal(state)), None)
    before = str(problem)
    assert Planner.supports(problem.kind), seed
    first, best = Planner().solve(problem), OptimalPlanner().solve(problem)
    assert str(problem) == before, seed
    if least is None:
        assert first.status == best.status == Status.UNSOLVABLE_PROVEN, seed
        return best.status
    assert best.status == Status.SOLVED_OPTIMALLY, seed
    for result in first, best:
        cost = replayed_cost(simulator, plain, result.plan)
        assert float(result.metrics["cost"]) == float(cost), seed
        assert cost == least or result.status == Status.SOLVED_SATISFICING, seed
    return best.status


def test_verdicts_and_costs_are_those_of_a_plain_search():
    verdicts = Counter(map(check, range(60)))
    assert min(verdicts[Status.SOLVED_OPTIMALLY], verdicts[Status.UNSOLVABLE_PROVEN]) >= 10
