"""A model as on a blackboard: small tables, and the two sides of the relation that fails."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import arb, ctx, fmpq

from radproof import printing
from radproof.models import numbers as n
from radproof.models.exact import Evaluator
from radproof.models.model import Law, Model, Runs, Table, Value, Vector, arguments
from radproof.models.preparing import prepared
from radproof.printing.draws import is_own
from radproof.search.certifying import is_over_an_unknown
from radproof.search.chance import RandomObjects, spans
from radproof.search.encoding import encoded, is_symbol, rows_of
from radproof.search.findings import Counterexample, FailedRelation, ModelTable
from radproof.search.special import coefficients_of, is_gradient, special_case
from radproof.terms import (
    OPERATIONS,
    Sequent,
    Term,
    build as b,
    carrier,
    envelope,
    factors,
    is_diffuse,
    member_sort,
    subterms,
    var,
)

Where = tuple[tuple[str, str], ...]

_SHORT = 12
_ROUND_NUMBERS = [way * fmpq(2) ** (side * k) for k in range(8) for side in (1, -1) for way in (1, -1)]
_RELATIONS = {"le": ("<=", ">="), "lt": ("<", ">"), "eq": ("=", "=")}


def _decimal(x: n.Number, digits: int) -> str:
    with ctx.workprec(4 * digits + 64):
        mantissa, _, exponent = arb(x).str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def exact_text(x: n.Number) -> str:
    """A fraction, or a decimal where that is exact and shorter."""
    fraction = str(x)
    if len(fraction) <= 7:
        return fraction
    for digits in range(1, 16):
        mantissa, _, exponent = (decimal := _decimal(x, digits)).partition("e")
        whole, _, places = mantissa.partition(".")
        if fmpq(int(whole + places)) * fmpq(10) ** (int(exponent or 0) - len(places)) == x:
            return min(fraction, decimal, key=len)
    return fraction


def number_text(x: n.Number, digits: int = 4) -> str:
    lo, hi = n.ends(x)
    if type(x) is fmpq and x.height_bits() < 4000 and len(exact_text(x)) <= _SHORT:
        return exact_text(x)
    if hi is n.ABOVE or lo is n.BELOW:
        return (
            "?"
            if hi is n.ABOVE and lo is n.BELOW
            else f"≥ {_near(lo, digits)}"
            if hi is n.ABOVE
            else f"≤ {_near(hi, digits)}"
        )
    low, high = _near(lo, digits), _near(hi, digits)
    if low != high and hi - lo < abs(hi) / 10**15:
        return f"≈ {_decimal(lo, min(digits, 14))}"
    return f"≈ {low}" if low == high else f"between {low} and {high}"


def _near(x: n.Number, digits: int) -> str:
    """A number just beside a whole one is shown by its distance from it."""
    whole = (x + fmpq(1, 2)).floor()
    if whole and 0 < abs(x - whole) < (fmpq(1, 1000) if x < whole == 1 else fmpq(1, 10**9)):
        return f"{whole} {'-' if x < whole else '+'} {_decimal(abs(x - whole), digits)}"
    return _decimal(x, digits)


def text(value: Value) -> str:
    if isinstance(value, tuple | Runs):
        return f"({', '.join(map(text, value))})"
    return (
        exact_text(value) if type(value) is fmpq else number_text(value) if n.is_number(value) else str(value)
    )


def _columns(members: Term) -> list[str]:
    parts = factors(members)
    if len(parts) == 1 and parts[0].op == "indices":
        return ["i"]
    return ["sample" if part.op == "maps" else "xyzuvw"[k % 6] for k, part in enumerate(parts)]


def member_name(functions: Term, position: int) -> str:
    return f"{functions.name.lower()}{'_' * functions.name[-1].isdigit()}{position + 1}"


def _note(function: Value) -> str:
    if type(function) is not Table or function.complete:
        return ""
    if not function.continuous:
        return "elsewhere, as in the nearest row"
    if function.rays:
        return "linear between these rows, and on beyond them"
    along_vectors = type(arguments(function.rows[0][0])[-1]) is Vector
    return (
        "elsewhere, a Lipschitz extension" if along_vectors else "linear between these rows, constant beyond"
    )


def _table(variable: Term, value: Value, model: Model) -> ModelTable:
    shapes = [[model.values.get(x) for x in t.args] for t in subterms(variable.domain) if t.op == "matrices"]

    def cell(x: Value) -> str:
        """A matrix is kept as its rows end to end, and shown with semicolons between them."""
        for height, width in shapes:
            if type(x) is Vector and height and width and len(x) == height * width:
                rows = (", ".join(map(text, x[k : k + width])) for k in range(0, len(x), width))
                return f"({'; '.join(rows)})"
        return text(x)

    def cells(point: Value) -> list[str]:
        return [cell(part) for part in arguments(point)]

    name = printing.name(variable.name)
    match variable.domain.op:
        case "laws":
            rows = [(*cells(point), cell(weight)) for point, weight in value.rows]
            return ModelTable(variable, "distribution", (*_columns(carrier(variable)), "weight"), tuple(rows))
        case "power":
            runs = zip((0, *value.ends), value.ends, value.points, strict=False)
            rows = [(f"{a + 1}–{c}" if c > a + 1 else str(c), *cells(point)) for a, c, point in runs]
            return ModelTable(
                variable, "sample", ("i", *_columns(carrier(variable.domain.args[0]))), tuple(rows)
            )
        case "classes" if envelope(variable).op != "maps":
            return ModelTable(
                variable, "class", tuple(_columns(envelope(variable))), tuple(tuple(cells(x)) for x in value)
            )
        case "maps" if type(value) is Runs:
            return ModelTable(
                variable, "map", ("i", name), tuple((i, cell(x)) for i, x in spans(list(value), text))
            )
        case "maps" | "classes":
            is_class = variable.domain.op == "classes"
            members, domain = (
                (value, envelope(variable).args[0]) if is_class else ([value], variable.domain.args[0])
            )
            names = [member_name(variable, k) for k in range(len(members))] if is_class else [name]
            rows = [(*cells(x), *(cell(member(x)) for member in members)) for x, _ in rows_of(members[0])]
            header = (*_columns(domain), *names)
            return ModelTable(
                variable, "class" if is_class else "map", header, tuple(rows), _note(members[0])
            )
    return ModelTable(variable, "point", (name,), ((cell(value),),))


def _formula(f: Term, coefficients: Value, is_slope: bool) -> ModelTable:
    """A quadratic or its gradient, with a row for each value of its other arguments."""

    def formula(a: n.Number, slope: Value, c: n.Number) -> str:
        is_vector = type(slope) is Vector
        if is_slope:
            terms = [(a, "x"), (fmpq(any(slope)), text(slope)) if is_vector else (slope, "")]
        elif is_vector:
            terms = [(a / 2, "‖x‖²"), (fmpq(any(slope)), f"⟨{text(slope)}, x⟩"), (c, "")]
        else:
            terms = [(a / 2, "x²"), (slope, "x"), (c, "")]
        said = (
            f"{'-' * int(k < 0)}{rest}" if rest and abs(k) == 1 else f"{text(k)} {rest}"
            for k, rest in terms
            if k
        )
        return " + ".join(map(str.strip, said)).replace("+ -", "- ") or "0"

    rows = [((), coefficients)] if type(coefficients) is tuple else rows_of(coefficients)
    cells = tuple((*map(text, arguments(head)), "any", formula(*triple)) for head, triple in rows)
    header = ["i" if part.op == "indices" else "z" for part in factors(f.domain.args[0])[:-1]]
    return ModelTable(f, "map", (*header, "x", printing.name(f.name)), cells)


def shown(sequent: Sequent, model: Model, failure: FailedRelation | None = None) -> Counterexample:
    sequent = special_case(sequent, model.definitions)
    random, symbols, tables = RandomObjects(sequent, model, text), [], []
    # An object that is given by a plainer one is shown under its own variable.
    given = {x.name: x for x in model.definitions}
    for x in sequent.variables:
        value, own = model.values[prepared(x)], given.get(x.name, x)
        if own is not x and coefficients_of(model.definitions[own]):
            for f, definition in model.definitions.items():
                if coefficients_of(definition) == x:
                    tables.append(_formula(f, value, is_gradient(definition)))
        elif x in random.tables:
            tables.append(
                replace(
                    random.tables[x],
                    variable=given.get(random.tables[x].variable.name, random.tables[x].variable),
                )
            )
        elif x in random.covered or "spaces" in x.domain.op:
            continue
        elif own is not x and own.domain.op == "laws":
            tables.append(random.shared(own, value))
        elif own is not x and own.domain.op == "maps" and x.domain.op != "maps":
            tables.append(ModelTable(own, "map", ("i", own.name), (("all", text(value)),)))
        elif is_symbol(x):
            symbols.append((x, text(value)))
        elif own is x:
            tables.append(_table(x, value, model))
        else:
            note = "by its members' parameters" if x.domain.op == "classes" else "at every index"
            tables.append(replace(_table(x, value, model), variable=own, note=note))
    return Counterexample(encoded(model), (*symbols, *random.symbols), tuple(tables), failure)


def _members(claim: Term, evaluator: Evaluator) -> Iterator[tuple[Value, Where]]:
    """Values to try for a quantifier's variable, each with how to name it."""
    domain, values = prepared(carrier(claim.domain)), evaluator.model.values
    if not claim.domain.free.isdisjoint(evaluator.model.definitions) or claim.domain.op == "power":
        return
    if is_diffuse(claim.domain):
        law = evaluator.value(claim.domain)
        found = [point for point, _ in law.atoms] if law else []
    else:
        found = [*(evaluator.decided(lambda: evaluator.value(domain).listed().found) or [])]
        found += _ROUND_NUMBERS if domain == b.REALS else []
    # A hidden draw is known by the random variables that it sets.
    is_hidden = is_own(claim.domain) and domain.op == "var"
    readings = [x for x in values if is_hidden and x.domain.op == "maps" and x.domain.args[0] == domain]
    for k, member in enumerate(found):
        if is_hidden:
            yield member, tuple((x.name, text(values[x](member))) for x in readings)
        elif domain.op == "var" and domain.domain.op == "classes" and envelope(domain).op == "maps":
            yield member, ((claim.name, member_name(domain, k)),)
        elif type(member) is Law:
            yield member, ((claim.name, text(tuple(weight for _, weight in member.rows))),)
        elif type(member) is Runs or member_sort(domain) in ("number", "point", "vector", "tuple"):
            yield member, ((claim.name, text(member)),)


