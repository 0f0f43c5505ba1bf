#include "io/formats/ply_check.hpp"

#include <algorithm>

#include "core/location.hpp"
#include "io/formats/cells.hpp"

namespace trundle {
namespace {

double bytes_of_ply_type(std::string_view type) {
  if (type.ends_with("char") || type.ends_with("8")) return 1;
  if (type.ends_with("short") || type.ends_with("16")) return 2;
  return type == "double" || type.ends_with("64") ? 8 : 4;
}

}  // namespace

void check_ply_is_whole(std::string_view content, const std::string& file) {
  Cells words;
  std::uint32_t line = 0;
  const auto next_line = [&] {
    if (content.empty()) refuse({file, line}, "the file ends too soon; is it cut off?");
    const std::size_t end = std::min(content.find('\n'), content.size());
    const std::string_view text = content.substr(0, end);
    split_words(text.ends_with('\r') ? text.substr(0, end - 1) : text, words);
    content.remove_prefix(std::min(end + 1, content.size()));
    ++line;
  };
  const auto starts = [&](std::string_view word, std::size_t count) {
    return words.size() >= count && words[0] == word;
  };
  bool is_text = false, is_face = false;
  double items = 0, all_items = 0, least_bytes = 0;
  for (next_line(); !starts("end_header", 1); next_line()) {
    if (starts("format", 2)) is_text = words[1] == "ascii";
    if (starts("element", 3)) {
      is_face = words[1] == "face";
      all_items += items = parse_number(words[2]).value_or(-1);
      if (!(items >= 0)) refuse({file, line}, "an element needs a count");
    } else if (starts("property", 5) && words[4].starts_with("vertex_ind")) {
      least_bytes += items * (bytes_of_ply_type(words[2]) + 3 * bytes_of_ply_type(words[3]));
    } else if (starts("property", 3)) {
      least_bytes += items * bytes_of_ply_type(words[words[1] == "list" ? 2 : 1]);
    }
  }
  if (!is_text && least_bytes > static_cast<double>(content.size()))
    refuse({file}, "the file is shorter than its header promises; is it cut off?");
  for (; is_text && all_items > 0; all_items -= words.empty() ? 0 : 1) next_line();
  if (is_text && is_face && items > 0 &&
      static_cast<double>(words.size()) <= parse_number(words[0]).value_or(0))
    refuse({file, line}, "this face lacks corners; is the file cut off?");
}

}  // namespace trundle
