#include "io/formats/table_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/location.hpp"
#include "io/formats/cells.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

struct NoteWord {
  std::string text;  ///< In lower case.
  bool is_bracketed = false;
  bool follows_number = false;  ///< With only blanks between.
};

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

std::vector<NoteWord> note_words(std::string_view text) {
  constexpr std::string_view kBreaks = " \t,;:|=_#%\"'()[]{}";
  std::vector<NoteWord> words;
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(kBreaks, end)) != text.npos;) {
    const bool follows_number =
        end > 0 && is_decimal_digit(text[end - 1]) && text.find_first_not_of(" _", end) == start;
    end = std::min(text.find_first_of(kBreaks, start), text.size());
    const bool is_bracketed = start > 0 && end < text.size() &&
                              (text[start - 1] == '(' || text[start - 1] == '[') &&
                              (text[end] == ')' || text[end] == ']');
    words.push_back({lower_case(text.substr(start, end - start)), is_bracketed, follows_number});
    if (words.back().text.ends_with('.')) words.back().text.pop_back();
  }
  return words;
}

// Empty if the word, which is in lower case, does not spell a unit out.
std::string_view symbol_of(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 19> kSpelt{{{"metre", "m"},
                                                                                  {"meter", "m"},
                                                                                  {"kilometre", "km"},
                                                                                  {"kilometer", "km"},
                                                                                  {"centimetre", "cm"},
                                                                                  {"centimeter", "cm"},
                                                                                  {"millimetre", "mm"},
                                                                                  {"millimeter", "mm"},
                                                                                  {"micrometre", "um"},
                                                                                  {"micrometer", "um"},
                                                                                  {"micron", "um"},
                                                                                  {"nanometre", "nm"},
                                                                                  {"nanometer", "nm"},
                                                                                  {"inch", "in"},
                                                                                  {"inches", "in"},
                                                                                  {"feet", "ft"},
                                                                                  {"gram", "g"},
                                                                                  {"milligram", "mg"},
                                                                                  {"kilogram", "kg"}}};
  for (const auto& [spelt, symbol] : kSpelt) {
    if (word == spelt || (word.ends_with('s') && word.substr(0, word.size() - 1) == spelt)) return symbol;
  }
  return {};
}

// Unlike "in", "m" or "t", these are units wherever they stand.
bool can_only_be_unit(std::string_view word) {
  constexpr std::array<std::string_view, 14> kSymbols{"mm",      "cm",   "km",    "um",    "\u00b5m",
                                                      "\u03bcm", "nm",   "ft",    "m/s",   "rpm",
                                                      "deg/s",   "km/h", "g/cm3", "g/cm^3"};
  const std::string_view numerator = word.ends_with("/s") ? word.substr(0, word.size() - 2) : word;
  return std::ranges::count(kSymbols, word) + std::ranges::count(kSymbols, numerator) > 0 ||
         !symbol_of(word).empty();
}

bool announces_unit(std::string_view word) { return word == "unit" || word == "units" || word == "scale"; }

}  // namespace

std::optional<Quantity> written_unit(std::string_view text) {
  const std::string lower = lower_case(text);
  // Capitals say nothing about a unit's case, and nobody means megametres by MM or Mm.
  const bool ignores_case = text.find_first_of("abcdefghijklmnopqrstuvwxyz") == text.npos || lower == "mm";
  const std::string_view symbol = symbol_of(lower);
  try {
    return parse_unit(!symbol.empty() ? symbol : ignores_case ? std::string_view(lower) : text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<Quantity> stated_units(std::string_view text) {
  const std::vector<NoteWord> words = note_words(text);
  std::vector<Quantity> units;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto before = [&](std::size_t back) {
      return back <= i ? std::string_view(words[i - back].text) : "";
    };
    std::string_view word = words[i].text;
    if (word == "cgs") units.insert(units.end(), {parse_unit("cm"), parse_unit("g"), parse_unit("g/cm3")});
    // "1 unit = 1 mm" is no single length, and "hh:mm" no length at all.
    if ((words[i].follows_number && !announces_unit(before(2))) || before(1) == "hh") continue;
    if (word.find('/') == 1 && std::string_view("xyzrd").find(word[0]) != word.npos) word.remove_prefix(2);
    const bool is_announced = before(1) == "in" || announces_unit(before(1)) || words[i].is_bracketed;
    if (!is_announced && !can_only_be_unit(word)) continue;
    if (const std::optional<Quantity> unit = written_unit(word)) units.push_back(*unit);
  }
  return units;
}

bool speaks_of_diameters(std::string_view text) {
  const std::vector<NoteWord> words = note_words(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].text.starts_with("diamet") && words[i].text != "diam" && words[i].text != "dia") continue;
    const bool gives_one = (i > 0 && words[i - 1].follows_number) ||
                           (i + 1 < words.size() && is_decimal_digit(words[i + 1].text[0]));
    if (!gives_one) return true;
  }
  return false;
}

void refuse_other_units(const TableLine& note, const Quantity& assumed, const LineReader& lines) {
  // Windows saves the sign for micro as a byte that cannot be decoded.
  for (const NoteWord& word : note_words(note.text)) {
    if (assumed.dimension == dim::kLength && word.text == fmt::format("{}m", kUndecoded) &&
        !word.follows_number && !is_same_size(assumed.value, 1e-6)) {
      lines.refuse_at(note.number, quoted_text(word.text) + " may be the unit of the numbers");
    }
  }
  for (const Quantity& unit : stated_units(note.text)) {
    if (unit.dimension != assumed.dimension || is_same_size(unit.value, assumed.value)) continue;
    lines.refuse_at(note.number,
                    fmt::format("{} names a unit of {}, but the numbers would be read in units of {}; {}, or "
                                "take it off this line",
                                quoted_text(trimmed(note.text)), si_text(unit.value, unit.dimension),
                                si_text(assumed.value, assumed.dimension),
                                unit.dimension == dim::kLength ? "give it as 'unit' in the scene"
                                                               : "give it in the header"));
  }
}

}  // namespace trundle
