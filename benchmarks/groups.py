"""How docs/performance.md groups the benchmark rows. Each pattern must match from the start of a row's name."""

# A row belongs to at most one family. Sweeps over sizes and whole programs belong to none.
FAMILIES = {
    "Scans": r"scan/|scan by key|scan with|sizes to",
    "Segmented scans": r"segmented scan/",
    "Select and partition": r"(flagged |masked |bounded )?select/|[^/]*partition",
    "Unique, runs, reduce by key": r"unique|reduce by key|run-length|non-trivial",
    "Reductions": r"sum/|min/|arg-max/",
    "Segmented reductions": r"segmented (sum|arg-max)/",
    "Scans and reductions along an axis": r"axis (scan|sum)/",
    "Reductions of segments of rows": r"row sum/",
    "Scatters and exact sums": r"scatter/",
    "Merges": r"merge/",
    "Set operations": r"union|intersection|difference|symmetric",
    "Radix sorts": r"radix sort/",
    "Sorts of everyday sizes, tuples and rows": r"everyday sort/",
    "Sorts by a comparator": r"merge sort/",
    "Segmented sorts": r"segmented sort/",
    "Top-k of one input": r"top-k/(?!.* rows$)",
    "Top-k of many rows": r"batched top-k/",
    "Ranks and medians": r"ranks/",
    "Searches": r"bounds/|keys to offsets|find/",
    "Joins": r"join/",
    "Group-bys of keys in any order": r"group by/(?!.*our sort$)",
    "Joins of keys in any order": r"hash join/",
    "Expansions": r"expand/",
    "Transforms, for-each, differences": r"transform/|for-each/|adjacent difference/",
    "Batched copies": r"batched copy/",
    "Histograms": r"histogram/",
    "Many columns": r"columns/",
    "Gathers": r"gather/",
    "Users' functors and iterators": r"functor/|inputs/",
    "Items of 64 bytes or more": r"wide/",
    "Block and warp collectives": r"block/",
}

# What a user may be doing, and the rows that measure it.
UP_TO_A_MILLION = r"(\d{1,6}|1000000)$"
USES = {
    "Large scans, selections and partitions of 1- or 2-byte items": r"(scan|select|partition)/[ui](8|16)",
    "Large scans, selections and partitions of 4- or 8-byte items": r"(scan|select|partition)/[uif](32|64)",
    "Scans and selections of up to a million items, back to back": r"sweep/(scan|select)/" + UP_TO_A_MILLION,
    "Thrust calls on up to a million items, where Thrust allocates with `cudaMalloc`": r"sweep/thrust.*plain peer",
    "Thrust calls on up to a million items, where Thrust has a memory pool": r"sweep/thrust.*pooled peer",
    "Large radix sorts of uniform 8-byte keys": r"radix sort/u64( pairs)?/uniform$",
    "Large radix sorts of uniform 4-byte keys": r"radix sort/u32( pairs)?/uniform$",
    "Large radix sorts of pairs with skewed 4-byte keys": (
        r"radix sort/[uf]32 pairs/(few bits set|crowded|hashed Zipf|normal)$"
    ),
    "Large sorts of uniform keys by a comparator": r"merge sort/[^/]*/uniform$",
    "Sums of short or very uneven segments, to each of which CUB gives a block": (
        r"segmented sum/(mean (1|8|32|100)|power law)$"
    ),
    "Top-k of 64 rows in one call, against one CUB call for each row or a segmented sort": r"top-k/.* 64 rows$",
    "Histograms with 1,000 bins or more": r"histogram/\w+, \d{4,} bins",
    "Large sums and minima of plain numbers": r"(sum|min)/",
}

