// The dataframe job as most people write it with CUB and Thrust.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/functional>

#include "../support/warm_thrust.cuh"
#include "usual.cuh"

namespace {

using namespace bench;
using namespace dataframe;

struct one {
  __host__ __device__ int operator()(int /*row*/) const { return 1; }
};

struct widen {
  __host__ __device__ std::int64_t operator()(int cents) const { return cents; }
};

struct match_count {
  const int *lower, *upper;
  __host__ __device__ int operator()(int row) const { return upper[row] - lower[row]; }
};

struct write_matches {
  const int *lower, *upper, *first_pair;
  int most_pairs;
  int *order_row, *address_row;

  __device__ void operator()(int row) const {
    const int end = upper[row];
    for (int address = lower[row], pair = first_pair[row]; address < end && pair < most_pairs; ++address, ++pair) {
      order_row[pair] = row;
      address_row[pair] = address;
    }
  }
};

/// A call for each operator of the query, and for each aggregate, as a dataframe library makes them.
struct usual_job : usual_program {
  usual_job(const tables& in, results& out) : usual_program(in.orders), in(in), out(out) {}

  void operator()() {
    const auto policy = warm_thrust();
    const auto orders = thrust::make_zip_iterator(raw(in.customer), raw(in.quantity), raw(in.cents));
    const auto kept_orders = thrust::make_zip_iterator(kept_customer.data(), kept_quantity.data(), kept_cents.data());
    const auto kept = static_cast<int>(
        thrust::copy_if(policy, orders, orders + in.orders, raw(in.quantity), kept_orders, is_kept{}) - kept_orders);

    thrust::sequence(policy, rows.data(), rows.data() + kept);
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, kept_customer.data(), customer.data(), rows.data(), order.data(),
                 kept, 0, in.customer_bits);
    WITH_STORAGE(cub::DeviceRadixSort::SortPairs, raw(in.resident), raw(out.resident), raw(in.postcode),
                 raw(out.postcode), in.addresses, 0, in.customer_bits);
    thrust::gather(policy, order.data(), order.data() + kept, kept_quantity.data(), quantity.data());
    thrust::gather(policy, order.data(), order.data() + kept, kept_cents.data(), cents.data());

    const int* const keys = customer.data();
    const auto aggregate = [&](auto values, auto& into, auto op) {
      const auto ends = thrust::reduce_by_key(policy, keys, keys + kept, values, raw(out.customer), raw(into),
                                              cuda::std::equal_to<>{}, op);
      return static_cast<int>(ends.first - raw(out.customer));
    };
    const int groups = aggregate(thrust::make_transform_iterator(row_numbers, one{}), out.count, cuda::std::plus<>{});
    aggregate(quantity.data(), out.quantity, cuda::std::plus<>{});
    aggregate(thrust::make_transform_iterator(cents.data(), widen{}), out.cents, cuda::std::plus<>{});
    aggregate(cents.data(), out.least, cuda::minimum<>{});
    aggregate(cents.data(), out.greatest, cuda::maximum<>{});

    const int* const residents = raw(out.resident);
    thrust::lower_bound(policy, residents, residents + in.addresses, keys, keys + kept, lower.data());
    thrust::upper_bound(policy, residents, residents + in.addresses, keys, keys + kept, upper.data());
    WITH_STORAGE(cub::DeviceScan::ExclusiveSum,
                 thrust::make_transform_iterator(row_numbers, match_count{lower.data(), upper.data()}),
                 first_pair.data(), kept);
    check(cub::DeviceFor::Bulk(kept, write_matches{lower.data(), upper.data(), first_pair.data(), out.most_pairs,
                                                   raw(out.order_row), raw(out.address_row)}));

    WITH_STORAGE(cub::DeviceRadixSort::SortPairsDescending, raw(out.cents), ranked_cents.data(), raw(out.customer),
                 ranked_customer.data(), groups, 0, 64);
    thrust::copy_n(policy, thrust::make_zip_iterator(ranked_cents.data(), ranked_customer.data()), top_size,
                   thrust::make_zip_iterator(raw(out.top_cents), raw(out.top_customer)));
  }

  const tables& in;
  results& out;
  buffer<int> kept_customer{in.orders}, kept_quantity{in.orders}, kept_cents{in.orders}, rows{in.orders},
      order{in.orders}, customer{in.orders}, quantity{in.orders}, cents{in.orders}, lower{in.orders}, upper{in.orders},
      first_pair{in.orders}, ranked_customer{out.most_groups};
  buffer<std::int64_t> ranked_cents{out.most_groups};
};

}  // namespace

call bench::usual_dataframe_job(this_build /*build*/, const tables& in, results& out) {
  return [job = std::make_shared<usual_job>(in, out)] { (*job)(); };
}
