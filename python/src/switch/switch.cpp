// Our kernels in PyTorch's dispatcher. A call that they hand over never enters Python.
#include "switch.hpp"

#include <array>
#include <deque>

#include "serve_groups.hpp"
#include "serve_lines.hpp"
#include "serve_sets.hpp"

namespace cub_ext_python::pytorch {
namespace {

// ---- From the stack to a server's parameters.

template <class Parameter>
struct parameter;

template <>
struct parameter<const value&> {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the value lies on the stack, which outlives the call.
  static const value& read(const value& held) { return held; }
};

template <>
struct parameter<const tensor&> {
  static const tensor& read(const value& held) { return tensor_in(held); }
};

/// An optional tensor.
template <>
struct parameter<const tensor*> {
  static const tensor* read(const value& held) { return held.held == value::kind::none ? nullptr : &tensor_in(held); }
};

template <>
struct parameter<std::int64_t> {
  static std::int64_t read(const value& held) { return held.integer; }
};

template <>
struct parameter<bool> {
  static bool read(const value& held) { return held.flag; }
};

template <>
struct parameter<std::string_view> {
  static std::string_view read(const value& held) { return held.text->characters; }
};

template <class T>
struct parameter<std::optional<T>> {
  static std::optional<T> read(const value& held) {
    return held.held == value::kind::none ? std::nullopt : std::optional(parameter<T>::read(held));
  }
};

template <class... Parameters, class Function, std::size_t... Indices, class... First>
auto call_with(Function function, const value* arguments, std::index_sequence<Indices...> /*indices*/,
               const First&... first) {
  return function(first..., parameter<Parameters>::read(arguments[Indices])...);
}

// ---- The operators.

/// One family of operators. It has either a server here, or a rule for sending calls to its server in Python.
struct family {
  /// Without those of `out=`.
  std::size_t parameters;
  std::function<results(const outputs&, const value* arguments)> serve;
  std::function<bool(const value* arguments)> is_for_python;
};

template <class... Parameters>
family family_of(results (*server)(const outputs&, Parameters...)) {
  const auto serve = [server](const outputs& out, const value* arguments) {
    return call_with<Parameters...>(server, arguments, std::index_sequence_for<Parameters...>{}, out);
  };
  return {sizeof...(Parameters), serve, nullptr};
}

template <class... Parameters>
family family_of(bool (*rule)(Parameters...)) {
  const auto is_for_python = [rule](const value* arguments) {
    return call_with<Parameters...>(rule, arguments, std::index_sequence_for<Parameters...>{});
  };
  return {sizeof...(Parameters), nullptr, is_for_python};
}

/// Where an operator puts its results.
enum class form : std::uint8_t { new_tensors, one_out, two_outs, in_place };

/// The kernels that a call may go on to.
struct other_kernels {
  boxed_kernel stock, python;
};

struct switched_operator {
  template <class Function>
  switched_operator(const char* name, Function function, form results_form = form::new_tensors)
      : name(name), handling(family_of(function)), results_form(results_form) {}

  std::size_t out_arguments() const {
    if (results_form == form::two_outs) return 2;
    return results_form == form::one_out ? 1 : 0;
  }

  std::size_t arguments() const { return handling.parameters + out_arguments(); }

  outputs outputs_in(const value* arguments) const {
    return results_form == form::in_place ? outputs(arguments, 1)
                                          : outputs(arguments + handling.parameters, out_arguments());
  }

