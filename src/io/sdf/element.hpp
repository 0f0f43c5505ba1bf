// Checked reading of an SDF file's XML. Every refusal names the file, the line and the element.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <vector>

#include "io/document/field.hpp"

namespace trundle::sdf {

class Element;

/// A parsed file of XML. Its elements are valid while it lives.
class File {
 public:
  File(std::string text, std::filesystem::path path);

  /// That of its translation, if it has one.
  [[nodiscard]] Element root() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// 7 for SDF 1.7. Negative until the file is known to be SDF, or has been translated.
  [[nodiscard]] int minor_version() const { return minor_version_; }
  void set_minor_version(int minor) { minor_version_ = minor; }
  [[nodiscard]] Location location(std::ptrdiff_t offset) const;
  /// What the user wrote for a node, which may be one of the translation.
  [[nodiscard]] pugi::xml_node as_written(pugi::xml_node node) const;

 private:
  friend class Draft;

  std::filesystem::path path_;
  std::size_t size_;
  std::vector<std::ptrdiff_t> line_ends_;
  pugi::xml_document xml_, translation_;
  std::map<pugi::xml_node, pugi::xml_node> sources_;  // Of the translation's elements.
  int minor_version_ = -1;
};

inline constexpr int kNewestMinorVersion = 12;

/// The 7 of "1.7", or nothing unless the version is one that can be read.
std::optional<int> known_minor_version(std::string_view version);

/// An element, or the lack of one: that has no children and gives the defaults, at its parent's line.
class Element {
 public:
  Element() = default;
  Element(const File* file, pugi::xml_node node, pugi::xml_node place)
      : file_(file), node_(node), place_(place) {}

  explicit operator bool() const { return !node_.empty(); }
  [[nodiscard]] const File& file() const { return *file_; }
  [[nodiscard]] std::string_view tag() const { return node_.name(); }
  [[nodiscard]] Location where() const { return file_->location(file_->as_written(place_).offset_debug()); }
  [[noreturn]] void refuse(std::string_view cause) const;

  /// The first child with this tag.
  [[nodiscard]] Element operator[](const char* tag) const;
  /// Refuses the element if it lacks the child.
  [[nodiscard]] Element get(const char* tag) const;
  /// All children, or those with one tag.
  [[nodiscard]] std::vector<Element> children(std::string_view tag = {}) const;
  /// The first element within this, however deep, that is a command of xacro or has a ${...} to expand.
  [[nodiscard]] Element first_macro() const;

  [[nodiscard]] std::string attribute(const char* name) const { return node_.attribute(name).value(); }
  /// Names and values, as they were written.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> attributes() const;
  [[nodiscard]] bool flag_attribute(const char* name) const;
  /// Three numbers, or zeros if it is missing.
  [[nodiscard]] Vec3 vector_attribute(const char* name) const;
  /// The `name` attribute, which must be there.
  [[nodiscard]] std::string name() const;

  /// The element with all that it holds, without comments or the space between elements.
  [[nodiscard]] std::string xml() const;
  /// Without the space around it.
  [[nodiscard]] std::string text() const;
  /// Exactly `count` finite numbers.
  [[nodiscard]] std::vector<double> numbers(std::size_t count, Range range = Range::kAny) const;
  // An element that is missing or empty gives `otherwise`.
  [[nodiscard]] double number_or(double otherwise, Range range = Range::kAny) const;
  [[nodiscard]] Vec3 vector_or(const Vec3& otherwise, Range range = Range::kAny) const;
  [[nodiscard]] bool flag_or(bool otherwise) const;
  /// A number that may be infinite, or too large to hold.
  [[nodiscard]] double bound_or(double otherwise) const;

 private:
  friend class Draft;

  [[nodiscard]] std::vector<double> parse_numbers(const std::string& text, std::size_t count,
                                                  Range range) const;
  [[nodiscard]] double parse_number(std::string_view word, Range range) const;
  [[nodiscard]] bool parse_flag(std::string word) const;

  const File* file_ = nullptr;
  pugi::xml_node node_, place_;
};

}  // namespace trundle::sdf
