#include "language/law_files.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "io/formats/text_file.hpp"
#include "language/limits.hpp"
#include "language/source.hpp"

namespace trundle::lang {
namespace {

std::string shipped_source(const std::string& file, const Location& where) {
  std::string names;
  for (const LawFile& shipped : shipped_laws()) {
    if (shipped.name == file) return std::string(shipped.text);
    names += fmt::format("{}{}", names.empty() ? "" : ", ", shipped.name);
  }
  refuse(where,
         fmt::format("cannot read the law file '{}': there is no such file, and the shipped ones are {}",
                     file, names));
}

}  // namespace

std::string law_source(const std::string& file, const Location& where) {
  std::error_code error;
  if (!std::filesystem::exists(file, error) && !error) return shipped_source(file, where);
  return without_bom_and_returns(read_text_file(file, kMostSourceBytes));
}

}  // namespace trundle::lang
