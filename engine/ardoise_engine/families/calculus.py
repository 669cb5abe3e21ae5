"""Derivatives and minimisers of polynomial losses, taken by sympy from their definition."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sympy import QQ, Expr, Matrix, S, Symbol, ring
from sympy.polys.matrices import DomainMatrix
from sympy.polys.rings import PolyElement


def at(f: Expr | Matrix, variables: Sequence[Symbol], point: Iterable[Expr | int]) -> Expr | Matrix:
    return f.xreplace(dict(zip(variables, map(S, point), strict=True)))


def gradient(f: Expr, variables: Sequence[Symbol]) -> Matrix:
    return Matrix([slope.as_expr() for slope in _slopes(f, *variables)])


def minimiser(quadratic: Expr, variables: Sequence[Symbol]) -> Matrix:
    """Minimise a strictly convex quadratic. Its gradient is affine, so one linear solve finds the zero."""
    slopes, size = _slopes(quadratic, *variables), len(variables)
    hessian = DomainMatrix([[slope.coeff(v) for v in slope.ring.gens] for slope in slopes], (size, size), QQ)
    downhill = DomainMatrix([[-slope.const()] for slope in slopes], (size, 1), QQ)
    return hessian.lu_solve(downhill).to_Matrix()


def descend(
    f: Expr, variables: Sequence[Symbol], start: Iterable[Expr | int], eta: Expr, steps: int
) -> list[Matrix]:
    """The path of gradient descent, from the start to the last step."""
    slopes, path = _slopes(f, *variables), [list(map(S, start))]
    for _ in range(steps):
        point = path[-1]
        path.append([x - eta * QQ.to_sympy(slope(*point)) for x, slope in zip(point, slopes, strict=True)])
    return [Matrix(point) for point in path]


@lru_cache(maxsize=32)  # A question descends the same loss again for each of its mistakes.
def _slopes(f: Expr, *variables: Symbol) -> Sequence[PolyElement]:
    # In a ring, differentiating costs microseconds; on an expression, milliseconds.
    polynomials, *generators = ring(variables, QQ)
    polynomial = polynomials(f)
    return [polynomial.diff(generator) for generator in generators]
