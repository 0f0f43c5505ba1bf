#include "app/view/typed.hpp"

#include <fmt/format.h>

#include "io/formats/cells.hpp"

namespace trundle::view {

Node typed_value(std::string_view text) {
  if (const std::optional<double> number = parse_number(trimmed(text))) return {*number};
  return {std::string(trimmed(text))};
}

Node typed_values(std::string_view text) {
  const char separator = text.find(';') == std::string_view::npos ? ',' : ';';
  if (text.find(separator) == std::string_view::npos) return typed_value(text);
  Node::List items;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find(separator, begin), text.size());
    items.push_back(typed_values(text.substr(begin, end - begin)));
  }
  return {std::move(items)};
}

std::string typed_text(const Node& node) {
  if (const auto* number = std::get_if<double>(&node.value)) return fmt::format("{:.7g}", *number);
  if (const auto* text = std::get_if<std::string>(&node.value)) return *text;
  std::string text;
  for (const Node& item : std::get<Node::List>(node.value)) {
    if (!text.empty()) text += std::holds_alternative<Node::List>(item.value) ? "; " : ", ";
    text += typed_text(item);
  }
  return text;
}

}  // namespace trundle::view
