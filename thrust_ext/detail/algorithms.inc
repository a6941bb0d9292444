// The Thrust algorithms that we cover. Whoever includes this defines `THRUST_EXT_ROUTE(name)`.
//
// Thrust itself sends `any_of`, `all_of` and `none_of` on to `find_if`, and `is_sorted` to `is_sorted_until`.
//
// Each group names the header that declares it in Thrust, and ours. tools/overlay.py reads that.

// <thrust/for_each.h>, in for_each.cuh
THRUST_EXT_ROUTE(for_each)
THRUST_EXT_ROUTE(for_each_n)

// <thrust/adjacent_difference.h>, in adjacent_difference.cuh
THRUST_EXT_ROUTE(adjacent_difference)

// <thrust/gather.h>, in gather.cuh
THRUST_EXT_ROUTE(gather)

// <thrust/merge.h>, in merge.cuh
THRUST_EXT_ROUTE(merge)
THRUST_EXT_ROUTE(merge_by_key)

// <thrust/set_operations.h>, in set_operations.cuh
THRUST_EXT_ROUTE(set_union)
THRUST_EXT_ROUTE(set_union_by_key)
THRUST_EXT_ROUTE(set_intersection)
THRUST_EXT_ROUTE(set_intersection_by_key)
THRUST_EXT_ROUTE(set_difference)
THRUST_EXT_ROUTE(set_difference_by_key)
THRUST_EXT_ROUTE(set_symmetric_difference)
THRUST_EXT_ROUTE(set_symmetric_difference_by_key)

// <thrust/partition.h>, in partition.cuh
THRUST_EXT_ROUTE(partition)
THRUST_EXT_ROUTE(stable_partition)
THRUST_EXT_ROUTE(partition_copy)
THRUST_EXT_ROUTE(stable_partition_copy)

// <thrust/reduce.h>, in reduce.cuh
THRUST_EXT_ROUTE(reduce)
THRUST_EXT_ROUTE(reduce_by_key)
#if THRUST_VERSION >= 300100
THRUST_EXT_ROUTE(reduce_into)
#endif

// <thrust/transform_reduce.h>, in reduce.cuh
THRUST_EXT_ROUTE(transform_reduce)

// <thrust/inner_product.h>, in reduce.cuh
THRUST_EXT_ROUTE(inner_product)

// <thrust/count.h>, in reduce.cuh
THRUST_EXT_ROUTE(count)
THRUST_EXT_ROUTE(count_if)

// <thrust/extrema.h>, in reduce.cuh
THRUST_EXT_ROUTE(min_element)
THRUST_EXT_ROUTE(max_element)
THRUST_EXT_ROUTE(minmax_element)

// <thrust/binary_search.h>, in binary_search.cuh
THRUST_EXT_ROUTE(lower_bound)
THRUST_EXT_ROUTE(upper_bound)
THRUST_EXT_ROUTE(binary_search)
THRUST_EXT_ROUTE(equal_range)

// <thrust/find.h>, in find.cuh
THRUST_EXT_ROUTE(find)
THRUST_EXT_ROUTE(find_if)
THRUST_EXT_ROUTE(find_if_not)

// <thrust/equal.h>, in find.cuh
THRUST_EXT_ROUTE(equal)

// <thrust/mismatch.h>, in find.cuh
THRUST_EXT_ROUTE(mismatch)

// <thrust/scan.h>, in scan.cuh
THRUST_EXT_ROUTE(inclusive_scan)
THRUST_EXT_ROUTE(exclusive_scan)
THRUST_EXT_ROUTE(inclusive_scan_by_key)
THRUST_EXT_ROUTE(exclusive_scan_by_key)

// <thrust/transform_scan.h>, in scan.cuh
THRUST_EXT_ROUTE(transform_inclusive_scan)
THRUST_EXT_ROUTE(transform_exclusive_scan)

// <thrust/copy.h>, in select.cuh
THRUST_EXT_ROUTE(copy_if)

// <thrust/remove.h>, in select.cuh
THRUST_EXT_ROUTE(remove)
THRUST_EXT_ROUTE(remove_if)
THRUST_EXT_ROUTE(remove_copy)
THRUST_EXT_ROUTE(remove_copy_if)

// <thrust/unique.h>, in select.cuh
THRUST_EXT_ROUTE(unique)
THRUST_EXT_ROUTE(unique_copy)
THRUST_EXT_ROUTE(unique_count)
THRUST_EXT_ROUTE(unique_by_key)
THRUST_EXT_ROUTE(unique_by_key_copy)

// <thrust/sort.h>, in sort.cuh and find.cuh
THRUST_EXT_ROUTE(sort)
THRUST_EXT_ROUTE(sort_by_key)
THRUST_EXT_ROUTE(stable_sort)
THRUST_EXT_ROUTE(stable_sort_by_key)
THRUST_EXT_ROUTE(is_sorted_until)
