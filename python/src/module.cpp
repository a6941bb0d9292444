// The module `cub_ext._core`. It trusts its arguments, and _core.pyi says what they are in Python.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "calls.hpp"
#include "switch/switch.hpp"

namespace nb = nanobind;

namespace cub_ext_python {
namespace {

template <class T>
T* at_address(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): frameworks give addresses as integers.
}

template <class T>
T item_of(nb::handle tuple, int index) {
  return nb::cast<T>(nb::handle(PyTuple_GetItem(tuple.ptr(), index)));
}

/// Calls on this device do nothing, so that Python can rehearse a function.
constexpr int no_device = -1;

/// A `Place` of _core.pyi: a device, a stream, and an allocator's two functions or `None`.
class place final : public allocator {
 public:
  explicit place(const nb::tuple& fields)
      : device(item_of<int>(fields, 0)),
        stream_(at_address<CUstream_st>(item_of<std::uintptr_t>(fields, 1))),
        allocate_(PyTuple_GetItem(fields.ptr(), 2)),
        release_(PyTuple_GetItem(fields.ptr(), 3)) {}

  context where() const { return {stream_, allocate_.is_none() ? nullptr : this}; }

  void* allocate(std::size_t bytes, cudaStream_t stream) const override {
    const nb::gil_scoped_acquire interpreter;
    return at_address<void>(nb::cast<std::uintptr_t>(allocate_(bytes, reinterpret_cast<std::uintptr_t>(stream))));
  }

  void release(void* memory) const noexcept override {
    const nb::gil_scoped_acquire interpreter;
    try {
      release_(reinterpret_cast<std::uintptr_t>(memory));
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(release_);
    }
  }

  int device;

 private:
  cudaStream_t stream_;
  nb::handle allocate_, release_;
};

/// Turns how Python holds an argument into the parameter's type.
template <class Parameter>
struct argument {
  using held = std::decay_t<Parameter>;
  static held read(held given) { return given; }
};

/// A tuple that starts with an address and a `DType`.
template <>
struct argument<array> {
  using held = const nb::tuple&;
  static array read(held given) {
    return {at_address<void>(item_of<std::uintptr_t>(given, 0)), static_cast<dtype>(item_of<int>(given, 1))};
  }
};

template <>
struct argument<AxisShape> {
  using held = const nb::tuple&;
  static AxisShape read(held given) {
    return {item_of<std::int64_t>(given, 0), item_of<std::int64_t>(given, 1), item_of<std::int64_t>(given, 2)};
  }
};

template <>
struct argument<operation> {
  using held = int;
  static operation read(held given) { return static_cast<operation>(given); }
};

template <>
struct argument<number> {
  using held = nb::handle;
  static number read(held given) {
    if (nb::isinstance<nb::float_>(given)) return floating_number(nb::cast<double>(given));
    std::int64_t value = 0;
    return nb::try_cast(given, value) ? signed_number(value) : unsigned_number(nb::cast<std::uint64_t>(given));
  }
};

template <class Result>
Result rehearsed() {
  if constexpr (!std::is_void_v<Result>) {
    PyErr_SetString(PyExc_BlockingIOError, "the result is on the device");
    throw nb::python_error();
  }
}

/// Gives `call` a Python tuple in the place of its context. Other threads run while it does.
template <class Result, class... Parameters>
auto bound(Result (*call)(const context&, Parameters...)) {
  return [call](const nb::tuple& fields, typename argument<Parameters>::held... given) {
    const place caller(fields);
    if (caller.device == no_device) return rehearsed<Result>();
    const context where = caller.where();
    const auto run = [&](Parameters... arguments) {
      const nb::gil_scoped_release other_threads;
      const device_scope device(caller.device);
      return call(where, arguments...);
    };
    return run(argument<Parameters>::read(given)...);
  };
}

nb::object to_python(const number& value) {
  if (value.held == number::kind::floating) return nb::float_(value.real);
  return nb::int_(static_cast<std::int64_t>(value.integer));
}

nb::tuple summarize_for_python(const nb::tuple& fields, const nb::tuple& in, std::int64_t count) {
  const auto [least, greatest, sum] = bound(summarize)(fields, in, count);
  return nb::make_tuple(to_python(least), to_python(greatest), to_python(sum));
}

void upload_doubles(const context& where, array out, const std::vector<double>& values) {
  upload(where, out.data, values.data(), values.size() * sizeof(double));
}

void synchronize(const context& where) { check(cudaStreamSynchronize(where.stream)); }

// ---- Arrays of other frameworks.

/// Returns the address, the type's code and bits, the shape, the strides, and what keeps the memory alive.
nb::tuple import_array(nb::handle source) {
  const auto imported = nb::cast<nb::ndarray<nb::ro>>(source, /*convert=*/false);
  const integers shape(imported.shape_ptr(), imported.shape_ptr() + imported.ndim());
  const integers strides(imported.stride_ptr(), imported.stride_ptr() + imported.ndim());
  const nb::capsule owner(new nb::ndarray<nb::ro>(imported),
                          [](void* held) noexcept { delete static_cast<nb::ndarray<nb::ro>*>(held); });
  return nb::make_tuple(reinterpret_cast<std::uintptr_t>(imported.data()), imported.dtype().code, imported.dtype().bits,
                        shape, strides, owner);
}

#ifdef CUB_EXT_SIMULATOR
constexpr int device_type = nb::device::cpu::value;
#else
constexpr int device_type = nb::device::cuda::value;
#endif

/// A new array that speaks DLPack. Freeing it waits for the device, so its consumer may use it on any stream.
nb::ndarray<nb::array_api> new_array(int device, const std::vector<std::size_t>& shape, std::uint8_t code,
                                     std::uint8_t bits) {
  const device_scope scope(device);
  std::size_t bytes = bits / 8;
  for (const std::size_t extent : shape) bytes *= extent;
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes > 0 ? bytes : 1));
  const nb::capsule owner(memory, [](void* held) noexcept { cudaFree(held); });
  return {memory, shape.size(), shape.data(), owner, nullptr, {code, bits, 1}, device_type, device};
}

