// All that the switch knows of PyTorch's binary interface.
//
// The module is built without PyTorch, and links none of it. PyTorch's stable C interface cannot hand a call to the
// kernel that it replaced. So the switch looks up a few C++ functions in the libraries that Python has loaded, by names
// that spell out their parameters. The types here have the layouts of those parameters, and each names its original.
// `has_known_layout` checks them before the first operator is switched.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cub_ext_python::pytorch {

class tensor;

/// `c10::IValue`: one argument or result.
struct value {
  enum class kind : std::uint32_t { none = 0, tensor = 1, real = 3, integer = 5, string = 12 };

  /// `c10::ivalue::ConstantString`.
  struct counted_string {
    void* virtual_table;
    std::uint64_t references;
    std::string characters;
  };

  union {
    void* tensor_state;
    std::int64_t integer;
    double real;
    bool flag;
    const counted_string* text;
  };
  kind held;
};

/// `torch::jit::Stack`. A kernel replaces its arguments, which are the last values, by its results.
using stack = std::vector<value>;

/// `c10::OperatorHandle`. Its destructor does nothing, but makes a function return it through memory.
struct operator_handle {
  void* entry;
  void* place_in_list;

  ~operator_handle() {}  // NOLINT(modernize-use-equals-default)
};

/// `c10::BoxedKernel`. `keys` is the call's `c10::DispatchKeySet`.
struct boxed_kernel {
  using function_type = void(void* state, const operator_handle& handle, std::uint64_t keys, stack* values);

  void* state = nullptr;
  function_type* function = nullptr;

  void operator()(const operator_handle& handle, std::uint64_t keys, stack* values) const {
    function(state, handle, keys, values);
  }
};

/// `c10::KernelFunction` of a kernel that is only boxed. Its destructor makes a function take it through memory.
struct kernel_function {
  boxed_kernel boxed;
  void* absent_members[6] = {};  ///< PyTorch 2.13 has three.

  ~kernel_function() {}  // NOLINT(modernize-use-equals-default)
};

/// `c10::OperatorName`.
struct operator_name {
  std::string name, overload;
};

/// `c10::RegistrationHandleRAII`, but it leaves the call of `undo` to its owner.
struct registration {
  std::function<void()> undo;
};

/// `c10::IntArrayRef`.
struct extents {
  const std::int64_t* first;
  std::size_t count;

  const std::int64_t* begin() const { return first; }
  const std::int64_t* end() const { return first + count; }
};

/// `c10::Device`.
struct device_id {
  std::int8_t type, index;
};

using dispatch_key = std::uint16_t;
using scalar_type = std::int8_t;

/// PyTorch's name for the function that allocates on our device, without filling the memory in deterministic mode.
#ifdef CUB_EXT_SIMULATOR
#define CUB_EXT_EMPTY_STRIDED "17empty_strided_cpu"
#else
#define CUB_EXT_EMPTY_STRIDED "18empty_strided_cuda"
#endif

/// A function of PyTorch's libraries. It is null if they lack it and it is not required.
class symbol {
 public:
  explicit symbol(const char* name, bool is_required = true) {
    static void* const libraries = dlopen("libtorch.so", RTLD_LAZY | RTLD_NOLOAD);
    address_ = libraries != nullptr ? dlsym(libraries, name) : nullptr;
    if (address_ == nullptr && is_required)
      throw std::runtime_error(std::string("the switch needs a function that this PyTorch lacks: ") + name);
  }

  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address_);
  }

 private:
  void* address_;
};

/// A member function takes its object first.
struct function_table {
  /// One of the stable C interface, which returns zero if it succeeds.
  template <class Result>
  using getter = std::int32_t(const tensor*, Result*);

  getter<std::int64_t>* get_count = symbol("aoti_torch_get_numel");
  getter<std::int64_t>* get_rank = symbol("aoti_torch_get_dim");
  getter<const std::int64_t*>* get_shape = symbol("aoti_torch_get_sizes");
  getter<const std::int64_t*>* get_strides = symbol("aoti_torch_get_strides");
  getter<std::int32_t>* get_type = symbol("aoti_torch_get_dtype");
  getter<std::int32_t>* get_device_type = symbol("aoti_torch_get_device_type");
  getter<std::int32_t>* get_device_index = symbol("aoti_torch_get_device_index");
  getter<void*>* get_data = symbol("aoti_torch_get_data_ptr");
  getter<bool>* is_dense = symbol("aoti_torch_is_contiguous");

  /// A handle is a tensor on the heap.
  getter<tensor*>* new_handle = symbol("aoti_torch_new_tensor_handle");
  std::int32_t (*new_undefined_handle)(tensor**) = symbol("aoti_torch_new_uninitialized_tensor");
  std::int32_t (*delete_handle)(tensor*) = symbol("aoti_torch_delete_tensor_object");

#ifndef CUB_EXT_SIMULATOR
  std::int32_t (*get_stream)(std::int32_t device, void** stream) = symbol("aoti_torch_get_current_cuda_stream");
#endif

