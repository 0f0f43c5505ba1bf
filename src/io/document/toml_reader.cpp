#include "io/document/toml_reader.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr std::size_t kDeepestKey = 32;

// toml++ limits the nesting of brackets, but a key with thousands of dots would overflow its stack.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  std::size_t line = 1, dots = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      ++line;
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      if (c == '\\' && quote == '"') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      quote = c == '#' ? '\n' : c;
    } else if (std::string_view("=,[(*/+").find(c) != std::string_view::npos) {
      dots = 0;
    } else if (c == '.' && ++dots >= kDeepestKey) {
      refuse({source, line}, fmt::format("a dotted key may have at most {} parts", kDeepestKey));
    }
  }
}

struct Converter {
  const std::string& source;
  bool has_lines;

  [[nodiscard]] Node convert(const toml::node& from) const {
    Node node{.where = {source, has_lines ? from.source().begin.line : 0}};
    if (const auto* table = from.as_table()) {
      node.value = convert(*table);
    } else if (const auto* array = from.as_array()) {
      Node::List& list = node.value.emplace<Node::List>();
      for (const toml::node& item : *array) list.push_back(convert(item));
    } else if (const auto* text = from.as_string()) {
      node.value = text->get();
    } else if (const auto* flag = from.as_boolean()) {
      node.value = flag->get();
    } else if (const auto* whole = from.as_integer()) {
      node.value = static_cast<double>(whole->get());
    } else if (const auto* number = from.as_floating_point()) {
      node.value = number->get();
    } else {
      refuse(node.where, "a scene takes no dates or clock times; write a time as \"90 s\"");
    }
    return node;
  }

  // toml++ sorts keys by name, but results list things as the scene does.
  [[nodiscard]] Node::Table convert(const toml::table& from) const {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, value] : from) entries.emplace_back(&key, &value);
    std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    Node::Table table;
    for (const auto& [key, value] : entries) {
      Node node = convert(*value);
      node.order = table.size();
      table.emplace(key->str(), std::move(node));
    }
    return table;
  }
};

std::string_view line_of(std::string_view text, std::size_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
    text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find_first_of("\r\n"));
}

Node parse(std::string_view text, const std::string& source, bool has_lines) {
  refuse_deep_keys(text, source);
  try {
    const toml::table table = toml::parse(text);
    return {Converter{source, has_lines}.convert(table), {source, 0}};
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    const std::string_view written = line_of(text, line);
    const bool has_value = written.find('=') != std::string_view::npos;
    const bool has_quotes = written.find('"') != std::string_view::npos;
    refuse({source, has_lines ? line : 0},
           fmt::format(
               "{} is not TOML: {}{}", quoted_text(written), error.description(),
               has_value && !has_quotes ? ". Names and values with units need quotes, as in \"5 cm\"" : ""));
  }
}

}  // namespace

Node parse_toml(std::string_view text, const std::string& source) { return parse(text, source, true); }

Node parse_assignment(std::string_view assignment) {
  const std::string source = "--set";
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    refuse({source}, fmt::format("{} must be KEY=VALUE, as in world.duration=2", quoted_text(assignment)));
  }
  try {
    return parse(assignment, source, false);
  } catch (const InputError&) {
    const std::string_view value = assignment.substr(equals + 1);
    if (value.empty() || value.find_first_of("[]{}\"'") != std::string_view::npos) throw;
    Node root{Node::Table{}, {source}};
    assign(root, split_key(assignment.substr(0, equals)), {std::string(value), {source}});
    return root;
  }
}

std::vector<std::string> split_key(std::string_view key) {
  std::vector<std::string> parts(1);
  bool in_quotes = false;
  for (const char c : key) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (c == '.' && !in_quotes) {
      parts.emplace_back();
    } else if (c != ' ' || in_quotes) {
      parts.back() += c;
    }
  }
  if (in_quotes || parts.size() > kDeepestKey || std::ranges::any_of(parts, &std::string::empty)) {
    refuse({}, fmt::format("{} is not a dotted key such as ball.cue.radius", quoted_text(key)));
  }
  return parts;
}

}  // namespace trundle
