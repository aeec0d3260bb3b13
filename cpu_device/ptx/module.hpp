/// @file
/// PTX as data. Every name is a view of the text, which must outlive it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::ptx {

/// The text is no PTX, or holds something that is not supported. The message names it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Space : std::uint8_t { generic, reg, param, local, shared, global, constant };

enum class Family : std::uint8_t {
  bits,
  unsigned_int,
  signed_int,
  ieee,
  bfloat,
  tf32,
  e4m3,
  e5m2,
  pred
};

struct Type {
  Family family = Family::bits;
  int bits = 0;   ///< Of one element.
  int count = 1;  ///< 2 for a packed type such as `f16x2`.

  constexpr int bytes() const { return bits * count / 8; }
  constexpr bool is_signed() const { return family == Family::signed_int; }
  constexpr bool is_integer() const { return family <= Family::signed_int; }
  constexpr bool is_float() const { return !is_integer() && family != Family::pred; }
  bool operator==(const Type&) const = default;
};

/// These take a name without its dot: "f16x2", "shared::cta".
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum class Kind : std::uint8_t {
    name,     ///< `%r1`, `table+8`, or with `negated`, `!%p1`.
    integer,  ///< `-5`
    single,   ///< `0f3F800000`
    real,     ///< `0d3FF0000000000000`, `1.5`
    address,  ///< `[%rd1+8]`. The name may be empty.
    list,     ///< `{%r1, %r2}`, `(a, b)` or `%r1|%p1`.
  };
  Kind kind = Kind::integer;
  std::string_view name{};
  std::uint64_t value = 0;  ///< A number's bits, or the offset from a name.
  bool negated = false;
  std::vector<Operand> parts{};

  /// A number's bits as a value of `type`.
  std::uint64_t bits_as(Type type) const;

  bool operator==(const Operand&) const = default;
};

/// Bytes, some of which are addresses that only a loader knows.
struct Data {
  struct Reference {
    size_t offset = 0;
    int bytes = 0;
    std::string_view name;
    std::uint64_t addend = 0;
    int shift = 0;  ///< A packed struct takes an address a byte at a time.
  };
  std::vector<std::uint8_t> bytes;
  std::vector<Reference> references;  ///< By offset.
};

struct Variable {
  std::string_view name;
  Space space = Space::reg;
  Type type{};
  size_t bytes = 0;
  size_t alignment = 1;
  int numbered = 0;  ///< `%r<5>` declares five registers.
  bool is_array = false;
  bool is_extern = false;
  bool is_managed = false;
  Data initial{};  ///< May be shorter than the variable. The rest is zero.
};

struct Location {
  int file = 0;  ///< A key of `Module::files`; 0 if unknown.
  int line = 0;
};

struct Statement {
  enum class Kind : std::uint8_t {
    instruction,
    label,
    targets,
    declaration,
    open_scope,
    close_scope
  };
  Kind kind = Kind::instruction;
  std::string_view name{};  ///< "ld.global.f32", or the label.
  std::optional<Operand> guard{};
  std::vector<Operand> operands{};  ///< For `targets`, the labels of an indexed branch.
  std::vector<Variable> variables{};
  Location location{};
  std::vector<Location> inlined_at{};  ///< The calls that lead to it, innermost first.
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::uint64_t most_threads = 0;  ///< From `__launch_bounds__`; 0 without.
  bool needs_cluster = false;
  std::string_view body;  ///< Without its braces, and not yet read. Empty if it is only declared.
};

struct Module {
  int architecture = 0;  ///< 90 for sm_90.
  bool is_debug = false;
  std::map<std::string_view, Function> functions;
  std::map<std::string_view, Variable> variables;
  std::map<int, std::string> files;
  std::map<std::string_view, std::string_view> sections;  ///< Their bodies, not yet read.
};

/// Reads all but the bodies of functions and sections, of which a run needs few. Throws `Error`.
Module read_module(std::string_view text);
std::vector<Statement> read_body(std::string_view body);
Data read_section(std::string_view body);

}  // namespace ladder::ptx
