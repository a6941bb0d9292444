"""Each function against NumPy."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DEVICE,
    DTYPES,
    FLOATS,
    INTEGERS,
    Placement,
    arrays,
    axis_of,
    generators,
    placements,
    random_items,
    shapes,
    to_host,
)

import cub_ext
import cub_ext.torch

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

vectors = shapes(least_rank=1, most_rank=1)
UFUNCS = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum, "mean": np.add}


def stable_order(items, axis, descending):
    items = np.atleast_1d(items)
    if not descending:
        return np.argsort(items, axis, kind="stable")
    return items.shape[axis] - 1 - np.flip(np.argsort(np.flip(items, axis), axis, kind="stable"), axis)


def bits(items):
    return np.ascontiguousarray(items).view(f"u{items.itemsize}")


def padded(items, size, fill, axis=0):
    if size is None:
        return items
    items = np.moveaxis(items, axis, 0)[:size]
    return np.moveaxis(
        np.concatenate([items, np.full((size - len(items), *items.shape[1:]), fill, items.dtype)]), 0, axis
    )


def some_size(rng, needed):
    return [None, None, 0, needed // 2, needed, needed + 3][rng.integers(6)]


@given(arrays(), placements, generators, st.booleans())
def test_sort_and_argsort(items, place, rng, descending):
    axis = axis_of(rng, items)
    order = stable_order(items, axis, descending)
    place.check(cub_ext.argsort(place(items), axis=axis, descending=descending), order.reshape(items.shape))
    expected = np.take_along_axis(np.atleast_1d(items), order, axis).reshape(items.shape)
    found = cub_ext.sort(place(items), axis=axis, descending=descending)
    place.check(found, expected)
    if items.dtype.kind == "f":
        assert np.signbit(to_host(found)[expected == 0]).sum() == np.signbit(items[items == 0]).sum()


@given(arrays(), placements)
def test_sort_without_an_axis_flattens(items, place):
    place.check(cub_ext.sort(place(items), axis=None), np.sort(items, axis=None))


@given(arrays(shape=shapes(least_rank=1)), placements, generators, st.sampled_from(["largest", "smallest"]))
def test_top_k_is_the_start_of_a_stable_sort(items, place, rng, mode):
    axis = axis_of(rng, items)
    length = items.shape[axis]
    k = min(length, int(rng.choice([0, 1, 3, 40, length // 2, length])))
    order = np.take(stable_order(items, axis, mode == "largest"), np.arange(k), axis)
    found = cub_ext.top_k(place(items), k, axis=axis, mode=mode)
    place.check(found.indices, order)
    assert np.array_equal(bits(to_host(found.values)), bits(np.take_along_axis(items, order, axis)))


@given(
    arrays(INTEGERS + FLOATS, kinds=("ties", "wide")),
    placements,
    generators,
    st.sampled_from(["linear", "lower", "higher", "nearest", "midpoint"]),
    st.booleans(),
)
def test_quantile(items, place, rng, method, keepdims):
    if items.size == 0:
        return
    if items.dtype.kind == "f" and rng.random() < 0.4:
        items.flat[rng.integers(items.size)] = -np.nan
    axis = [None, axis_of(rng, items), (0, -1)][rng.integers(min(items.ndim, 2) + 1)]
    q = [0.5, [0.0, 0.31, 1.0], list(rng.random(11)), []][rng.integers(4)]
    interpolates = method in ("linear", "midpoint")
    exact = items.astype("float64") if interpolates else items
    expected = np.asarray(np.quantile(exact, q, axis=axis, method=method, keepdims=keepdims))
    found = cub_ext.quantile(place(items), q, axis=axis, method=method, keepdims=keepdims)
    if not interpolates:
        return place.check(found, expected)
    dtype = items.dtype if items.dtype.kind == "f" else np.dtype("float64")
    rounding = 1e-10 * float(np.nanmax(np.abs(exact), initial=0))
    place.check(found, expected.astype(dtype), rtol=2 * np.finfo(dtype).eps, atol=rounding)


def test_quantiles_of_infinities_and_of_nothing():
    place = Placement("torch", "dense")
    place.check(cub_ext.quantile(place([1.0, np.inf, np.inf]), [0, 0.25, 0.5, 0.75]), [1.0, np.inf, np.inf, np.inf])
    place.check(cub_ext.median(place([-1.7e308, 1.7e308])), 0.0)
    place.check(cub_ext.median(place(np.zeros((2, 0))), axis=1), [np.nan, np.nan])
    place.check(cub_ext.median(place([True, False, True, False])), 0.5)


@given(arrays(kinds=["whole"]), placements, generators, st.sampled_from(["sum", "prod"]), st.booleans())
def test_cumulative_sum_and_prod(items, place, rng, name, include_initial):
    dtype = rng.choice([None, None, "bool", "int8", "int32", "int64", "float64"])
    if dtype == "float64" and items.dtype.kind != "f":
        items = (items % 2).astype(items.dtype)
    options = {"axis": axis_of(rng, items), "dtype": dtype, "include_initial": include_initial}
    expected = getattr(np, f"cumulative_{name}")(items, **options)
    place.check(getattr(cub_ext, f"cumulative_{name}")(place(items), **options), expected)


def test_sums_of_16_bit_floats_do_not_stall():
    place = Placement("torch", "dense")
    place.check(cub_ext.cumulative_sum(place(np.ones(5000, "float16"))), np.arange(1, 5001).astype("float16"))


@given(arrays(), placements, generators, st.sampled_from(["min", "max"]))
def test_cumulative_extremes(items, place, rng, name):
    axis = axis_of(rng, items)
    expected = UFUNCS[name].accumulate(np.atleast_1d(items), axis)
    place.check(getattr(cub_ext, f"cumulative_{name}")(place(items), axis=axis), expected)


@given(arrays([*FLOATS, "int16"]), placements, generators)
def test_cumulative_logsumexp(items, place, rng):
    axis = axis_of(rng, items)
    dtype = items.dtype if items.dtype.kind == "f" else np.dtype("float64")
    expected = np.logaddexp.accumulate(np.atleast_1d(items).astype("float64"), axis).astype(dtype)
    tolerance = max(10 * np.finfo(dtype).eps, 1e-11)
    place.check(cub_ext.cumulative_logsumexp(place(items), axis=axis), expected, rtol=tolerance, atol=tolerance)


def related_items(rng, items, shape):
    """Half of them are among `items`. Some have another type."""
    dtype = items.dtype if rng.random() < 0.7 else rng.choice(DTYPES)
    others = random_items(rng, shape, dtype, rng.choice(["ties", "special"]))
    if items.size == 0 or dtype != items.dtype:
        return others
    return np.where(rng.random(shape) < 0.5, rng.choice(items.ravel(), shape), others)


@given(arrays(shape=vectors), shapes(), placements, generators, st.sampled_from(["left", "right"]), st.booleans())
def test_searchsorted(items, shape, place, rng, side, has_sorter):
    values = related_items(rng, items, shape)
    expected = np.searchsorted(np.sort(items), values, side)
    if has_sorter:
        found = cub_ext.searchsorted(place(items), place(values), side=side, sorter=place(np.argsort(items)))
    else:
        found = cub_ext.searchsorted(place(np.sort(items)), place(values), side=side)
    place.check(found, expected)


@pytest.mark.parametrize("number", [2, 2.5, -1, 300, 2**63, 2**70, np.nan])
def test_a_number_is_sought_by_its_value(number):
    place, items = Placement("torch", "dense"), [0, 2, 3, 255]
    expected = len(items) if number != number else sum(item < number for item in items)
    place.check(cub_ext.searchsorted(place(np.uint8(items)), number), np.int64(expected))
    place.check(cub_ext.isin(place(np.uint8(items)), number), [item == number for item in items])


@given(arrays(), shapes(), placements, generators, st.booleans())
def test_isin(tests, shape, place, rng, invert):
    items = related_items(rng, tests, shape)
    common = np.result_type(items, tests)
    expected = np.isin(items.astype(common), tests.astype(common), invert=invert, kind="sort")
    place.check(cub_ext.isin(place(items), place(tests), invert=invert), expected)


@given(arrays(), placements, generators, st.booleans())
def test_unique(items, place, rng, equal_nan):
    everything = {"return_index": True, "return_inverse": True, "return_counts": True, "equal_nan": equal_nan}
    values, indices, inverse, counts = np.unique(items, **everything)
    size = some_size(rng, len(values))
    found = cub_ext.unique(place(items), **everything, size=size, fill_value=1)
    expected = padded(values, size, 1), padded(indices, size, items.size), inverse, padded(counts, size, 0)
    for each, wanted in zip(found, expected, strict=True):
        place.check(each, wanted)
    place.check(cub_ext.unique(place(items), equal_nan=equal_nan, size=size), padded(values, size, 0))


@given(arrays(kinds=["ties"], shape=shapes(least_rank=1)), placements, generators)
def test_unique_slices(items, place, rng):
    axis = axis_of(rng, items)
    length = items.shape[axis]
    items = np.take(items, rng.integers(max(length // 3, 1), size=length), axis)
    everything = {"return_index": True, "return_inverse": True, "return_counts": True, "axis": axis}
    values, indices, inverse, counts = np.unique(items, **everything)
    size = some_size(rng, len(counts))
    found = cub_ext.unique(place(items), **everything, size=size, fill_value=1)
    expected = padded(values, size, 1, axis), padded(indices, size, length), inverse, padded(counts, size, 0)
    for each, wanted in zip(found, expected, strict=True):
        place.check(each, wanted)


@pytest.mark.parametrize("name", ["unique_all", "unique_counts", "unique_inverse"])
def test_unique_in_the_forms_of_the_array_api(name):
    place, items = Placement("torch", "dense"), np.array([[2, np.nan], [np.nan, 2], [1, 0]])
    found, expected = getattr(cub_ext, name)(place(items)), getattr(np, name)(items)
    assert found._fields == expected._fields
    place.check(found.values, [0, 1, 2, np.nan, np.nan])
    place.check(cub_ext.unique_values(place(items)), [0, 1, 2, np.nan, np.nan])
    if name != "unique_inverse":
        place.check(found.counts, [1, 1, 2, 1, 1])
    if name != "unique_counts":
        place.check(found.inverse_indices, [[2, 3], [4, 2], [1, 0]])


@given(arrays(), placements, generators)
def test_nonzero(items, place, rng):
    expected = np.nonzero(np.atleast_1d(items))
    size = some_size(rng, len(expected[0]))
    for found, indices in zip(cub_ext.nonzero(place(items), size=size, fill_value=-7), expected, strict=True):
        place.check(found, padded(indices, size, -7))


@given(arrays(), placements, generators)
def test_compress(items, place, rng):
    axis = None if rng.random() < 0.3 else axis_of(rng, items)
    length = items.size if axis is None else np.atleast_1d(items).shape[axis]
    condition = random_items(rng, max(length - rng.integers(2), 0), rng.choice(["bool", "float32"]), "ties")
    expected = np.compress(condition, np.atleast_1d(items), axis)
    size = some_size(rng, expected.shape[axis or 0])
    found = cub_ext.compress(place(condition), place(items), axis=axis, size=size, fill_value=1)
    place.check(found, padded(expected, size, 1, axis or 0))


@given(arrays(), placements, generators)
def test_repeat(items, place, rng):
    axis = None if rng.random() < 0.3 else axis_of(rng, items)
    length = items.size if axis is None else np.atleast_1d(items).shape[axis]
    repeats = rng.integers(0, 4, [length, length, 1, ()][rng.integers(4)]).astype(rng.choice(["int64", "uint8"]))
    expected = np.repeat(np.atleast_1d(items), repeats, axis)
    size = some_size(rng, expected.shape[axis or 0])
    given_repeats = place(repeats) if repeats.ndim else int(repeats)
    found = cub_ext.repeat(place(items), given_repeats, axis=axis, size=size, fill_value=1)
    place.check(found, padded(expected, size, 1, axis or 0))


@given(vectors, placements, generators, st.sampled_from([None, None, *FLOATS, "int32"]))
def test_bincount(shape, place, rng, weight_dtype):
    items = rng.integers(0, rng.choice([2, 100, 3000]), shape)
    items = np.abs(items.astype(rng.choice(INTEGERS))) % 127 if rng.random() < 0.5 else items
    weights = None if weight_dtype is None else random_items(rng, shape, weight_dtype, "ties")
    dtype = {None: "int64", "float16": "float32", "float32": "float32"}.get(weight_dtype, "float64")
    expected = np.bincount(items.astype("int64"), weights, 5).astype(dtype)
    size = some_size(rng, len(expected))
    found = cub_ext.bincount(place(items), None if weights is None else place(weights), 5, size=size)
    place.check(found, padded(expected, size, 0))


def test_sums_of_float32_items_are_exact():
    place = Placement("torch", "dense")
    weights, indices = place(np.float32([1e30, 5, 1, -1e30])), place([0, 1, 0, 0])
    place.check(cub_ext.bincount(indices, weights), np.float32([1, 5]))
    place.check(cub_ext.index_reduce(weights, indices), np.float32([1, 5]))


@given(arrays(["uint8", "int32", *FLOATS], kinds=("ties", "wide")), placements, generators, st.booleans())
def test_histogram(items, place, rng, is_weighted):
    weights = (
        random_items(rng, items.shape, rng.choice(["float32", "float64", "int64"]), "ties") if is_weighted else None
    )
    uneven = sorted([-3.0, 3.0, *rng.uniform(-200, 200, 9)])
    bins, ends = [(7, None), (60, (-3, 3)), (1, (2, 2)), (uneven, None), (place(uneven), None)][rng.integers(5)]
    counts, edges = cub_ext.histogram(place(items), bins, ends, weights=None if weights is None else place(weights))
    wide = items.astype("float64")
    expected_edges = np.histogram_bin_edges(wide, bins if isinstance(bins, int) else uneven, ends)
    np.testing.assert_array_equal(to_host(edges), expected_edges.astype(to_host(edges).dtype))
    place.check(counts, np.histogram(wide, to_host(edges).astype("float64"), weights=weights)[0])


def test_a_histogram_drops_nans():
    place = Placement("torch", "dense")
    place.check(cub_ext.histogram(place([np.nan, 0.5, np.inf, 1.0]), 2, (0, 1))[0], [0, 2])


def reduced_by_group(items, groups, count, reduce, axis):
    dtype = items.dtype
    if reduce == "mean" and dtype.kind != "f":
        dtype = np.dtype("float64")
    elif dtype.kind == "b" and reduce in ("sum", "prod"):
        dtype = np.dtype("int64")
    ends = (
        (-np.inf, np.inf)
        if dtype.kind == "f"
        else (0, 1)
        if dtype.kind == "b"
        else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    )
    identity = {"prod": 1, "min": ends[1], "max": ends[0]}.get(reduce, 0)
    slices = np.moveaxis(np.atleast_1d(items), axis, 0)
    out = np.full((count, *slices.shape[1:]), identity, dtype)
    is_inside = (groups >= 0) & (groups < count)
    UFUNCS[reduce].at(out, groups[is_inside], slices[is_inside].astype(dtype))
    if reduce == "mean":
        sizes = np.bincount(groups[is_inside], minlength=count)
        out = (out / sizes.reshape(-1, *[1] * (out.ndim - 1))).astype(dtype)
    return np.moveaxis(out, 0, axis)


def items_to_reduce(rng, shape, reduce):
    return random_items(rng, shape, rng.choice(DTYPES), "special" if reduce in ("min", "max") else "whole")


def tolerances_of(reduce):
    return {"rtol": 1e-3} if reduce == "mean" else {}


@given(shapes(), placements, generators, st.sampled_from(list(UFUNCS)), st.booleans())
def test_segment_reduce(shape, place, rng, reduce, has_lengths):
    items = items_to_reduce(rng, shape, reduce)
    axis = axis_of(rng, items)
    length = np.atleast_1d(items).shape[axis]
    offsets = np.sort(rng.integers(0, length + 1, rng.choice([1, 2, 9, 150]))).astype(rng.choice(["int32", "int64"]))
    offsets[0] *= not has_lengths
    groups = np.searchsorted(offsets, np.arange(length), "right") - 1
    bounds = {"lengths": place(np.diff(offsets))} if has_lengths else {"offsets": place(offsets)}
    found = cub_ext.segment_reduce(place(items), reduce, **bounds, axis=axis)
    place.check(found, reduced_by_group(items, groups, len(offsets) - 1, reduce, axis), **tolerances_of(reduce))


@given(shapes(), placements, generators, st.sampled_from(list(UFUNCS)), st.booleans())
def test_index_reduce(shape, place, rng, reduce, has_size):
    items = items_to_reduce(rng, shape, reduce)
    axis = axis_of(rng, items)
    count = int(rng.choice([0, 1, 9, 150]))
    groups = rng.integers(-2 * has_size, count + 2, np.atleast_1d(items).shape[axis]).astype(
        rng.choice(["int16", "int64"])
    )
    found = cub_ext.index_reduce(place(items), place(groups), reduce, size=count if has_size else None, axis=axis)
    count = count if has_size else int(groups.max(initial=-1)) + 1
    place.check(found, reduced_by_group(items, groups, count, reduce, axis), **tolerances_of(reduce))


@pytest.mark.parametrize("first", DTYPES)
def test_types_are_promoted_as_in_numpy(first):
    from cub_ext._dtypes import DType, common_dtype

    for second in DTYPES:
        assert common_dtype(DType[first], DType[second]).name == np.result_type(first, second).name


@pytest.mark.parametrize("dtype", ["float16", "float32", "int64"])
@pytest.mark.parametrize("spoiler", [None, "crowded row", "plain row", "other zero"])
def test_rows_that_are_mostly_one_item(dtype, spoiler):
    rng, place = np.random.default_rng(1), Placement("torch", "dense")
    rows, length = (4, 1003) if DEVICE == "cpu" else (257, 33_003)
    fillers = rng.choice([-9, 0, 2, 9] if dtype == "int64" else [-np.inf, 0, 2, np.nan], (rows, 1))
    items = np.broadcast_to(fillers, (rows, length)).astype(dtype)
    for row, exceptions in enumerate(rng.integers(0, 30, rows) * (np.arange(rows) > 0)):
        items[row, rng.choice(length, exceptions)] = rng.integers(-3, 4, exceptions)
    items[1, [0, -1]] = 5
    if spoiler == "crowded row":
        items[-1, : length // 9] = np.arange(length // 9) % 7 + 10
    elif spoiler == "plain row":
        items[-1] = rng.integers(-99, 99, length)
    elif spoiler == "other zero":
        items[-1] = 0
        items[-1, 3] = -0.0
    place.check(cub_ext.argsort(place(items)), np.argsort(items, stable=True))
    values, indices = torch.ops.cub_ext.sort(place(items), -1, True)
    descending = length - 1 - np.argsort(items[:, ::-1], stable=True)[:, ::-1]
    place.check(indices, descending)
    place.check(values, np.take_along_axis(items, descending, -1))


def test_sums_of_many_groups_skip_indices_whose_low_bits_name_a_group():
    place, groups = Placement("torch", "dense"), 70_000
    indices = np.array([5, 2**32 + 5, groups - 1, -(2**32) + 5, 2**31 + 5, groups, -1, 5])
    expected = np.zeros(groups, "float32")
    expected[[5, -1]] = 1 + 128, 4
    items = 2 ** np.arange(len(indices), dtype="float32")
    place.check(cub_ext.index_reduce(place(items), place(indices), size=groups), expected)
