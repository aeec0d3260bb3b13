#include "cpu_device/runtime/memory/program_image.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu_device/runtime/lasting.hpp"

using ObjectVisitor = int (*)(dl_phdr_info* object, size_t size, void* data);
extern "C" int __real_dl_iterate_phdr(ObjectVisitor visit, void* data);

/// The linker sends this library's calls here, and they see only the executable, which is where
/// checked code is. libbacktrace would otherwise unpack the C library's debug information too, and
/// that takes longer than a small program runs.
extern "C" int __wrap_dl_iterate_phdr(ObjectVisitor visit, void* data) {
  struct Visit {
    ObjectVisitor visit;
    void* data;
  } first{visit, data};
  const auto visit_and_stop = [](dl_phdr_info* object, size_t size, void* erased) {
    const Visit& wanted = *static_cast<Visit*>(erased);
    wanted.visit(object, size, wanted.data);
    return 1;
  };
  return __real_dl_iterate_phdr(visit_and_stop, &first);
}

namespace ladder::cpu_device {
namespace {

/// The segments of the executable.
struct Segments {
  std::vector<ByteRange> constant;
  std::vector<ByteRange> writable;
  Address load_address = 0;

  Segments() { dl_iterate_phdr(add_first_object, this); }

  static int add_first_object(dl_phdr_info* object, size_t /*size*/, void* segments) {
    auto& self = *static_cast<Segments*>(segments);
    self.load_address = object->dlpi_addr;
    for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (header.p_type != PT_LOAD && header.p_type != PT_GNU_RELRO) continue;
      const bool is_writable = header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0;
      const Address start = object->dlpi_addr + header.p_vaddr;
      (is_writable ? self.writable : self.constant).push_back({start, start + header.p_memsz});
    }
    return 1;
  }
};

bool any_contains(const std::vector<ByteRange>& ranges, Address address) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const ByteRange& range) { return range.contains(address); });
}

}  // namespace

bool is_program_constant(Address address) {
  return any_contains(lasting<Segments>().constant, address);
}

bool is_program_data(Address address) {
  return any_contains(lasting<Segments>().writable, address);
}

Address program_load_address() { return lasting<Segments>().load_address; }

bool leaves_stack_frame(ByteRange range) {
  if (range.start < to_address(__builtin_frame_address(0))) return false;
  struct Search {
    ByteRange inside;
    bool found = false;
  } search{{range.start + 1, range.end}};
  const auto visit_frame = [](_Unwind_Context* context, void* erased) {
    auto& state = *static_cast<Search*>(erased);
    state.found |= state.inside.contains(_Unwind_GetCFA(context));
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit_frame, &search);
  return search.found;
}

bool is_on_this_stack(Address address) { return leaves_stack_frame({address, UINTPTR_MAX}); }

bool is_mapped(Address address) {
  const size_t page_bytes = sysconf(_SC_PAGESIZE);
  return msync(to_pointer(address - address % page_bytes), 1, MS_ASYNC) == 0;
}

}  // namespace ladder::cpu_device
