#include "cpu_device/runtime/kernels/device_printf.hpp"

#include <cstdio>
#include <utility>

namespace ladder::cpu_device {
namespace {

class Values {
 public:
  Values(const engine::NativeCaller& caller, engine::u64 address)
      : caller_(caller), next_(address) {}

  template <typename Value>
  Value take() {
    Value value{};
    next_ = engine::round_up(next_, sizeof value);
    if (next_ != 0) caller_.read(std::exchange(next_, next_ + sizeof value), &value, sizeof value);
    ++count;
    return value;
  }

  int count = 0;

 private:
  const engine::NativeCaller& caller_;
  engine::u64 next_;
};

/// `conversion` is one such as "%-8.3f".
void print_value(const engine::NativeCaller& caller, std::string conversion, Values& values) {
  for (size_t star = 0; (star = conversion.find('*')) != std::string::npos;)
    conversion.replace(star, 1, std::to_string(values.take<int>()));
  const char letter = conversion.back();
  std::erase(conversion, 'L');
  const char* format = conversion.c_str();
  if (letter == '%') {
    std::putchar('%');
  } else if (letter == 's') {
    const auto address = values.take<engine::u64>();
    std::printf(format, address == 0 ? "(null)" : read_string(caller, address).c_str());
  } else if (std::string_view("fFeEgGaA").find(letter) != std::string_view::npos) {
    std::printf(format, values.take<double>());
  } else if (std::string_view("diouxXcp").find(letter) == std::string_view::npos) {
    std::fputs(format, stdout);
  } else if (conversion.find_first_of("lzjtp") != std::string::npos) {
    std::printf(format, values.take<long long>());
  } else {
    std::printf(format, values.take<int>());
  }
}

}  // namespace

std::string read_string(const engine::NativeCaller& caller, engine::u64 address) {
  std::string text;
  for (char next = 0; caller.read(address + text.size(), &next, 1), next != 0;) text += next;
  return text;
}

engine::u64 print_from_kernel(const engine::NativeCaller& caller,
                              std::span<const engine::u64> arguments) {
  const std::string format = read_string(caller, arguments[0]);
  Values values(caller, arguments[1]);
  for (size_t at = 0; at < format.size(); ++at) {
    const size_t end = format[at] == '%'
                           ? format.find_first_not_of("-+ #0123456789.*hlzjtL", at + 1)
                           : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(format[at]);
    } else {
      print_value(caller, format.substr(at, end + 1 - at), values);
      at = end;
    }
  }
  return values.count;
}

}  // namespace ladder::cpu_device
