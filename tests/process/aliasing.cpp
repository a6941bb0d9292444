// Built with optimisation and strict aliasing: a value in raw storage survives copies of that storage.
#include <cub_ext/core/maybe.cuh>

using cub_ext::detail::uninitialized;

namespace {

struct huge {
  float values[64];
};

template <class T>
[[gnu::noinline]] float overwrite(uninitialized<T>& to, const uninitialized<T>& from, float& first_of_to) {
  first_of_to = 1;
  to = from;
  return first_of_to;
}

}  // namespace

int main(int argc, char** /*argv*/) {
  const auto value = static_cast<float>(argc + 1);
  uninitialized<float> small[2];
  uninitialized<huge> large[2];
  for (auto& each : small) each.set(value);
  for (auto& each : large) each.set({{value}});
  const bool survives = overwrite(small[0], small[1], small[0].get()) == value &&
                        overwrite(large[0], large[1], large[0].get().values[0]) == value;
  return survives ? 0 : 1;
}
