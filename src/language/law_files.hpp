#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/location.hpp"

namespace trundle::lang {

struct LawFile {
  std::string_view name;  ///< Such as "drag.trait".
  std::string_view text;
};

/// The files of laws/, as they were when the library was built.
std::span<const LawFile> shipped_laws();

/// The text of the file at that path or, if there is none, of the shipped file of that name. `where` is the
/// place that names the file.
std::string law_source(const std::string& file, const Location& where = {});

}  // namespace trundle::lang
