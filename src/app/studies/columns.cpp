#include "app/studies/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/suggest.hpp"
#include "io/formats/cells.hpp"

namespace trundle::studies {
namespace {

// A column that is not listed can be measured all the same, and takes any unit.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kUnitsOfColumns{
    {{" t ", "s"},
     {" x y z ", "m"},
     {" vx vy vz ", "m/s"},
     {" wx wy wz ", "rad/s"},
     {" fx fy fz ", "N"},
     {" tx ty tz ", "J"},
     {" power ", "W"},
     {" mass ", "kg"},
     {" sxx syy szz sxy sxz syz ", "Pa"},
     {" slope ", "rad"},
     {" qw qx qy qz count solid_fraction coordination mixing ", ""}}};

bool is_among(const std::string& word, const std::vector<std::string>& words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

std::optional<Quantity> NamedColumn::unit() const {
  if (table == "joints" && slides) {
    if (column == "position") return parse_unit(*slides ? "m" : "rad");
    if (column == "speed") return parse_unit(*slides ? "m/s" : "rad/s");
    if (column == "effort") return parse_unit(*slides ? "N" : "J");
  }
  std::string_view plain = column;
  if (plain.starts_with("mean_")) plain.remove_prefix(plain.find('_') + 1);
  if (table == "outlets") plain = plain.substr(0, plain.find('_'));  // A material's name may follow.
  for (const auto& [names, text] : kUnitsOfColumns) {
    if (names.find(fmt::format(" {} ", plain)) != std::string_view::npos)
      return text.empty() ? Quantity{1} : parse_unit(text);
  }
  return std::nullopt;
}

Catalogue::Catalogue(const RunView& run) {
  LoadMark mark;
  tables_ = named_rows(run, mark);
  std::erase_if(tables_, [](const NamedRows& rows) { return rows.names.empty(); });
  for (const Joint& joint : run.model.joints.all()) sliders_[joint.name] = joint.type == JointType::kSlider;
}

// Without a name it is known only if all joints are alike.
std::optional<bool> Catalogue::slides(const std::string& joint) const {
  if (const auto found = sliders_.find(joint); found != sliders_.end()) return found->second;
  const auto count = std::ranges::count_if(sliders_, [](const auto& entry) { return entry.second; });
  return count == 0 || count == std::ssize(sliders_) ? std::optional(count > 0) : std::nullopt;
}

NamedColumn Catalogue::find(const std::string& dotted, const Location& where) const {
  const std::size_t dot = dotted.rfind('.');
  if (dot == std::string::npos || dot == 0)
    refuse(where, quoted_text(dotted) + " must be NAME.COLUMN, as in cue.x");
  return find(std::string(unquoted(std::string_view(dotted).substr(0, dot))), dotted.substr(dot + 1), where);
}

NamedColumn Catalogue::find(const std::string& name, const std::string& column, const Location& where) const {
  if (name.empty()) return find(only_name_with(column, where), column, where);
  std::vector<NamedColumn> found;
  std::vector<std::string> its_columns;
  for (const NamedRows& rows : tables_) {
    const bool is_qualified = name.starts_with(rows.table + ".") && !is_among(name, rows.names);
    const std::string own = is_qualified ? name.substr(rows.table.size() + 1) : name;
    if (!is_among(own, rows.names)) continue;
    its_columns.insert(its_columns.end(), rows.columns.begin(), rows.columns.end());
    if (column == "t" || is_among(column, rows.columns))
      found.push_back({rows.table, own, column, slides(own)});
  }
  if (its_columns.empty()) {
    std::vector<std::string> names;
    for (const NamedRows& rows : tables_) names.insert(names.end(), rows.names.begin(), rows.names.end());
    refuse(where,
           fmt::format("the results have no rows named {}; {}", quoted_text(name), suggestion(name, names)));
  }
  if (found.empty()) {
    refuse(where, fmt::format("unknown column {} of {}; {}", quoted_text(column), quoted_text(name),
                              suggestion(column, its_columns)));
  }
  if (found.size() > 1) {
    refuse(
        where,
        fmt::format("{0} has a column {1} in both {2}.csv and {3}.csv; write its name as {2}.{4} or {3}.{4}",
                    quoted_text(name), quoted_text(column), found[0].table, found[1].table, name));
  }
  return found[0];
}

std::string Catalogue::only_name_with(const std::string& column, const Location& where) const {
  std::vector<std::string> names;
  for (const NamedRows& rows : tables_) {
    if (is_among(column, rows.columns)) names.insert(names.end(), rows.names.begin(), rows.names.end());
  }
  if (names.size() != 1 || names[0].empty()) {
    refuse(where, fmt::format("needs a 'name', since {} things of the scene have a column {}", names.size(),
                              quoted_text(column)));
  }
  return names[0];
}

std::vector<NamedColumn> Catalogue::columns() const {
  std::vector<NamedColumn> all;
  for (const NamedRows& rows : tables_) {
    for (const std::string& column : rows.columns) {
      if (std::ranges::count(all, column, &NamedColumn::column) == 0)
        all.push_back({rows.table, "", column, slides("")});
    }
  }
  return all;
}

LastValues::LastValues(std::span<const NamedColumn> columns)
    : columns_(columns), values_(columns.size(), NAN) {
  for (std::size_t k = 0; k < columns.size(); ++k) by_name_.emplace(columns[k].name, k);
}

void LastValues::look(const RunView& run, bool is_row) {
  if (columns_.empty()) return;
  LoadMark between = mark_;
  for (const NamedRows& rows : named_rows(run, is_row ? mark_ : between)) {
    for (std::size_t row = 0; row < rows.names.size(); ++row) {
      for (auto [entry, end] = by_name_.equal_range(rows.names[row]); entry != end; ++entry) {
        const NamedColumn& wanted = columns_[entry->second];
        if (wanted.table != rows.table) continue;
        const auto column = std::ranges::find(rows.columns, wanted.column);
        if (wanted.column == "t") values_[entry->second] = time_of(run);
        if (column != rows.columns.end())
          values_[entry->second] = rows.row(row)[column - rows.columns.begin()];
      }
    }
  }
}

}  // namespace trundle::studies
