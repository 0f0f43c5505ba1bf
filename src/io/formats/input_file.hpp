#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace trundle {

/// The bytes of an ordinary file. Every failure is an InputError that names the file and the cause.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Fills `bytes`, or as much of it as the file has left, and returns how many were read.
  std::size_t read(std::span<char> bytes);
  void seek(std::uint64_t offset);

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[noreturn]] void fail(int error) const;

  std::string name_;
  std::uint64_t size_ = 0;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace trundle
