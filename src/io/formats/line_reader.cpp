#include "io/formats/line_reader.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/location.hpp"

namespace trundle {

bool LineReader::next() {
  line_ = {};
  std::size_t end = buffer_.find('\n', unread_);
  while (end == std::string::npos && buffer_.size() - unread_ <= kLongestLine && refill()) {
    end = buffer_.find('\n');
  }
  if (unread_ == buffer_.size()) return false;
  if (number_ == std::numeric_limits<std::uint32_t>::max())
    refuse("the file has more lines than can be counted");
  ++number_;
  line_ = std::string_view(buffer_).substr(unread_, end - unread_);
  if (line_.size() > kLongestLine)
    refuse(fmt::format("the line is longer than the limit of {} bytes", kLongestLine));
  unread_ = end == std::string::npos ? buffer_.size() : end + 1;
  return true;
}

// Drops what has been read and adds a piece in which every line ends in LF.
bool LineReader::refill() {
  buffer_.erase(0, unread_);
  unread_ = 0;
  std::size_t kept = buffer_.size();
  if (!source_.append_piece(buffer_)) return false;
  if (!after_return_ && buffer_.find('\r', kept) == std::string::npos) return true;
  for (const char c : std::string_view(buffer_).substr(kept)) {
    if (c != '\n' || !after_return_) buffer_[kept++] = c == '\r' ? '\n' : c;
    after_return_ = c == '\r';
  }
  buffer_.resize(kept);
  return true;
}

void LineReader::rewind() {
  source_.rewind();
  buffer_.clear();
  unread_ = 0;
  after_return_ = false;
  line_ = {};
  number_ = 0;
}

void LineReader::go_to(std::uint32_t number) {
  if (number <= number_) rewind();
  while (number_ < number) {
    if (!next()) refuse("the file became shorter while it was being read");
  }
}

void LineReader::refuse_at(std::uint32_t number, std::string_view message) const {
  if (message.find(kUndecoded) == std::string_view::npos) trundle::refuse({file().name(), number}, message);
  trundle::refuse({file().name(), number},
                  fmt::format("{}. A character here cannot be decoded; {}", message, kSaveAsUtf8));
}

}  // namespace trundle
