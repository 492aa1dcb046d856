"""Every family's constructors under one name: `from radproof.terms import build as b`."""

# ruff: noqa: F403
from radproof.ops.arithmetic import *
from radproof.ops.base.surface import Order as Order
from radproof.ops.base.term import Value as Value, num as num
from radproof.ops.conditioning import *
from radproof.ops.counts import *
from radproof.ops.covers import *
from radproof.ops.functions import *
from radproof.ops.laws import *
from radproof.ops.logic import *
from radproof.ops.matrices import *
from radproof.ops.notation import *
from radproof.ops.ranges import *
from radproof.ops.sets import *
from radproof.ops.sums import *
from radproof.ops.tails import *
from radproof.ops.vectors import *
