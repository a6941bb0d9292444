// The compiled part of the PyTorch switch. python/cub_ext/torch/_switch.py calls these under its lock.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace cub_ext_python::pytorch {

/// For each switched operator: its name in `aten`, its number of arguments, and how many calls compiled code has
/// served.
std::vector<std::tuple<std::string, std::size_t, std::uint64_t>> switched_operators();

/// Gives the operator a kernel at `key`, which throws unless its arguments pass `has_known_layout`.
void register_probe(const std::string& name, std::uint16_t key);

/// Puts our kernels in front of those at `device_key`. The servers that are written in Python wait at `python_key`.
/// The caller keeps the kernels at both keys alive for good, since another thread may be about to call them.
void register_switch(std::uint16_t device_key, std::uint16_t python_key);

/// Takes out the kernels of both functions above.
void unregister_kernels();

void ignore_thresholds(bool ignores);

}  // namespace cub_ext_python::pytorch
