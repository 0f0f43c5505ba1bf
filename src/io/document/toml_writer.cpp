#include "io/document/toml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/overloaded.hpp"

namespace trundle {
namespace {

using TableEntry = Node::Table::value_type;

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

std::string string_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\u{:04X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

std::string key_text(const std::string& key) {
  const bool is_bare = !key.empty() && std::ranges::all_of(key, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  });
  return is_bare ? key : string_text(key);
}

// The shortest digits that read back the same. TOML would take "-0" for the integer, which has no sign.
std::string number_text(double number) {
  return number == 0 && std::signbit(number) ? "-0.0" : fmt::format("{}", number);
}

std::string value_text(const Node& node);

std::string pair_text(const TableEntry& entry) {
  return key_text(entry.first) + " = " + value_text(entry.second);
}

std::string value_text(const Node& node) {
  return std::visit(Overloaded{[](const Node::Table& table) {
                                 std::string text;
                                 for (const TableEntry* entry : in_order(table))
                                   text += (text.empty() ? " " : ", ") + pair_text(*entry);
                                 return "{" + text + (text.empty() ? "}" : " }");
                               },
                               [](const Node::List& list) {
                                 std::string text;
                                 for (const Node& item : list)
                                   text += (text.empty() ? "" : ", ") + value_text(item);
                                 return "[" + text + "]";
                               },
                               [](double number) { return number_text(number); },
                               [](bool flag) { return std::string(flag ? "true" : "false"); },
                               [](const std::string& text) { return string_text(text); }},
                    node.value);
}

bool is_table(const TableEntry& entry) { return std::holds_alternative<Node::Table>(entry.second.value); }

// A table of nothing but tables only lends its name to their headers, as `ball` does to [ball.cue].
void add_sections(const std::string& header, const Node::Table& table, std::string& text) {
  if (!table.empty() && std::ranges::all_of(table, is_table)) {
    for (const TableEntry* entry : in_order(table))
      add_sections(header + "." + key_text(entry->first), std::get<Node::Table>(entry->second.value), text);
    return;
  }
  text += (text.empty() ? "[" : "\n[") + header + "]\n";
  for (const TableEntry* entry : in_order(table)) text += pair_text(*entry) + "\n";
}

}  // namespace

std::string toml_text(const Document& document) {
  std::string text;
  for (std::string warning : standing_warnings(document)) {
    std::ranges::replace_if(warning, is_control, '?');
    text += "# warning: " + warning + "\n";
  }
  const std::vector<const TableEntry*> entries = in_order(std::get<Node::Table>(document.root.value));
  for (const TableEntry* entry : entries) {
    if (!is_table(*entry)) text += pair_text(*entry) + "\n";
  }
  for (const TableEntry* entry : entries) {
    if (is_table(*entry))
      add_sections(key_text(entry->first), std::get<Node::Table>(entry->second.value), text);
  }
  return text;
}

std::string toml_value(const Node& node) { return value_text(node); }

std::string dotted_key(std::span<const std::string> path) {
  std::string text;
  for (const std::string& key : path) text += (text.empty() ? "" : ".") + key_text(key);
  return text;
}

}  // namespace trundle
