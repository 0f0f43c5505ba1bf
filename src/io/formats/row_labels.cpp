#include "io/formats/row_labels.hpp"

#include <algorithm>

namespace trundle {
namespace {

bool starts_with_a_digit(std::string_view label) { return label.find_first_of("0123456789") == 0; }

}  // namespace

bool may_be_labelled_row(std::string_view line) {
  line = trimmed(line);
  if (!is_comment(line) || line.find_first_of(" \t") == line.find_first_not_of("#%/")) return false;
  line.remove_prefix(std::min(line.find_first_not_of("#%/"), line.size()));
  return count_numbers(filled_cells(line, separator_of_row(line))) >= 3;
}

bool RowLabels::admit(const Cells& row) {
  if (row.empty() || field_ == SphereField::kMaterial) {
    has_plain_[0] = true;
    return true;
  }
  const std::string_view label = trimmed(unquoted(row[0]));
  const bool is_number = starts_with_a_digit(label);
  constexpr std::array<std::string_view, 6> kSums{"total", "totals", "grand total", "sum", "mean", "average"};
  if (!is_number && !label.starts_with('-') && std::ranges::count(kSums, lower_case(label)) > 0) return false;
  has_plain_[is_number ? 1 : 0] = true;
  return true;
}

bool RowLabels::split_marked_row(Cells& cells) {
  const std::string_view line = trimmed(lines_.text());
  const bool holds_text = field_ == SphereField::kIgnored || field_ == SphereField::kMaterial;
  if ((!holds_text && field_ != SphereField::kId) || !may_be_labelled_row(line)) return false;
  if (!holds_text) refuse_doubt(lines_.number());
  const std::string_view rest = line.substr(line.find_first_not_of("#%/"));
  if (!split_cells(rest, separator_, cells) || cells.empty()) refuse_doubt(lines_.number());
  marked_line_[starts_with_a_digit(rest) ? 1 : 0] = lines_.number();
  cells[0] = {line.begin(), cells[0].end()};
  return true;
}

void RowLabels::check() const {
  for (std::size_t kind = 0; kind < 2; ++kind) {
    if (has_plain_[kind] && marked_line_[kind] != 0) refuse_doubt(marked_line_[kind]);
  }
}

void RowLabels::refuse_doubt(std::uint32_t line) const {
  lines_.refuse_at(
      line,
      "this may be a sphere or a comment; put a space after the mark that starts it to leave it out, "
      "or remove the mark to have it read");
}

}  // namespace trundle
