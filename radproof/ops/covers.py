"""Covering and packing numbers, in any distance."""

from __future__ import annotations

from collections.abc import Iterator

from radproof.ops.arithmetic import absolute, check_sign, power, sqrt, sub
from radproof.ops.base.duties import UNBOUNDED, Need
from radproof.ops.base.entries import REALS, NumberOp, Sign, always, fast, never, polynomial, unbounded
from radproof.ops.base.sorts import carrier, sort_of, space_of, widened
from radproof.ops.base.surface import Form
from radproof.ops.base.term import BINDERS, Term, bind_all, binder, fresh, local, subterms
from radproof.ops.counts import counts_restrictions
from radproof.ops.functions import app
from radproof.ops.laws import uniform

COVERS = ("cover", "packing")


def _is_sequences(space: Term) -> bool:
    space = widened(space)
    return space.op == "maps" and space.args[0].op == "indices" and space.args[1] == REALS


def _check_distance(t: Term, need: Need) -> None:
    need.that(all(_is_sequences(space_of(arg)) for arg in t.args), "{0} mixes sorts", t)
    need.equal([space_of(arg).args[0] for arg in t.args], "{0} mixes sorts", t)


def _distance_definition(t: Term) -> Term:
    places = space_of(t.args[0]).args[0]

    def gap(i: Term) -> Term:
        return sub(app(t.args[0], i), app(t.args[1], i))

    if t.data == 2:
        return sqrt(binder("mean", "i", uniform(places), lambda i: power(gap(i), 2)))
    op, source = ("mean", uniform(places)) if t.data == 1 else ("sup", places)
    return binder(op, "i", source, lambda i: absolute(gap(i)))


distance = NumberOp(
    "distance",
    'that of two sequences of numbers, in the norm (mean of |.|^p)^(1/p); `data` is p: 1, 2 or "oo"',
    takes="ff",
    defined=_check_distance,
    definition=_distance_definition,
    sign=Sign.NONNEGATIVE,
    whole=never,
    growth=polynomial,
    form=Form("d_{#3}(#1, #2)"),
    unordered=True,
)


def member_and_centre(count: Term) -> tuple[Term, Term, Term]:
    """A variable for a member and one for a centre of a cover or a packing, and their distance."""
    member = local("a", space_of(count.args[0]).args[0], count)
    to_centres = app(count.args[0], member)
    centre = local("c", space_of(to_centres).args[0], count, member)
    return member, centre, app(to_centres, centre)


def _check_count(t: Term, need: Need) -> None:
    need.that(space_of(t.args[0]).args[1].op == "maps", "{0} mixes sorts", t)
    member, centre, apart = member_and_centre(t)
    need.that(member not in centre.free and sort_of(apart) == "number", "{0} mixes sorts", t)
    need.equal([member.domain, centre.domain][: 1 + (t.op == "packing")], "{0} mixes sorts", t)
    need.inhabited(member.domain)
    check_sign(t.args[1], Sign.POSITIVE, "the radius {0} may be zero or negative", need)
    need.counted(t)


def _count(name: str, meaning: str, letter: str) -> NumberOp:
    def form(t: Term) -> Form:
        member, centre, _ = member_and_centre(t)
        sets = dict.fromkeys([member.domain, centre.domain])
        slots = ", ".join(f"#{k + 1}" for k in range(len(sets) + 2))
        return Form(rf"\mathcal{{{letter}}}({slots})", parts=(t.args[1], *sets, t.args[0]))

    return NumberOp(
        name,
        meaning,
        takes="fn",
        defined=_check_count,
        sign=Sign.POSITIVE,
        whole=always,
        growth=unbounded,
        pole=lambda t: t.args[1],
        form=form,
    )


cover = _count(
    "cover",
    "the fewest centres that leave each member within a radius of one. Nested lambdas, over the members and "
    "over the centres, give the distance",
    "N",
)
packing = _count(
    "packing", "the most members of which each is more than a radius from each other, as in `cover`", "M"
)


def _check_covering(t: Term, need: Need) -> None:
    members, radius = t.args
    need.that(_is_sequences(members), "{0} is no set of sequences of numbers", members)
    need.inhabited(members)
    check_sign(radius, Sign.POSITIVE, "the radius {0} may be zero or negative", need)
    need.bounded(members)


def _covering_definition(t: Term) -> Term:
    """A set that is an image is covered by as few of its parameters."""
    members = t.args[0]
    is_built = members.op == "image"
    pair = [fresh(name, members.domain if is_built else members) for name in "fg"]
    apart = distance(*map(members.at, pair) if is_built else pair, data=t.data)
    return cover(bind_all("lam", pair, apart), t.args[1])


covering = NumberOp(
    "covering",
    "the `cover` of a set of sequences by its own members, in their `distance`",
    takes="sn",
    defined=_check_covering,
    definition=_covering_definition,
    sign=Sign.POSITIVE,
    whole=always,
    growth=lambda t, size: fast(t, size) if counts_restrictions(t, size) else UNBOUNDED,
    pole=lambda t: t.args[1],
    form=Form(r"\mathcal{N}_{#3}(#2, #1)"),
)


def covers_in(t: Term, around: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Each cover and packing in an unfolded term, after the variables of the binders that it depends on."""
    if t.op == "var" or all(part.op not in COVERS for part in subterms(t)):
        return
    if t.op in COVERS:
        yield tuple(x for x in around if x in t.free), t
    if t.op in BINDERS:
        x = local(t.name, carrier(t.domain), t, *around)
        yield from covers_in(t.domain, around)
        yield from covers_in(t.at(x), (*around, x))
    else:
        yield from (found for arg in t.args for found in covers_in(arg, around))