/// Scratch from the library's pool for Python to hold.
class pooled_memory {
 public:
  pooled_memory(const nb::tuple& fields, std::int64_t bytes) : device_(place(fields).device) {
    const device_scope scope(device_);
    memory_ = std::make_unique<temporary>(context{place(fields).where().stream}, dtype::uint8, bytes);
  }

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(memory_->data); }

  void release() {
    const device_scope scope(device_);
    memory_.reset();
  }

 private:
  int device_;
  std::unique_ptr<temporary> memory_;
};

}  // namespace

void define_module(nb::module_& module) {
  module.attr("VERSION") =
      nb::str("{}.{}.{}").format(CUB_EXT_MAJOR_VERSION, CUB_EXT_MINOR_VERSION, CUB_EXT_PATCH_VERSION);
  module.attr("DEVICE_TYPE") = device_type;
  module.attr("NO_DEVICE") = no_device;
  module.attr("MOST_RANKS") = most_ranks;

  module.def("import_array", import_array);
  module.def("new_array", new_array);
  nb::class_<pooled_memory>(module, "PooledMemory")
      .def(nb::init<const nb::tuple&, std::int64_t>())
      .def_prop_ro("address", &pooled_memory::address)
      .def("release", &pooled_memory::release);
  module.def("read_integer", bound(read_integer));
  module.def("upload", bound(upload_doubles));
  module.def("synchronize", bound(synchronize));

  module.def("copy", bound(copy));
  module.def("fill", bound(fill));
  module.def("number_items", bound(number_items));
  module.def("take", bound(take));
  module.def("prepend", bound(prepend));
  module.def("unravel", bound(unravel));
  module.def("sort", bound(sort));
  module.def("top_k", bound(top_k));
  module.def("select_ranks", bound(select_ranks));
  module.def("select_rank", bound(select_rank));
  module.def("interpolate", bound(interpolate));
  module.def("scan", bound(scan));
  module.def("scan_extremes", bound(scan_extremes));
  module.def("make_offsets", bound(make_offsets));
  module.def("segment_reduce", bound(segment_reduce));
  module.def("index_reduce", bound(index_reduce));
  module.def("average", bound(average));
  module.def("summarize", summarize_for_python);
  module.def("count_indices", bound(count_indices));
  module.def("even_edges", bound(even_edges));
  module.def("histogram", bound(histogram));
  module.def("search_sorted", bound(search_sorted));
  module.def("contains", bound(contains));
  module.def("unique", bound(unique));
  module.def("count_true", bound(count_true));
  module.def("compress", bound(compress));
  module.def("repeat", bound(repeat));

  module.def("switched_operators", pytorch::switched_operators);
  module.def("register_probe", pytorch::register_probe);
  module.def("register_switch", pytorch::register_switch);
  module.def("unregister_kernels", pytorch::unregister_kernels);
  module.def("ignore_thresholds", pytorch::ignore_thresholds);
}

}  // namespace cub_ext_python

NB_MODULE(_core, module) { cub_ext_python::define_module(module); }
