// PyTorch's tensors, and what the switch asks about them.
#pragma once

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "../calls.hpp"
#include "pytorch.hpp"

namespace cub_ext_python::pytorch {

/// PyTorch's number for each `dtype`.
inline constexpr scalar_type scalar_types[] = {11, 0, 27, 28, 29, 1, 2, 3, 4, 5, 15, 6, 7};

/// Leaves out the unsigned types of over a byte, which most of PyTorch's kernels refuse, as they have to say.
inline std::optional<dtype> served_type(std::int64_t number) {
  const auto* const found = std::find(std::begin(scalar_types), std::end(scalar_types), number);
  if (found == std::end(scalar_types)) return std::nullopt;
  const auto type = static_cast<dtype>(found - std::begin(scalar_types));
  if (type == dtype::uint16 || type == dtype::uint32 || type == dtype::uint64) return std::nullopt;
  return type;
}

inline extents extents_of(const integers& list) { return {list.data(), list.size()}; }

inline bool operator==(extents first, extents second) {
  return std::equal(first.begin(), first.end(), second.begin(), second.end());
}

inline bool operator!=(extents first, extents second) { return !(first == second); }

inline std::int64_t product_of(const std::int64_t* begin, const std::int64_t* end) {
  return std::accumulate(begin, end, std::int64_t{1}, std::multiplies<>{});
}

inline void require_success(std::int32_t status) {
  if (status != 0) throw std::runtime_error("PyTorch could not describe a tensor to cub_ext");
}

/// `at::Tensor`: one counted reference to a tensor's state.
class tensor {
 public:
  /// Takes over a reference.
  explicit tensor(void* state) : state_(state) {}

  tensor(const tensor& other) : state_(nullptr) {
    tensor* const handle = other.get(functions().new_handle);
    state_ = std::exchange(handle->state_, undefined_state());
    functions().delete_handle(handle);
  }

  tensor(tensor&& other) noexcept : state_(other.release()) {}
  tensor& operator=(const tensor&) = delete;

  ~tensor() {  // NOLINT(bugprone-exception-escape): whoever made the tensor has found the functions.
    tensor* handle = nullptr;
    if (state_ == nullptr || functions().new_undefined_handle(&handle) != 0) return;
    handle->state_ = state_;
    functions().delete_handle(handle);
  }

  /// Gives the reference up.
  void* release() { return std::exchange(state_, nullptr); }

  bool is(const tensor& other) const { return state_ == other.state_; }
  bool is_defined() const { return state_ != undefined_state(); }
  bool has_names() const { return functions().has_names != nullptr && functions().has_names(state_); }

  device_id device() const {
    return {static_cast<std::int8_t>(get(functions().get_device_type)),
            static_cast<std::int8_t>(get(functions().get_device_index))};
  }

  bool has_served_type() const { return served_type(get(functions().get_type)).has_value(); }

  /// The switch has handed over every call in which a tensor lacks a served type.
  dtype type() const { return served_type(get(functions().get_type)).value_or(dtype::boolean); }

  std::int64_t count() const { return get(functions().get_count); }
  std::int64_t rank() const { return get(functions().get_rank); }
  extents shape() const { return {get(functions().get_shape), static_cast<std::size_t>(rank())}; }
  extents strides() const { return {get(functions().get_strides), static_cast<std::size_t>(rank())}; }
  std::int64_t extent(std::int64_t axis) const { return shape().first[axis]; }
  std::int64_t stride(std::int64_t axis) const { return strides().first[axis]; }
  bool is_dense() const { return get(functions().is_dense); }

  /// The items of a dense tensor, for a call.
  array items() const { return {get(functions().get_data), type()}; }

  /// The tensor itself if it is dense, or else a copy that is.
  tensor dense() const { return functions().contiguous(*this, /*memory_format=*/0); }

  tensor with_last_axis(std::int64_t axis) const { return functions().move_dim(*this, axis, -1); }

  /// Whether several items share an address, in the way that PyTorch notices.
  bool is_expanded() const {
    for (std::int64_t axis = 0; axis < rank(); ++axis) {
      if (extent(axis) > 1 && stride(axis) == 0) return true;
    }
    return false;
  }

