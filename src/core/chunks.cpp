#include "core/chunks.hpp"

#include <utility>

#include "trundle/errors.hpp"

namespace trundle {

std::span<char> ChunkWriter::next_window() {
  if (!buffer_.empty()) sink_(buffer_);
  buffer_.resize(chunk_);
  return buffer_;
}

void ChunkWriter::finish() {
  if (buffer_.size() > unused()) sink_(std::span(buffer_).first(buffer_.size() - unused()));
  sink_({});
}

void ChunkWriter::fail() const { throw RunError("the state is unsound, and cannot be written"); }

ChunkReader::ChunkReader(Bytes only)
    : ChunkReader([bytes = std::move(only)]() mutable { return std::exchange(bytes, {}); }) {}

std::span<char> ChunkReader::next_window() {
  buffer_ = source_();
  require(!buffer_.empty());
  return buffer_;
}

void ChunkReader::finish() { require(unused() == 0 && source_().empty()); }

// Messages come from this same program, so only what was read from a file can be wrong.
void ChunkReader::fail() const {
  throw InputError("the checkpoint is damaged: its parts do not fit together");
}

ChunkWriter::Sink appender(Bytes& bytes) {
  return [&bytes](std::span<const char> chunk) { bytes.insert(bytes.end(), chunk.begin(), chunk.end()); };
}

}  // namespace trundle
