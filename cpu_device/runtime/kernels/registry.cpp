#include "cpu_device/runtime/kernels/registry.hpp"

#include <cstring>
#include <deque>

#include "common/source/symbols.hpp"
#include "cpu_device/engine/translation/routine.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/textures.hpp"
#include "cpu_device/runtime/debugger/debugger.hpp"
#include "cpu_device/runtime/kernels/device_functions.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/limits.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

using Kernels = std::map<const void*, KernelEntry>;

template <typename Value>
Value field_at(const char* start, size_t offset) {
  Value value;
  std::memcpy(&value, start + offset, sizeof value);
  return value;
}

/// nvcc passes a record with a pointer to the "fat binary": a header, and then images that each
/// have one too. The toolchain asks for one image, of uncompressed PTX.
std::string_view ptx_in(const void* record) {
  constexpr std::uint16_t kind_of_ptx = 1;
  const auto* binary = field_at<const char*>(static_cast<const char*>(record), 8);
  const char* image = binary + field_at<std::uint16_t>(binary, 6);
  if (field_at<std::uint64_t>(binary, 8) == 0 || field_at<std::uint16_t>(image, 0) != kind_of_ptx)
    return "";
  const char* text = image + field_at<std::uint32_t>(image, 4);
  return {text, strnlen(text, field_at<std::uint64_t>(image, 8))};
}

Module& module_at(void** handle) { return *reinterpret_cast<Module*>(handle); }

/// Null if nvcc has left it out of the PTX.
const ptx::Variable* variable_named(Module& module, const char* symbol) {
  const auto& variables = module.program().module.variables;
  const auto found = variables.find(symbol);
  return found == variables.end() ? nullptr : &found->second;
}

}  // namespace

engine::Program& Module::program() {
  return program_ ? *program_ : program_.emplace(text_, static_cast<Environment&>(*this));
}

const engine::Native* Module::native(std::string_view function) {
  return native_function(function);
}

const engine::Texture* Module::texture(engine::u64 handle) { return find_texture(handle); }

int Module::breakpoint_in(const std::string& file) { return breakpoint_line_in(file); }

Place Module::place_of(ptx::Location location) {
  if (!program().is_checked(location.file)) return {};
  return {program().module.files.at(location.file), location.line};
}

Naming Module::naming_of(const ptx::Variable& variable) {
  const ptx::Declaration* declared = program().debug_info().find(variable.name);
  if (declared == nullptr) return {.name = bare_name(std::string(variable.name)), .settled = true};
  return {
      .name = declared->name,
      .element_bytes =
          static_cast<int>(declared->is_pointer ? sizeof(Address) : declared->element_bytes),
      .row_elements = declared->extents.size() == 2 ? static_cast<int>(declared->extents[1]) : 0,
      .array = !declared->extents.empty(),
      .has_structs = declared->members != nullptr,
      .settled = true};
}

Buffer& Module::buffer_of(const ptx::Variable& variable) {
  Buffer*& buffer = variables_[&variable];
  if (buffer != nullptr) return *buffer;
  // nvcc's string literals are global variables, and as good as constants.
  const bool is_literal = variable.name.starts_with("$str");
  Space space = variable.is_managed ? Space::managed : Space::device;
  if (variable.space == ptx::Space::constant || is_literal) space = Space::constant;
  buffer = memory_map().allocate(space, std::max<size_t>(variable.bytes, 1));
  if (buffer == nullptr)
    throw ptx::Error("a device variable as large as " + std::string(variable.name));
  set_accessible(buffer->start, buffer->guarded_bytes(), true);
  buffer->variable = true;
  buffer->naming = naming_of(variable);
  buffer->written.add(0, buffer->bytes);
  program().initialize(variable, to_pointer(buffer->start));
  return *buffer;
}

KernelEntry::KernelEntry(Module& owner, const std::string& mangled_name)
    : module(owner), symbol(mangled_name), name(bare_name(mangled_name)) {}

