#include "io/formats/checkpoint_file.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/location.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr std::string_view kFirstLine = "Trundle checkpoint\n";
constexpr std::size_t kWindow = 1 << 16;
constexpr std::size_t kChecksumBytes = sizeof(std::uint64_t);

}  // namespace

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path) : Archive(false), file_(path) {
  for (char letter : kFirstLine) (*this)(letter);
  (*this)(std::uint32_t{kCheckpointFormat});
}

void CheckpointWriter::write_window() {
  const std::string_view used(buffer_.data(), buffer_.size() - unused());
  checksum_.add(used);
  file_.write(used);
}

std::span<char> CheckpointWriter::next_window() {
  buffer_.empty() ? buffer_.resize(kWindow) : write_window();
  return buffer_;
}

void CheckpointWriter::commit(bool durable) {
  write_window();
  const auto sum = std::bit_cast<std::array<char, kChecksumBytes>>(checksum_.value());
  file_.write({sum.data(), sum.size()});
  durable ? file_.commit_to_disk() : file_.commit();
}

void CheckpointWriter::fail() const { throw std::logic_error("the state to be saved is not sound"); }

CheckpointReader::CheckpointReader(const std::filesystem::path& path)
    : Archive(true), file_(path), buffer_(kWindow) {
  std::string first_line(kFirstLine.size(), '\0');
  first_line.resize(file_.read(first_line));
  if (!kFirstLine.starts_with(first_line)) refuse({file_.name()}, "is not a checkpoint of Trundle's");

  const auto refuse_as_damaged = [&](std::string_view cause) {
    refuse({file_.name()}, fmt::format("is damaged: {}. Put back a copy, or start the run again", cause));
  };
  if (file_.size() < kFirstLine.size() + sizeof kCheckpointFormat + kChecksumBytes)
    refuse_as_damaged("it is cut short");
  const std::uint64_t end = file_.size() - kChecksumBytes, found = checksum_of(file_, 0, end);
  std::array<char, kChecksumBytes> stored{};
  file_.read(stored);
  if (std::bit_cast<std::uint64_t>(stored) != found) refuse_as_damaged("its checksum does not match");

  file_.seek(kFirstLine.size());
  to_come_ = end - kFirstLine.size();
  (*this)(format_);
  if (format_ == 0 || format_ > kCheckpointFormat) {
    refuse({file_.name()}, fmt::format("has format {}, from a later Trundle; this one reads formats up to {}",
                                       format_, kCheckpointFormat));
  }
}

std::span<char> CheckpointReader::next_window() {
  const std::size_t count = file_.read({buffer_.data(), std::min(kWindow, to_come_)});
  require(count > 0);
  to_come_ -= count;
  return {buffer_.data(), count};
}

// A RunError, because whatever was being read into is now spoilt.
void CheckpointReader::fail() const { throw RunError(located({file_.name()}, "does not fit this scene")); }

}  // namespace trundle
