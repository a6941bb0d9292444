// A *server* takes the arguments of one of PyTorch's operators. It returns the results, or none to hand the call over.
// It hands over whatever PyTorch would refuse, so that errors are PyTorch's own.
//
// All of a server's tensors lie on one device, have served types, and have no names.
#pragma once

#include <climits>
#include <initializer_list>

#include "tensor.hpp"

namespace cub_ext_python::pytorch {

using results = std::vector<tensor>;

inline results handed_over() { return {}; }

/// Some kernels number groups, or the items of a line, with an `int`.
inline bool fits_int(std::int64_t count) { return count <= INT_MAX; }

inline bool is_index_type(dtype type) { return type == dtype::int32 || type == dtype::int64; }

/// What a call wants in the place of new tensors: those of `out=`, or for a call in place its first.
class outputs {
 public:
  /// What a server would like to write.
  struct request {
    /// The input, which may not overlap an output.
    const tensor& source;
    extents shape;
    std::initializer_list<dtype> types;
    /// The call must be served, even if that takes a copy of the results.
    bool is_needed = false;
    /// The output may be the source itself.
    bool works_in_place = false;
  };

  outputs(const value* given, std::size_t count) : given_(given), count_(count) {}

  bool are_given() const { return count_ > 0; }
  const tensor& operator[](std::size_t index) const { return tensor_in(given_[index]); }

  /// Dense tensors to write, or none if the call is to be handed over. They are the caller's if those fit.
  results take(const request& wanted) const {
    if (are_given()) {
      if (!have_types(wanted.types)) return handed_over();
      if (fit(wanted)) return all();
      if (!wanted.is_needed) return handed_over();
    }
    results made;
    made.reserve(wanted.types.size());
    for (const dtype type : wanted.types) made.push_back(new_tensor(wanted.source, type, wanted.shape));
    return made;
  }

  /// Returns the call's results, once those of `take` are written.
  results finish(results written) const {
    if (!are_given() || written[0].is((*this)[0])) return written;
    for (std::size_t index = 0; index < count_; ++index) {
      functions().resize_output((*this)[index], written[index].shape());
      functions().copy((*this)[index], written[index], /*non_blocking=*/false);
    }
    return all();
  }

 private:
  results all() const {
    results copies;
    copies.reserve(count_);
    for (std::size_t index = 0; index < count_; ++index) copies.push_back((*this)[index]);
    return copies;
  }

  /// Whether PyTorch would take them.
  bool have_types(std::initializer_list<dtype> types) const {
    for (std::size_t index = 0; index < count_; ++index) {
      if ((*this)[index].type() != types.begin()[index] || (*this)[index].is_expanded()) return false;
    }
    return true;
  }

  /// Whether a kernel can write to them. An empty one gets its shape first.
  bool fit(const request& wanted) const {
    for (std::size_t index = 0; index < count_; ++index) {
      const tensor& out = (*this)[index];
      const bool is_source = out.is(wanted.source);
      if (out.count() == 0 && !is_source) functions().resize_output(out, wanted.shape);
      if (out.shape() != wanted.shape || !out.is_dense()) return false;
      if (out.may_overlap(wanted.source) && !(is_source && wanted.works_in_place)) return false;
      if (index > 0 && out.may_overlap((*this)[0])) return false;
    }
    return true;
  }

  const value* given_;
  std::size_t count_;
};

template <class... Tensors>
results results_of(Tensors&&... tensors) {
  results list;
  list.reserve(sizeof...(tensors));
  (list.push_back(std::forward<Tensors>(tensors)), ...);
  return list;
}

}  // namespace cub_ext_python::pytorch