Place KernelEntry::place() const {
  for (const ptx::Statement& statement : program().routine(*code().function).statements) {
    if (statement.location.file != 0) return module.place_of(statement.location);
  }
  return {};
}

const Origin& KernelEntry::origin_of(const engine::Kernel& kernel,
                                     const engine::Instruction& instruction) {
  const auto [known, is_new] = origins_.try_emplace(&instruction);
  Origin& origin = known->second;
  if (!is_new) return origin;
  for (const ptx::Location location : program().call_stack(kernel, instruction)) {
    origin.place = module.place_of(location);
    const auto file = program().module.files.find(location.file);
    if (!origin.place.file.empty()) break;
    if (file == program().module.files.end()) continue;
    origin.is_in_algorithm |= is_algorithm_library(file->second);
    origin.is_in_groups |= file->second.find("/cooperative_groups") != std::string::npos;
  }
  return origin;
}

int KernelEntry::most_threads() const {
  const std::uint64_t bound = code().function->most_threads;
  return bound == 0 || bound > limits::block_threads ? limits::block_threads
                                                     : static_cast<int>(bound);
}

size_t KernelEntry::most_dynamic_shared_bytes() const {
  const size_t whole = limits::default_shared_bytes;
  return chosen_dynamic_shared_bytes.value_or(whole -
                                              std::min(whole, code().static_shared_bytes()));
}

bool is_kernel(const void* host_function) { return lasting<Kernels>().contains(host_function); }

KernelEntry& kernel_at(const void* host_function) {
  require(is_kernel(host_function), "that is no __global__ function.",
          cudaErrorInvalidDeviceFunction);
  return lasting<Kernels>().at(host_function);
}

// The functions that nvcc's host code calls. Its header crt/host_runtime.h declares them.
extern "C" {

void** __cudaRegisterFatBinary(void* record) {
  const DeviceLock lock;
  return reinterpret_cast<void**>(&lasting<std::deque<Module>>().emplace_back(ptx_in(record)));
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}

void __cudaUnregisterFatBinary(void** /*module*/) {}

char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** module, const char* host_function, char* /*unused*/,
                            const char* symbol, int /*thread_limit*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_size*/, dim3* /*grid_size*/,
                            int* /*warp_size*/) {
  const DeviceLock lock;
  lasting<Kernels>().try_emplace(host_function, module_at(module), symbol);
}

/// The host's variable of that name only stands for the device's. Libraries have constants, such as
/// thrust::seq, that both sides use, and that are never passed as symbols.
void __cudaRegisterVar(void** module, char* stand_in, char* /*unused*/, const char* symbol,
                       int /*is_extern*/, size_t bytes, int /*is_constant*/, int /*is_global*/) {
  library_call(__func__, [&] {
    Module& owner = module_at(module);
    const ptx::Variable* variable = variable_named(owner, symbol);
    if (variable == nullptr || memory_map().find(to_address(stand_in)) != nullptr) return;
    const ptx::Declaration* declared = owner.program().debug_info().find(symbol);
    if (declared == nullptr ||
        is_toolkit_code(owner.program().module.files.at(declared->location.file)))
      return;
    Buffer& buffer = memory_map().adopt(Space::device, bytes_at(stand_in, bytes));
    buffer.variable = true;
    buffer.on_device = &owner.buffer_of(*variable);
    buffer.naming = buffer.on_device->naming;
    watch_all_host_accesses();
  });
}

void __cudaRegisterManagedVar(void** module, void** pointer, char* /*unused*/, const char* symbol,
                              int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/,
                              int /*is_global*/) {
  library_call(__func__, [&] {
    const ptx::Variable* variable = variable_named(module_at(module), symbol);
    if (variable != nullptr) *pointer = to_pointer(module_at(module).buffer_of(*variable).start);
  });
}

cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* host_function) {
  *handle = static_cast<cudaKernel_t>(const_cast<void*>(host_function));
  return cudaSuccess;
}
}

}  // namespace ladder::cpu_device
