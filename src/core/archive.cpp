#include "core/archive.hpp"

namespace trundle {

void Archive::bytes_across_windows(char* data, std::size_t size) {
  while (size > window_.size()) {
    const std::size_t part = window_.size();
    if (part > 0) bytes(data, part);
    data += part;
    size -= part;
    window_ = next_window();
  }
  bytes(data, size);
}

void serialise(Archive& archive, std::string& text) {
  text.resize(archive.length(text.size()));
  if (!text.empty()) archive.bytes(text.data(), text.size());
}

}  // namespace trundle