  const char* name;
  family handling;
  form results_form;
  std::atomic<const other_kernels*> others = nullptr;
  std::atomic<std::uint64_t> served_calls = 0;
};

/// It is never destroyed, since a thread may call an operator while the process ends.
auto& operators = *new std::array<switched_operator, 47>{{
    {"sort.stable", serve_sort},
    {"sort.values_stable", serve_sort, form::two_outs},
    {"topk", serve_top_k},
    {"topk.values", serve_top_k, form::two_outs},
    {"kthvalue", serve_rank},
    {"kthvalue.values", serve_rank, form::two_outs},
    {"median", serve_median},
    {"median.dim", serve_median_along},
    {"median.dim_values", serve_median_along, form::two_outs},
    {"cumsum", serve_scan<operation::sum>},
    {"cumsum.out", serve_scan<operation::sum>, form::one_out},
    {"cumsum_", serve_scan<operation::sum>, form::in_place},
    {"cumprod", serve_scan<operation::product>},
    {"cumprod.out", serve_scan<operation::product>, form::one_out},
    {"cumprod_", serve_scan<operation::product>, form::in_place},
    {"_logcumsumexp", serve_log_sum_exp},
    {"_logcumsumexp.out", serve_log_sum_exp, form::one_out},
    {"cummin", serve_extremes<operation::minimum>},
    {"cummin.out", serve_extremes<operation::minimum>, form::two_outs},
    {"cummax", serve_extremes<operation::maximum>},
    {"cummax.out", serve_extremes<operation::maximum>, form::two_outs},
    {"searchsorted.Tensor", serve_search},
    {"bucketize.Tensor", serve_bucketize},
    {"isin.Tensor_Tensor", serve_isin},
    {"_unique", serve_unique},
    {"_unique2", serve_unique_with_counts},
    {"masked_select", serve_masked_select},
    {"repeat_interleave.Tensor", serve_repeat},
    {"bincount", serve_bincount},
    {"segment_reduce", serve_segments},
    {"scatter.src", serve_overwrite},
    {"scatter.src_out", serve_overwrite, form::one_out},
    {"scatter_.src", serve_overwrite, form::in_place},
    {"index_add", wants_index_add},
    {"index_add.out", wants_index_add, form::one_out},
    {"index_add_", wants_index_add, form::in_place},
    {"index_reduce", wants_index_reduce},
    {"index_reduce.out", wants_index_reduce, form::one_out},
    {"index_reduce_", wants_index_reduce, form::in_place},
    {"scatter_add", wants_scatter_add},
    {"scatter_add.out", wants_scatter_add, form::one_out},
    {"scatter_add_", wants_scatter_add, form::in_place},
    {"scatter_reduce.two", wants_scatter_reduce},
    {"scatter_reduce.two_out", wants_scatter_reduce, form::one_out},
    {"scatter_reduce_.two", wants_scatter_reduce, form::in_place},
    {"histc", wants_histc},
    {"histc.out", wants_histc, form::one_out},
}};

constexpr std::size_t operator_count = std::tuple_size_v<std::remove_reference_t<decltype(operators)>>;

// ---- One call.

/// Whether the tensors are as servers expect them. The first argument is always one.
bool are_plain(const value* arguments, std::size_t count) {
  if (!tensor_in(arguments[0]).is_defined()) return false;
  const device_id device = tensor_in(arguments[0]).device();
  return std::all_of(arguments, arguments + count, [&](const value& argument) {
    if (argument.held != value::kind::tensor) return true;
    const tensor& given = tensor_in(argument);
    if (!given.is_defined() || !given.has_served_type() || given.has_names()) return false;
    return given.device().type == device.type && given.device().index == device.index;
  });
}

/// Replaces the call's arguments by its results. No operator has more results than arguments.
void give(results served, std::size_t arguments, stack& values) {
  const std::size_t first = values.size() - arguments;
  for (std::size_t index = first; index < values.size(); ++index) drop(values[index]);
  values.resize(first + served.size());
  for (std::size_t index = 0; index < served.size(); ++index) {
    values[first + index].tensor_state = served[index].release();
    values[first + index].held = value::kind::tensor;
  }
}

void run(switched_operator& switched, const operator_handle& handle, std::uint64_t keys, stack* values) {
  const other_kernels& others = *switched.others.load(std::memory_order_acquire);
  const value* const arguments = values->data() + values->size() - switched.arguments();
  if (!are_plain(arguments, switched.arguments())) return others.stock(handle, keys, values);
  if (switched.handling.is_for_python) {
    const boxed_kernel& next = switched.handling.is_for_python(arguments) ? others.python : others.stock;
    return next(handle, keys, values);
  }
  results served = switched.handling.serve(switched.outputs_in(arguments), arguments);
  if (served.empty()) return others.stock(handle, keys, values);
  switched.served_calls.fetch_add(1, std::memory_order_relaxed);
  give(std::move(served), switched.arguments(), *values);
}

template <std::size_t Index>
void kernel_of(void* /*state*/, const operator_handle& handle, std::uint64_t keys, stack* values) {
  run(operators[Index], handle, keys, values);
}

template <std::size_t... Indices>
constexpr auto kernels_of(std::index_sequence<Indices...> /*indices*/) {
  return std::array{&kernel_of<Indices>...};
}

void probe(void* /*state*/, const operator_handle& /*handle*/, std::uint64_t /*keys*/, stack* values) {
  if (!has_known_layout(*values)) throw std::runtime_error("the switch cannot read the arguments of this PyTorch");
}

std::vector<registration> registrations;

/// Those of every `register_switch`, since another thread may still use earlier ones.
auto& kept_kernels = *new std::deque<other_kernels>;

}  // namespace

std::vector<std::tuple<std::string, std::size_t, std::uint64_t>> switched_operators() {
  std::vector<std::tuple<std::string, std::size_t, std::uint64_t>> list;
  list.reserve(operator_count);
  for (const switched_operator& each : operators) list.emplace_back(each.name, each.arguments(), each.served_calls);
  return list;
}

void register_probe(const std::string& name, std::uint16_t key) {
  registrations.push_back(register_kernel(name_of(name), key, probe));
}

void register_switch(std::uint16_t device_key, std::uint16_t python_key) {
  constexpr auto kernels = kernels_of(std::make_index_sequence<operator_count>{});
  for (std::size_t index = 0; index < operator_count; ++index) {
    switched_operator& switched = operators[index];
    const operator_name name = name_of(std::string("aten::") + switched.name);
    other_kernels& others = kept_kernels.emplace_back();
    others.stock = current_kernel(name, device_key);
    if (switched.handling.is_for_python) others.python = current_kernel(name, python_key);
    switched.others.store(&others, std::memory_order_release);
    registrations.push_back(register_kernel(name, device_key, kernels[index]));
  }
}

void unregister_kernels() {
  for (const registration& each : registrations) each.undo();
  registrations.clear();
}

void ignore_thresholds(bool ignores) { ignores_thresholds = ignores; }

}  // namespace cub_ext_python::pytorch
