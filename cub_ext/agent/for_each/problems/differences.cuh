// Combines each item with its neighbour where they lie, for items or results that cannot move as bytes.
#pragma once

#include <cub_ext/core/originals.cuh>

CUB_EXT_DETAIL_BEGIN

/// An item's neighbour is `Step` places further on. The output is apart from the items.
template <int Step, class T, class Out, class Operator, class Size>
struct differences_of_originals {
  const T* items;
  Out out;
  Operator op;
  Size size;

  CUB_EXT_DEVICE void visit(std::int64_t index) {
    const original<const T*> own{items + index};
    if (index + Step >= 0 && index + Step < size.get()) {
      out[index] = detail::call_on_items(op, own, original<const T*>{own.place + Step});
    } else {
      using difference = decltype(detail::call_on_items(op, own, own));
      out[index] = static_cast<difference>(*own.place);
    }
  }
};

CUB_EXT_DETAIL_END
