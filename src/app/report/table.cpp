#include "app/report/table.hpp"

#include <fstream>
#include <limits>
#include <utility>

#include "core/location.hpp"
#include "io/formats/cells.hpp"

namespace trundle::report {
namespace {

constexpr std::size_t kMostDoubles = 40'000;

bool is_text(const std::string& column) {
  return column == "name" || column == "a" || column == "b" || column == "outlet";
}

// In people.csv these are blank for one who did not.
bool is_event(const std::string& column) { return column == "arrived" || column == "left"; }

template <class T>
page::Json column_json(const std::vector<double>& values, std::size_t column, std::size_t width) {
  std::vector<T> numbers;
  numbers.reserve(values.size() / width);
  for (std::size_t i = column; i < values.size(); i += width) numbers.push_back(static_cast<T>(values[i]));
  return {{"bits", 8 * sizeof(T)}, {"data", page::base64(page::bytes_of(numbers))}};
}

// Rows as they stand in the file. A name in quotes may hold line breaks, and the last row may be half
// written.
class Rows {
 public:
  explicit Rows(const std::filesystem::path& path) : where_{path.string()}, file_(path, std::ios::binary) {
    if (!file_) refuse(where_, "cannot be read");
  }

  bool next(std::string& row) {
    if (!std::getline(file_, row)) return false;
    ++where_.line;
    while (row.find('"') != std::string::npos && std::ranges::count(row, '"') % 2 == 1 &&
           std::getline(file_, more_)) {
      row += '\n' + more_;
      ++where_.line;
    }
    if (row.ends_with('\r')) row.pop_back();
    return !file_.eof();
  }

  void add(const std::string& row, const NameFilter& is_wanted, Table& table) {
    const std::vector<std::string>& columns = table.columns();
    if (!split_cells(row, ',', cells_) || cells_.size() != columns.size())
      refuse(where_, "does not have one cell for each column");
    if (columns.size() > 1 && columns[1] == "name" && !is_wanted(cell_text(cells_[1]))) return;
    while (are_text_.size() < columns.size()) are_text_.push_back(is_text(columns[are_text_.size()]) ? 1 : 0);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (are_text_[k] != 0) {
        table.text(cell_text(cells_[k]));
      } else if (const std::optional<double> number = parse_number(cells_[k])) {
        table.number(*number);
      } else if (cells_[k].empty() && is_event(columns[k])) {
        table.number(std::numeric_limits<double>::quiet_NaN());
      } else {
        refuse(where_, quoted_text(cells_[k]) + " is not a number");
      }
    }
  }

 private:
  Location where_;
  std::ifstream file_;
  std::string more_;
  Cells cells_;
  std::vector<char> are_text_;  // By column.
};

void drop_every_other_time(Table& table) {
  std::size_t times = 0;
  std::optional<double> last;
  table.filter([&](std::span<const double> row) {
    if (std::exchange(last, row[0]) != row[0]) ++times;
    return times % 2 == 1;
  });
}

// The count of times is not known before the end, so the stride doubles whenever the table is full.
void read_thinned(Rows& rows, std::size_t most_rows, const NameFilter& is_wanted, TableExtract& extract) {
  std::string row, time;
  std::vector<std::string> of_time;  // Its strings are used again, so only the first `held` count.
  std::size_t held = 0, index = 0;
  const auto take = [&] {
    for (std::size_t i = 0; i < held; ++i) rows.add(of_time[i], is_wanted, extract.table);
  };
  while (rows.next(row)) {
    if (const std::string_view cell = std::string_view(row).substr(0, row.find(',')); cell != time) {
      if (held > 0 && index++ % extract.stride == 0) take();
      if (extract.table.size() > most_rows && index > extract.stride) {
        drop_every_other_time(extract.table);
        extract.stride *= 2;
      }
      time = cell;
      held = 0;
    }
    if (held == most_rows) continue;
    if (held == of_time.size()) of_time.emplace_back();
    of_time[held++].swap(row);
  }
  take();
}

}  // namespace

Table::Table(std::string_view header) {
  Cells cells;
  split_cells(header, ',', cells);
  for (const std::string_view cell : cells) columns_.push_back(cell_text(cell));
}

Table& Table::number(double value) {
  values_.push_back(value);
  return *this;
}

Table& Table::numbers(std::span<const double> values) {
  values_.insert(values_.end(), values.begin(), values.end());
  return *this;
}

Table& Table::text(const std::string& value) {
  return number(static_cast<double>(texts_.try_emplace(value, texts_.size()).first->second));
}

void Table::filter(const std::function<bool(std::span<const double>)>& is_kept) {
  std::vector<double> kept;
  for (std::size_t i = 0; i < values_.size(); i += columns_.size()) {
    const std::span<const double> row(&values_[i], columns_.size());
    if (is_kept(row)) kept.insert(kept.end(), row.begin(), row.end());
  }
  values_ = std::move(kept);
}

page::Json Table::json() const {
  std::vector<std::string> texts(texts_.size());
  for (const auto& [value, index] : texts_) texts[index] = value;
  page::Json table{{"texts", texts}};
  for (std::size_t k = 0; k < columns_.size(); ++k) {
    const bool is_time = columns_[k] == "t" || columns_[k].starts_with("t_") || is_event(columns_[k]);
    table["columns"][columns_[k]] = is_time || values_.size() <= kMostDoubles
                                        ? column_json<double>(values_, k, columns_.size())
                                        : column_json<float>(values_, k, columns_.size());
  }
  return table;
}

TableExtract read_table(const std::filesystem::path& path, std::size_t most_values,
                        const NameFilter& is_wanted) {
  Rows rows(path);
  std::string row;
  if (!rows.next(row) || trimmed(row).empty()) refuse({path.string()}, "has no header");
  TableExtract extract{Table(row)};
  const std::size_t most_rows = most_values / extract.table.columns().size();
  if (extract.table.columns()[0] == "t") {
    read_thinned(rows, most_rows, is_wanted, extract);
    return extract;
  }
  while (!extract.is_cut && rows.next(row)) {
    extract.is_cut = extract.table.size() == most_rows;
    if (!extract.is_cut) rows.add(row, is_wanted, extract.table);
  }
  return extract;
}

}  // namespace trundle::report
