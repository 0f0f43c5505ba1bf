#include "app/studies/sweep_files.hpp"

#include "app/studies/amounts.hpp"
#include "io/formats/csv_writer.hpp"

namespace trundle::studies {
namespace {

std::string header_row(const SweepHeader& header) {
  std::string text;
  for (const Axis& axis : header.keys) text += csv_cell(axis.label) + ",";
  for (const Axis& axis : header.measures) text += csv_cell(axis.label) + ",";
  return text + "error,warnings";
}

std::string warnings_of(const SweepRow& row) {
  std::string text;
  for (const std::string& warning : row.warnings) text += (text.empty() ? "" : " | ") + warning;
  return text;
}

void add_sweep_row(const SweepRow& row, CsvWriter& file) {
  for (const Value& value : row.values) {
    const auto* number = std::get_if<double>(&value.content());
    number != nullptr ? file.number(*number) : file.text(text_of(value));
  }
  for (const double number : row.measures) row.error.empty() ? file.number(number) : file.text("");
  file.text(row.error).text(warnings_of(row)).end_row();
}

page::Json sweep_page(const SweepHeader& header, std::span<const SweepRow> rows) {
  page::Json data{{"kind", "sweep"}};
  for (const Axis& axis : header.keys) data["keys"].push_back(axis.json());
  for (const Axis& axis : header.measures) data["measures"].push_back(axis.json());
  page::Json& shown_rows = data["rows"];
  for (const SweepRow& row : rows) {
    page::Json values, measures;
    for (std::size_t k = 0; k < row.values.size(); ++k) {
      const auto* number = std::get_if<double>(&row.values[k].content());
      values.push_back(number != nullptr ? page::Json(header.keys[k].shown(*number))
                                         : page::Json(text_of(row.values[k])));
    }
    for (std::size_t k = 0; k < row.measures.size(); ++k)
      measures.push_back(header.measures[k].shown(row.measures[k]));
    shown_rows.push_back(page::Json::array({values, measures, row.error, warnings_of(row)}));
  }
  return data;
}

}  // namespace

void write_sweep(const StudyFolder& folder, const SweepHeader& header, std::span<const SweepRow> rows) {
  write_whole_csv(folder.path() / "sweep.csv", header_row(header), [&](CsvWriter& file) {
    for (const SweepRow& row : rows) add_sweep_row(row, file);
  });
  folder.write_page("sweep.html", sweep_page(header, rows));
}

}  // namespace trundle::studies