  /// Releases without named tensors lack it.
  bool (*has_names)(const void* tensor_state) = symbol("_ZN2at4impl9has_namesEPKN3c1010TensorImplE", false);

  tensor (*empty_strided)(extents shape, extents strides, std::optional<scalar_type>, std::optional<std::int8_t> layout,
                          std::optional<device_id>, std::optional<bool> is_pinned) =
      symbol("_ZN2at6detail" CUB_EXT_EMPTY_STRIDED
             "EN3c108ArrayRefIlEES3_St8optionalINS1_10ScalarTypeEES4_INS1_6LayoutEES4_INS1_6DeviceEES4_IbE");
  tensor (*contiguous)(const tensor&, std::int8_t memory_format) =
      symbol("_ZN2at4_ops10contiguous4callERKNS_6TensorEN3c1012MemoryFormatE");
  tensor (*move_dim)(const tensor&, std::int64_t from,
                     std::int64_t to) = symbol("_ZN2at4_ops11movedim_int4callERKNS_6TensorEll");
  void (*copy)(const tensor& to, const tensor& from,
               bool non_blocking) = symbol("_ZN2at4_ops5copy_4callERNS_6TensorERKS2_b");
  bool (*resize_output)(const tensor&,
                        extents shape) = symbol("_ZN2at6native13resize_outputERKNS_6TensorEN3c108ArrayRefIlEE");

  void* (*context)() = symbol("_ZN2at13globalContextEv");
  bool (*is_deterministic)(void* context) = symbol("_ZNK2at7Context23deterministicAlgorithmsEv");

  void* (*dispatcher)() = symbol("_ZN3c1010Dispatcher13realSingletonEv");
  operator_handle (*find_operator)(void* dispatcher, const char* name,
                                   const char* overload) = symbol("_ZN3c1010Dispatcher17findSchemaOrThrowEPKcS2_");
  const kernel_function& (*kernel_for)(void* entry, void* dispatcher, dispatch_key) =
      symbol("_ZNK3c104impl13OperatorEntry25computeDispatchTableEntryERKNS_10DispatcherENS_11DispatchKeyE");
  registration (*register_kernel)(void* dispatcher, operator_name, std::optional<dispatch_key>, kernel_function,
                                  std::optional<const void*> signature, std::unique_ptr<char> schema,
                                  std::string origin) =
      symbol(
          "_ZN3c1010Dispatcher12registerImplENS_12OperatorNameESt8optionalINS_11DispatchKeyEENS_14KernelFunctionES2_"
          "INS_4impl12CppSignatureEESt10unique_ptrINS_14FunctionSchemaESt14default_deleteISA_EENSt7__cxx1112basic_"
          "stringIcSt11char_traitsIcESaIcEEE");
};

/// Throws unless PyTorch is loaded, and has them all.
inline const function_table& functions() {
  static const function_table table;
  return table;
}

inline bool is_deterministic() { return functions().is_deterministic(functions().context()); }

/// Splits a name such as "aten::sort.stable".
inline operator_name name_of(const std::string& full_name) {
  const std::size_t dot = full_name.find('.');
  return {full_name.substr(0, dot), dot == std::string::npos ? "" : full_name.substr(dot + 1)};
}

/// The kernel that the operator's calls reach at `key`. It holds no reference to the kernel's state.
inline boxed_kernel current_kernel(const operator_name& name, dispatch_key key) {
  void* const dispatcher = functions().dispatcher();
  const operator_handle handle = functions().find_operator(dispatcher, name.name.c_str(), name.overload.c_str());
  return functions().kernel_for(handle.entry, dispatcher, key).boxed;
}

inline registration register_kernel(const operator_name& name, dispatch_key key,
                                    boxed_kernel::function_type* function) {
  return functions().register_kernel(functions().dispatcher(), name, key, {{nullptr, function}}, std::nullopt, nullptr,
                                     "registered by cub_ext");
}

/// Whether `values` are a tensor, the address of its state, true, none, 0.5 and "probe". _switch.py sends those.
inline bool has_known_layout(const stack& values) {
  using kind = value::kind;
  if (values.size() != 6) return false;
  if (values[0].held != kind::tensor || values[1].held != kind::integer) return false;
  if (reinterpret_cast<std::intptr_t>(values[0].tensor_state) != values[1].integer) return false;
  if (!values[2].flag || values[3].held != kind::none) return false;
  if (values[4].held != kind::real || values[4].real != 0.5) return false;
  return values[5].held == kind::string && values[5].text->characters == "probe";
}

}  // namespace cub_ext_python::pytorch