  bool may_overlap(const tensor& other) const {
    return count() > 0 && other.count() > 0 && first_byte() < other.end_byte() && other.first_byte() < end_byte();
  }

 private:
  template <class Result>
  Result get(function_table::getter<Result>* getter) const {
    Result result{};
    require_success(getter(this, &result));
    return result;
  }

  /// What PyTorch holds in the place of a null pointer. It counts no references to it.
  static void* undefined_state() {
    static void* const state = [] {
      tensor* handle = nullptr;
      require_success(functions().new_undefined_handle(&handle));
      void* const found = handle->state_;
      functions().delete_handle(handle);
      return found;
    }();
    return state;
  }

  std::uintptr_t first_byte() const { return reinterpret_cast<std::uintptr_t>(items().data); }

  std::uintptr_t end_byte() const {
    std::int64_t last = 0;
    for (std::int64_t axis = 0; axis < rank(); ++axis) last += (extent(axis) - 1) * stride(axis);
    return first_byte() + (last + 1) * bytes_of(type());
  }

  void* state_;
};

inline const tensor& tensor_in(const value& held) { return *reinterpret_cast<const tensor*>(&held.tensor_state); }

/// Gives up the value's reference. PyTorch counts those to strings as it does those to tensors.
inline void drop(const value& held) {
  if (held.held != value::kind::tensor && held.held != value::kind::string) return;
  const tensor last_owner(held.tensor_state);
}

/// A new tensor on the device of `beside`. Its items are unspecified, also in deterministic mode.
inline tensor new_tensor(const tensor& beside, dtype type, extents shape, extents strides) {
  const scalar_type number = scalar_types[static_cast<int>(type)];
  return functions().empty_strided(shape, strides, number, std::nullopt, beside.device(), std::nullopt);
}

inline tensor new_tensor(const tensor& beside, dtype type, extents shape) {
  integers strides(shape.count);
  std::int64_t stride = 1;
  for (std::size_t axis = shape.count; axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape.first[axis], 1);
  }
  return new_tensor(beside, type, shape, extents_of(strides));
}

inline tensor new_vector(const tensor& beside, dtype type, std::int64_t count) {
  return new_tensor(beside, type, {&count, 1});
}

/// Counts `dim` from the front, if the tensor has that dimension. A zero-dimensional tensor has one.
inline std::optional<std::int64_t> axis_of(const tensor& self, std::int64_t dim) {
  const std::int64_t rank = std::max<std::int64_t>(self.rank(), 1);
  if (dim < -rank || dim >= rank) return std::nullopt;
  return dim < 0 ? dim + rank : dim;
}

inline AxisShape lines_along(const tensor& self, std::int64_t axis) {
  const extents shape = self.shape();
  if (shape.count == 0) return {1, 1, 1};
  const std::int64_t* const along = shape.begin() + axis;
  return {product_of(shape.begin(), along), *along, product_of(along + 1, shape.end())};
}

/// Runs calls on a tensor's device, with PyTorch's current stream and its allocator.
class place_of final : public allocator, public context {
 public:
  explicit place_of(const tensor& beside) : beside_(beside), device_(std::max<int>(beside.device().index, 0)) {
    memory = this;
#ifndef CUB_EXT_SIMULATOR
    void* current = nullptr;
    require_success(functions().get_stream(beside.device().index, &current));
    stream = static_cast<cudaStream_t>(current);
#endif
  }

  void* allocate(std::size_t bytes, cudaStream_t /*stream*/) const override {
    scratch_.push_back(new_vector(beside_, dtype::uint8, static_cast<std::int64_t>(bytes)));
    return scratch_.back().items().data;
  }

  /// A call's scratch lives in nested scopes, so this is the latest.
  void release(void* /*scratch*/) const noexcept override { scratch_.pop_back(); }

 private:
  const tensor& beside_;
  device_scope device_;
  mutable std::vector<tensor> scratch_;
};

}  // namespace cub_ext_python::pytorch