# Why rows lose: the case, its cause, and its rows. A row counts under the first cause that matches it.
# results/profiles.md has the evidence.
CAUSES = [
    (
        "A reduction through a zip, or through an iterator that widens its items",
        "We keep the items' order, so they pass through shared memory and a tree. `TransformReduce` stages them narrow",
        r"functor/reduce/(.*by an iterator|gradients|arg-max by a zip)|inputs/own operator, widening"
        r"|segmented sum/moments",
    ),
    (
        "A reduction of computed items, such as a counting iterator's",
        "No memory is read, so each block's fixed cost shows",
        r"inputs/(sum|count of hashes), counting|functor/reduce/darts",
    ),
    (
        "A keyed call or a selection whose function looks things up",
        "Too few warps hide those loads, or fewer of them hit L1",
        r"functor/(\w+ by key/(equality|sparse matrix)|select/binary search)",
    ),
    (
        "Reductions and scans of items over 100 bytes",
        "Few warps run, wide partial results cost many instructions, and from 400 bytes on registers spill",
        r"wide/(reduce|scan|segments|sums)",
    ),
    (
        "A top-k of one input with a large k, in any order",
        "It takes four to six launches, of which half run only one or two blocks",
        r"top-k/.*any order$",
    ),
    (
        "Exact sums of a million even groups, or of one",
        "Carries need atomics that return a value, and an item takes 35 instructions. The peers are not exact",
        r"scatter/",
    ),
    (
        "A group-by of millions of distinct keys, against a sort and a keyed reduction",
        "The sample, a table that overflows and an exact sum all add to the sort. The peers' sums are not exact",
        r"group by/",
    ),
    (
        "A small dataframe job, against a counting sort by atomics",
        "Our sorts are stable. The peer's order of rows changes from run to run",
        r"program/.*against atomics",
    ),
    ("A small radix sort with 64-byte values", "One thread moves a whole value, and few warps run", r"wide/radix"),
    (
        "A sort of 500,000 to a million rows by a comparator that looks things up",
        "Its tiles are small, so the sort splits the input a second time, for little gain",
        r"merge sort/rows by .*/(500K|1M)$",
    ),
    (
        "A segmented scan of tiny, padded or mostly empty segments",
        "With CCCL 3.0 the peer is a scan by key, which is handed its keys. We read the offsets twice",
        r"segmented scan/",
    ),
    (
        "A segmented reduction with thousands of items in each segment",
        "That suits CUB's block for each segment. We run half as many warps, so fewer loads are in flight",
        r"segmented (sum|arg-max)/((sparse product, )?mean|rows of) \d{4,}",
    ),
    (
        "Sums along an axis",
        "Loads wait, with 60 to 70% of the warps that a multiprocessor can hold",
        r"axis sum/",
    ),
    (
        "Sums of segments of about 30 rows",
        "The launches that serve long segments take 10 µs, and a row takes more instructions than in a plain loop",
        r"row sum/",
    ),
    (
        "A for-each of up to a million cheap calls",
        "Spreading costly items over the blocks takes more instructions, and under 1 µs",
        r"few waves/for-each/",
    ),
    (
        "A radix sort of about a million keys, with an unlucky sample",
        "About one such sort in 200 overfills a bucket, which takes another 90 µs. This run drew such a sample",
        r"sweep/radix sort, u32( pairs)?/1048576$",
    ),
    (
        "Maxima of floats, or by an operator of your own",
        "We keep the items' order, which takes more instructions",
        r"few waves/max/|functor/reduce/maximum of a column",
    ),
    (
        "A sort of 3,000 to 8,000 keys by a cheap comparator",
        "CUB's blocks hold twice as many keys, so we merge once more",
        r"sweep/merge sort, u32/(3000|8192)$",
    ),
    (
        "A sort of mostly empty segments, built for compute_80",
        "Our tiles are mostly empty, and CUB's tuning for Ampere suits this input",
        r"segmented sort/mostly empty",
    ),
    (
        "An expansion of one-item segments",
        "Finding each item's segment takes longer than its work",
        r"expand/.*mean 1$",
    ),
    (
        "A sorted search with 64 items for each result",
        "We read every item, and the peer's binary searches skip most",
        r"keys to offsets/mean 64$|bounds/sorted needles/1:64$",
    ),
    (
        "A large gather whose source L2 serves well",
        "Deciding whether to group the reads takes time, and near the threshold the grouping does not pay",
        r"gather/",
    ),
    (
        "Transforms and scatters, against stock Thrust",
        "The policy leaves these calls to Thrust, so only a direct `DeviceTransform` call loses",
        r"stock thrust/(transform|scatter)/",
    ),
    (
        "Adjacent differences, a one-value histogram, an 8-lane exchange",
        "In that order: fewer warps with compute_80, more instructions, and more idle cycles",
        r"(stock thrust/)?adjacent.difference/|histogram/.*one value|block/warp_exchange_8_lanes",
    ),
]

PROGRAMS = {
    "Dataframe job, 60M rows": "program/dataframe job, 60M rows",
    "Dataframe job, 1M rows": "program/dataframe job, 1M rows",
    "Binning 3M Gaussian splats": "program/splat binning, 3M at 1080p",
}
PROGRAM_FORMS = {
    "With the overlay": "drop-in",
    "As one CUDA graph, against the usual CCCL code": "one graph against stock",
    "As one CUDA graph, against the best CCCL code": "one graph against the best",
    "The same, against atomics whose order of rows varies": "one graph against atomics",
}

# The bars of the plot of shares of copy speed.
SINGLE_PASS_ROWS = {
    "scan/u32": "Scan, 4-byte",
    "scan/u8": "Scan, 1-byte",
    "scan/16-byte/own operator": "Scan, 16-byte",
    "scan by key/i32/runs of 4": "Scan by key",
    "select/i32/50% kept": "Select, 4-byte",
    "select/u8/50% kept": "Select, 1-byte",
    "partition/i32": "Partition",
    "three-way partition/i32": "Three-way partition",
    "unique/i32/runs of 4": "Unique",
    "run-length/i32/runs of 4": "Run-length",
    "reduce by key/i32+f32/runs of 4": "Reduce by key",
    "merge/i32": "Merge",
    "union/i32": "Set union",
    "intersection/i32": "Set intersection",
}
