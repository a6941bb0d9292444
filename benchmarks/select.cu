// Selection by predicate, by flags and by bit mask.
#include <cub/device/device_select.cuh>

#include <cub_ext/device/device_select.cuh>

#include "support/inputs.cuh"

namespace {

using namespace bench;

template <class T>
void by_predicate(const std::string& type, std::initializer_list<int> percents, int shift = 0) {
  for (const int percent : percents) {
    const std::string name =
        "select/" + type + "/" + std::to_string(percent) + "% kept" + (shift > 0 ? ", off alignment" : "");
    if (!wanted(name)) continue;
    const buffer<T> in(large + shift);
    const buffer<T> out(large);
    const buffer<std::int64_t> count(1);
    fill(in, uniform<T>{100});
    const below<T> keep{static_cast<T>(percent)};
    measure({name,
             OURS_AND_CUB(DeviceSelect::If, in.data() + shift, out.data(), count.data(), large, keep),
             {out, count},
             counted(1.0 * large * sizeof(T), sizeof(T), count)});
  }
}

/// Traffic counts every item as read, so a call that skips most of them can exceed a copy.
template <class T>
void by_flags(const std::string& type, unsigned percent) {
  const std::string name = "/" + type + "/" + std::to_string(percent) + "% kept";
  if (!wanted("flagged select" + name) && !wanted("masked select" + name)) return;
  const buffer<T> in(large);
  const buffer<T> out(large);
  const buffer<bool> flags(large);
  const buffer<std::uint8_t> mask(large / 8 + 1);
  const buffer<std::int64_t> count(1);
  fill(in, uniform<T>{1000000, 1});
  fill(flags, [=] __device__(std::int64_t index) { return random_bits(index) % 100 < percent; });
  fill(mask, [=] __device__(std::int64_t index) {
    unsigned bits = 0;
    for (int bit = 0; bit < 8; ++bit) bits |= (random_bits(index * 8 + bit) % 100 < percent ? 1U : 0U) << bit;
    return static_cast<std::uint8_t>(bits);
  });
  const call peer = CUB(DeviceSelect::Flagged, in.data(), flags.data(), out.data(), count.data(), large);
  measure({"flagged select" + name,
           OURS(DeviceSelect::Flagged, in.data(), flags.data(), out.data(), count.data(), large),
           peer,
           {out, count},
           counted(large * (sizeof(T) + 1.0), sizeof(T), count)});
  measure({"masked select" + name,
           OURS(DeviceSelect::Flagged, in.data(), cub_ext::args::bitmask(mask.data()), out.data(), count.data(), large),
           peer,
           {out, count},
           counted(large * (sizeof(T) + 0.125), sizeof(T), count)});
}

}  // namespace

void bench::run_all() {
  by_predicate<std::uint8_t>("u8", {1, 50, 99});
  by_predicate<std::int8_t>("i8", {50});
  by_predicate<std::uint16_t>("u16", {1, 50, 99});
  by_predicate<int>("i32", {0, 1, 10, 50, 99, 100});
  by_predicate<std::int64_t>("i64", {1, 50, 99});
  by_predicate<int>("i32", {50}, 1);
  for (const unsigned percent : {1, 50, 99}) by_flags<int>("i32", percent);
  for (const unsigned percent : {1, 50}) by_flags<std::int64_t>("i64", percent);
}
