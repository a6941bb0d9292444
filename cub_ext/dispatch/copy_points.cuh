// Copies one `mdspan` to another.
#pragma once

#include <cub_ext/dispatch/extents.cuh>
#include <cub_ext/dispatch/transform.cuh>

CUB_EXT_DETAIL_BEGIN

template <class Span, class Accessor = typename Span::accessor_type, class Element = typename Span::element_type>
inline constexpr bool is_dense_span = Span::is_always_exhaustive() && Span::is_always_strided() &&
                                      std::is_same_v<Accessor, cuda::std::default_accessor<Element>>;

template <class In, class Out>
cudaError_t copy_points(call_context call, In in, Out out) {
  const std::int64_t size = in.extents() == out.extents() ? detail::count_points(out.extents()) : -1;
  if constexpr (is_dense_span<In> && is_dense_span<Out> &&
                std::is_same_v<typename In::layout_type, typename Out::layout_type>) {
    return detail::transform(call, in.data_handle(), out.data_handle(), size, cuda::std::identity{});
  } else {
    using order = std::conditional_t<std::is_same_v<typename Out::layout_type, cuda::std::layout_left>,
                                     cuda::std::layout_left, cuda::std::layout_right>;
    return detail::for_each(call, detail::on_points<order>(out.extents(), copy_point<In, Out>{in, out}), size);
  }
}

CUB_EXT_DETAIL_END
