#include "io/formats/uri.hpp"

#include <charconv>

namespace trundle {

std::string percent_decoded(std::string_view uri) {
  std::string text;
  while (!uri.empty()) {
    unsigned char byte = 0;
    const bool is_escape = uri.size() > 2 && uri[0] == '%' &&
                           std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3 &&
                           byte != 0;
    text += is_escape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(is_escape ? 3 : 1);
  }
  return text;
}

}  // namespace trundle
