/// @file
/// What a launch is rewritten to. `kernel<<<grid, block>>>(a, n)` becomes
///
///     LADDER_LAUNCH("kernel", "a,n", kernel)(grid, block)(a, n)
#pragma once

#include <type_traits>
#include <utility>

#include "../cuda_runtime.h"

#define LADDER_LAUNCH(kernel_name, argument_names, ...)                             \
  ::ladder::cpu_device::choose_launcher(                                            \
      {kernel_name, argument_names},                                                \
      [&](auto ladder_probe) -> decltype(ladder_probe.only_function(__VA_ARGS__)) { \
        return ladder_probe.only_function(__VA_ARGS__);                             \
      },                                                                            \
      [&](auto&... ladder_arguments) LADDER_UNCHECKED { __VA_ARGS__(ladder_arguments...); }, 0)

namespace ladder::cpu_device {

struct LaunchNames {
  const char* kernel;
  const char* arguments;  ///< With commas between; empty for one that is not a variable.
};

struct ArgumentType {
  size_t bytes;       ///< 0 for a reference, whose object is not copied to the device.
  int element_bytes;  ///< Of what a pointer points at; 0 if the argument is no pointer.
};

/// What the runtime needs for a launch, beyond the parameters of `cudaLaunchKernel`.
struct KernelCall {
  LaunchNames names;
  void (*run_thread)(const void* callee, void** arguments);
  const void* callee;
  const ArgumentType* types;
  int argument_count;
  bool deduced;  ///< The compiler picks the function, so its address is unknown.
};

/// Describes this host thread's next `cudaLaunchKernel`; null afterwards.
void announce_launch(const KernelCall* call);

/// The rewriter starts a kernel that has `__launch_bounds__` with this call.
void expect_launch_bounds(int most_threads, int least_blocks = 0, int most_cluster_blocks = 0);

template <typename Type>
constexpr int element_bytes_of =
    std::is_pointer_v<Type> ? bytes_of<std::remove_all_extents_t<std::remove_pointer_t<Type>>> : 0;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

/// Calls `Callee` with arguments of these types, which lie behind an array of pointers.
template <typename Callee, typename... Types>
struct ThreadEntry {
  template <size_t... Index>
  LADDER_UNCHECKED static void unpack(const Callee& callee, [[maybe_unused]] void** arguments,
                                      std::index_sequence<Index...> /*indices*/) {
    callee(*static_cast<std::remove_reference_t<Types>*>(arguments[Index])...);
  }

  LADDER_UNCHECKED static void run(const void* callee, void** arguments) {
    unpack(*static_cast<const Callee*>(callee), arguments, std::index_sequence_for<Types...>());
  }

  LADDER_UNCHECKED static cudaError_t launch(const void* kernel, const Callee& callee,
                                             const LaunchNames& names, const LaunchShape& shape,
                                             void** arguments) {
    static constexpr ArgumentType types[] = {
        {std::is_reference_v<Types> ? 0 : sizeof(Types), element_bytes_of<Types>}..., {0, 0}};
    const KernelCall call{names, run, &callee, types, sizeof...(Types), kernel == nullptr};
    announce_launch(&call);
    const cudaError_t status =
        cudaLaunchKernel(call.deduced ? reinterpret_cast<const void*>(run) : kernel, shape.grid,
                         shape.block, arguments, shape.shared_bytes, shape.stream);
    announce_launch(nullptr);
    return status;
  }

  LADDER_UNCHECKED static void launch_with(const void* kernel, const Callee& callee,
                                           const LaunchNames& names, const LaunchShape& shape,
                                           Types&... values) {
    void* arguments[] = {const_cast<void*>(address_of(values))..., nullptr};
    launch(kernel, callee, names, shape, arguments);
  }
};

/// Launches a template or an overloaded kernel, by calling it with the arguments as they are.
template <typename Call>
struct DeducedLaunch {
  LaunchNames names;
  Call call;
  LaunchShape shape;

  template <typename... Types>
  LADDER_UNCHECKED void operator()(Types... values) const {
    ThreadEntry<Call, Types...>::launch_with(nullptr, call, names, shape, values...);
  }
};

/// Launches a kernel whose parameters are known, so `NULL`, `0` and braces convert as in a call.
template <typename Call, typename... Parameters>
struct TypedLaunch {
  LaunchNames names;
  Call call;
  void (*kernel)(Parameters...);
  LaunchShape shape;

  LADDER_UNCHECKED void operator()(Parameters... values) const {
    ThreadEntry<decltype(kernel), Parameters...>::launch_with(reinterpret_cast<const void*>(kernel),
                                                              kernel, names, shape, values...);
  }

  /// Only a call by name can fill in default arguments.
  template <typename... Types,
            std::enable_if_t<(sizeof...(Types) < sizeof...(Parameters)), int> = 0>
  LADDER_UNCHECKED void operator()(Types... values) const {
    ThreadEntry<Call, Types...>::launch_with(reinterpret_cast<const void*>(kernel), call, names,
                                             shape, values...);
  }
};

/// Takes what stands between `<<<` and `>>>`.
template <typename Launch>
struct Launcher {
  Launch launch;

  LADDER_UNCHECKED const Launch& operator()(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                            cudaStream_t stream = nullptr) {
    launch.shape = {grid, block, shared_bytes, stream};
    return launch;
  }
};

/// `only_function(name)` compiles only if the name means exactly one function.
struct KernelProbe {
  template <typename... Parameters>
  LADDER_UNCHECKED static auto only_function(void (*kernel)(Parameters...)) {
    return kernel;
  }
};

template <typename Call, typename... Parameters>
LADDER_UNCHECKED auto typed_launcher(LaunchNames names, Call call, void (*kernel)(Parameters...)) {
  return Launcher<TypedLaunch<Call, Parameters...>>{{names, call, kernel, {}}};
}

template <typename Find, typename Call, typename = std::invoke_result_t<Find, KernelProbe>>
LADDER_UNCHECKED auto choose_launcher(LaunchNames names, Find find, Call call, int /*preferred*/) {
  return typed_launcher(names, call, find(KernelProbe()));
}

template <typename Find, typename Call>
LADDER_UNCHECKED auto choose_launcher(LaunchNames names, Find /*find*/, Call call,
                                      long /*fallback*/) {
  return Launcher<DeducedLaunch<Call>>{{names, call, {}}};
}

}  // namespace ladder::cpu_device

template <typename... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return ladder::cpu_device::ThreadEntry<decltype(kernel), Parameters...>::launch(
      reinterpret_cast<const void*>(kernel), kernel, {"the kernel", ""},
      {grid, block, shared_bytes, stream}, arguments);
}
