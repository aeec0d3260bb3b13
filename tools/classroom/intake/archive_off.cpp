/// @file
/// Stands in for archive.cpp where libarchive was not found.
#include "tools/classroom/intake/archive.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {
namespace {

[[noreturn]] void refuse_archives() {
  throw toolchain::SetupError(
      "zip files are off, since libarchive was not found (package libarchive-dev); install it and "
      "run `make`, or use unpacked folders");
}

}  // namespace

void visit_archive_file(const std::filesystem::path& /*file*/, const MemberHandler& /*handle*/) {
  refuse_archives();
}

void visit_archive_bytes(const std::string& /*bytes*/, const MemberHandler& /*handle*/) {
  refuse_archives();
}

std::string zip_of(const std::filesystem::path& /*folder*/) { refuse_archives(); }

}  // namespace ladder::classroom
