#include "io/sdf/element.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>
#include <sstream>

namespace trundle::sdf {

std::optional<int> known_minor_version(std::string_view version) {
  for (int minor = 0; minor <= kNewestMinorVersion; ++minor) {
    if (version == fmt::format("1.{}", minor)) return minor;
  }
  return std::nullopt;
}

File::File(std::string text, std::filesystem::path path) : path_(std::move(path)), size_(text.size()) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
      line_ends_.push_back(static_cast<std::ptrdiff_t>(i));
  }
  const pugi::xml_parse_result result =
      xml_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result)
    trundle::refuse(location(result.offset), fmt::format("this is not XML: {}", result.description()));
  if (const Element second(this, xml_.document_element().next_sibling(), xml_.last_child()); second)
    second.refuse("a file may have only one root element");
}

Element File::root() const {
  const pugi::xml_node root = (sources_.empty() ? xml_ : translation_).document_element();
  return {this, root, root};
}

Location File::location(std::ptrdiff_t offset) const {
  const auto lines_before = std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin();
  return {path_.string(), static_cast<std::size_t>(lines_before) + 1};
}

pugi::xml_node File::as_written(pugi::xml_node node) const {
  const auto found = sources_.find(node);
  return found == sources_.end() ? node : found->second;
}

void Element::refuse(std::string_view cause) const {
  trundle::refuse(where(), fmt::format("<{:.60}>: {}", file_->as_written(place_).name(), cause));
}

Element Element::operator[](const char* tag) const {
  const pugi::xml_node child = node_.child(tag);
  return {file_, child, child.empty() ? place_ : child};
}

Element Element::get(const char* tag) const {
  const Element child = (*this)[tag];
  if (!child) refuse(fmt::format("needs <{}>", tag));
  return child;
}

std::vector<Element> Element::children(std::string_view tag) const {
  std::vector<Element> found;
  for (const pugi::xml_node child : node_) {
    if (child.type() == pugi::node_element && (tag.empty() || tag == child.name()))
      found.emplace_back(file_, child, child);
  }
  return found;
}

Element Element::first_macro() const {
  const pugi::xml_node found = node_.find_node([](pugi::xml_node node) {
    const auto is_unexpanded = [](pugi::xml_attribute each) {
      return std::strstr(each.value(), "${") != nullptr;
    };
    return std::string_view(node.name()).starts_with("xacro:") || !node.find_attribute(is_unexpanded).empty();
  });
  return {file_, found, found};
}

std::vector<std::pair<std::string, std::string>> Element::attributes() const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const pugi::xml_attribute each : node_.attributes()) found.emplace_back(each.name(), each.value());
  return found;
}

bool Element::flag_attribute(const char* name) const {
  return !attribute(name).empty() && parse_flag(attribute(name));
}

Vec3 Element::vector_attribute(const char* name) const {
  if (attribute(name).empty()) return {};
  const std::vector<double> values = parse_numbers(attribute(name), 3, Range::kAny);
  return {values[0], values[1], values[2]};
}

std::string Element::name() const {
  constexpr std::size_t kLongestName = 200;
  std::string name = attribute("name");
  if (name.empty()) refuse("needs a name, as in name=\"ball\"");
  if (name.size() > kLongestName) refuse(fmt::format("a name may have at most {} bytes", kLongestName));
  return name;
}

std::string Element::xml() const {
  std::ostringstream text;
  node_.print(text, "", pugi::format_raw);
  return text.str();
}

std::string Element::text() const {
  constexpr const char* kSpace = " \t\r\n";
  std::string text;
  for (const pugi::xml_node piece : node_) text += piece.value();  // Comments cut it into pieces.
  text.erase(text.find_last_not_of(kSpace) + 1);
  return text.erase(0, text.find_first_not_of(kSpace));
}

double Element::parse_number(std::string_view word, Range range) const {
  const std::string_view digits = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
    const char* advice = word.find_first_of("${") != std::string_view::npos ? "; expand the template first"
                         : word.find(',') != std::string_view::npos
                             ? "; put spaces between numbers and a point before decimals"
                             : "";
    refuse(fmt::format("{} is not a finite number{}", quoted_text(word), advice));
  }
  if (range == Range::kPositive && value <= 0) refuse(fmt::format("must be above 0, but is {}", value));
  if (range == Range::kNotNegative && value < 0) refuse(fmt::format("must be 0 or more, but is {}", value));
  if (range == Range::kZeroToOne && (value < 0 || value > 1))
    refuse(fmt::format("must be between 0 and 1, but is {}", value));
  return value;
}

std::vector<double> Element::parse_numbers(const std::string& text, std::size_t count, Range range) const {
  std::vector<double> values;
  std::istringstream words(text);
  for (std::string word; words >> word;) values.push_back(parse_number(word, range));
  if (values.size() != count)
    refuse(fmt::format("must have {} number{}, but has {}", count, count == 1 ? "" : "s", values.size()));
  return values;
}

std::vector<double> Element::numbers(std::size_t count, Range range) const {
  return parse_numbers(text(), count, range);
}

double Element::bound_or(double otherwise) const {
  const std::string word = text();
  double value = 0;
  const char* last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, value);
  const bool is_huge = error == std::errc::result_out_of_range && word.find('-', 1) == std::string::npos;
  if (end != last || !(is_huge || std::isinf(value))) return number_or(otherwise);
  return (word.starts_with('-') ? -1 : 1) * std::numeric_limits<double>::infinity();
}

double Element::number_or(double otherwise, Range range) const {
  return text().empty() ? otherwise : numbers(1, range)[0];
}

Vec3 Element::vector_or(const Vec3& otherwise, Range range) const {
  if (text().empty()) return otherwise;
  const std::vector<double> values = numbers(3, range);
  return {values[0], values[1], values[2]};
}

bool Element::parse_flag(std::string word) const {
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word != "true" && word != "1" && word != "false" && word != "0")
    refuse(fmt::format("{} must be true, false, 1 or 0", quoted_text(word)));
  return word == "true" || word == "1";
}

bool Element::flag_or(bool otherwise) const { return text().empty() ? otherwise : parse_flag(text()); }

}  // namespace trundle::sdf
