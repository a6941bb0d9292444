#include "splats.cuh"

#include <algorithm>

#include "example.cuh"

int main() {
  return example::run([] {
    const splats::scene in(/*size=*/10000, {640, 360});
    splats::bins out(in, /*capacity=*/6 * in.size);
    splats::binning binning(in, out);
    example::replay frame(std::ref(binning));
    frame();
    std::printf("%d splats make %d entries in %d tiles.\n", in.size, int{out.ranges.back()}, in.view.tiles());

    const auto discs = example::to_host(in.discs);
    const auto depths = example::to_host(in.depths);
    const auto touches = [](float centre, float radius, int tile) {
      const auto first_pixel = static_cast<float>(tile * splats::tile_pixels);
      return centre + radius >= first_pixel && centre - radius < first_pixel + splats::tile_pixels;
    };
    std::vector<int> listed, ranges{0};
    for (int row = 0; row < in.view.rows(); ++row) {
      for (int column = 0; column < in.view.columns(); ++column) {
        for (int splat = 0; splat < in.size; ++splat) {
          const auto [x, y, radius] = discs[splat];
          if (touches(x, radius, column) && touches(y, radius, row)) listed.push_back(splat);
        }
        std::stable_sort(listed.begin() + ranges.back(), listed.end(),
                         [&](int a, int b) { return depths[a] < depths[b]; });
        ranges.push_back(static_cast<int>(listed.size()));
      }
    }
    return out.entries[0] == ranges.back() && example::to_host(out.ranges) == ranges &&
           example::to_host(out.listed, std::min(listed.size(), out.listed.size())) == listed;
  });
}
