// The same service from elfutils, for machines without libbacktrace, which conda-forge lacks.
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>

#include "cpu_device/runtime/reporting/debug_info.hpp"

namespace ladder::cpu_device {
namespace {

using DieList = std::unique_ptr<Dwarf_Die, void (*)(void*)>;

Dwfl* open_this_process() {
  // Checked code carries its debug information, so no other file, and no server, is ever asked.
  static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, [](auto...) { return -1; },
                                           nullptr, nullptr};
  Dwfl* process = dwfl_begin(&callbacks);
  dwfl_linux_proc_report(process, getpid());
  dwfl_report_end(process, nullptr, nullptr);
  return process;
}

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

/// The line that called an inlined function.
SourceFrame call_site_of(Dwarf_Die* inlined, Dwarf_Die* unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file);
  dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line);
  dwarf_getsrcfiles(unit, &files, nullptr);
  return {text_or_empty(dwarf_filesrc(files, file, nullptr, nullptr)), static_cast<int>(line), ""};
}

void add_call_sites(Dwfl_Module* module, Address instruction, std::vector<SourceFrame>& frames) {
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = dwfl_module_addrdie(module, instruction, &bias);
  Dwarf_Die* found = nullptr;
  if (dwarf_getscopes(unit, instruction - bias, &found) <= 0) return;
  const DieList innermost(found, std::free);

  // The first list leads to where an inlined function was defined; this one, to where it was used.
  const int count = dwarf_getscopes_die(innermost.get(), &found);
  if (count <= 0) return;
  const DieList scopes(found, std::free);
  for (Dwarf_Die& scope : std::span(scopes.get(), count)) {
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
      frames.push_back(call_site_of(&scope, unit));
  }
}

}  // namespace

std::vector<SourceFrame> source_frames(Address instruction) {
  static std::recursive_mutex mutex;  // A crash in here is reported through here.
  const std::lock_guard lock(mutex);
  static Dwfl* const process = open_this_process();

  Dwfl_Module* module = dwfl_addrmodule(process, instruction);
  int line = 0;
  const char* file = dwfl_lineinfo(dwfl_module_getsrc(module, instruction), nullptr, &line, nullptr,
                                   nullptr, nullptr);
  if (file == nullptr) return {};
  std::vector<SourceFrame> frames = {{file, line, ""}};
  add_call_sites(module, instruction, frames);
  frames.back().function = text_or_empty(dwfl_module_addrname(module, instruction));
  return frames;
}

std::string symbol_at(Address instruction) {
  const std::vector<SourceFrame> frames = source_frames(instruction);
  return frames.empty() ? "" : frames.back().function;
}

}  // namespace ladder::cpu_device
