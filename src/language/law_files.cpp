#include "language/law_files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "language/limits.hpp"
#include "language/source.hpp"

namespace trundle::lang {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

[[noreturn]] void refuse_file(const std::string& file, const Location& where, std::string_view cause) {
  refuse(where, fmt::format("cannot read the law file '{}': {}", file, cause));
}

std::string shipped_source(const std::string& file, const Location& where) {
  std::string names;
  for (const LawFile& shipped : shipped_laws()) {
    if (shipped.name == file) return std::string(shipped.text);
    names += fmt::format("{}{}", names.empty() ? "" : ", ", shipped.name);
  }
  refuse_file(file, where, "there is no such file, and the shipped ones are " + names);
}

}  // namespace

std::string law_source(const std::string& file, const Location& where) {
  const std::unique_ptr<std::FILE, CloseFile> stream(std::fopen(file.c_str(), "rb"));
  if (!stream && errno == ENOENT) return shipped_source(file, where);
  if (!stream) refuse_file(file, where, std::generic_category().message(errno));

  std::string text(kMostSourceBytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stream.get()));
  if (std::ferror(stream.get()) != 0) refuse_file(file, where, std::generic_category().message(errno));
  if (text.size() > kMostSourceBytes)
    refuse_file(file, where, fmt::format("it is longer than {} bytes", kMostSourceBytes));
  return without_bom_and_returns(text);
}

}  // namespace trundle::lang