def failure_of(claim: Term, evaluator: Evaluator, where: Where = ()) -> FailedRelation | None:
    """The relation at which a false claim fails, if it comes down to one."""
    try:
        return _failure(claim, evaluator, where)
    except n.Undefined:
        return None


def _failure(claim: Term, evaluator: Evaluator, where: Where) -> FailedRelation | None:
    if claim.op in ("notation", "implies"):
        return failure_of(claim.args[claim.op == "implies"], evaluator, where)
    if claim.op in b.TAIL_PROPERTIES and (definition := OPERATIONS[claim.op].definition):
        return failure_of(definition(claim), evaluator, where)
    if is_over_an_unknown(claim):
        low, high = (failure_of(claim.at(b.num(value)), evaluator) for value in (1, 1000))
        # Where the sides don't depend on the unknown, they are shown for all its values at once.
        is_idle = low and high and (low.left_value, low.right_value) == (high.left_value, high.right_value)
        unknown = var(claim.name, claim.domain, "unknown")
        model = replace(evaluator.model, values={**evaluator.model.values, unknown: fmpq(1000)})
        said = (claim.name, "any value" if is_idle else "1000")
        return failure_of(
            claim.at(unknown), Evaluator(model, evaluator.steps, evaluator.bits), (*where, said)
        )
    if claim.op == "and":
        false = (part for part in claim.args if evaluator.value(part) is False)
        return next((failure_of(part, evaluator, where) for part in false), None)
    if claim.op == "forall":
        variable, body = claim.open()
        for member, names in _members(claim, evaluator):
            model = replace(evaluator.model, values={**evaluator.model.values, prepared(variable): member})
            inner = Evaluator(model, evaluator.steps, evaluator.bits)
            if inner.value(body) is False:
                return failure_of(body, inner, (*where, *names))
            evaluator.steps = inner.steps
        return None
    negated = claim.op == "not" and claim.args[0].op == "eq"
    relation = claim.args[0] if negated else claim
    if relation.op not in _RELATIONS:
        return None
    flipped = relation.hint == "flipped"
    left, right = relation.args[::-1] if flipped else relation.args
    values = [evaluator.value(side) for side in (left, right)]
    if not all(n.is_number(value) or isinstance(value, str | Vector) for value in values):
        return None
    # As many digits as it takes to tell the two sides apart.
    for digits in (4, 6, 9, 14, 20, 30):
        texts = [number_text(x, digits) if n.is_number(x) else text(x) for x in values]
        if texts[0].lstrip("≈≥≤ ") != texts[1].lstrip("≈≥≤ ") or "≈" not in "".join(texts):
            break
    return FailedRelation(
        left, "!=" if negated else _RELATIONS[relation.op][flipped], right, texts[0], texts[1], where
    )
