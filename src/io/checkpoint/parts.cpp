#include "io/checkpoint/parts.hpp"

#include <fmt/format.h>

#include "core/location.hpp"
#include "trundle/errors.hpp"

namespace trundle {

Parts::Heading Parts::serialise_heading(Heading heading) {
  file_(heading);
  return heading;
}

Bytes Parts::next_chunk() {
  Bytes chunk(file_.length(0));
  if (!chunk.empty()) file_.bytes(chunk.data(), chunk.size());
  return chunk;
}

void Parts::serialise_body(const Access& access) {
  if (is_reading()) {
    ChunkReader reader([this] { return next_chunk(); });
    access(reader);
    return reader.finish();
  }
  ChunkWriter writer([this](std::span<const char> chunk) {
    file_.length(chunk.size());
    if (!chunk.empty())
      file_.bytes(const_cast<char*>(chunk.data()), chunk.size());  // A writer changes nothing.
  });
  access(writer);
  writer.finish();
}

void Parts::operator()(const std::string& name, std::uint32_t version, const Access& access) {
  const auto [found, found_version] = serialise_heading({name, version});
  if (found != name || found_version != version) {
    throw RunError(
        located({where_}, fmt::format("has the part {} in version {} where this Trundle reads {} in version "
                                      "{}; it comes from a later one",
                                      quoted_text(found), found_version, quoted_text(name), version)));
  }
  serialise_body(access);
}

bool Parts::cache(const std::string& name, std::uint32_t version, const Access& access) {
  const bool is_usable = serialise_heading({name, version}) == Heading(name, version);
  if (is_usable) serialise_body(access);
  while (!is_usable && !next_chunk().empty()) {
  }
  return is_usable;
}

}  // namespace trundle
