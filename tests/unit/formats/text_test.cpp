#include "io/formats/line_reader.hpp"
#include "io/formats/text_file.hpp"
#include "scratch.hpp"

namespace trundle {

using Text = Scratch;
using namespace std::string_literals;

TEST_F(Text, BecomesUtf8WithoutAMark) {
  EXPECT_EQ(read_text_file(saved("\xEF\xBB\xBFx = 1\r\n"), 100), "x = 1\r\n");
  EXPECT_EQ(read_text_file(saved(utf16("x = 1").substr(2)), 100), "x = 1");
  EXPECT_EQ(read_text_file(saved("\xFE\xFF\0\xB5\x20\xAC\xD8\x3C\xDF\xB1"s), 100), "\u00B5\u20AC\U0001F3B1");
  EXPECT_EQ(read_text_file(saved(""), 100), "");
}

TEST_F(Text, SaysWhyAFileCannotBeRead) {
  EXPECT_TRUE(fails([&] { read_text_file(folder / "absent", 9); }, "absent: there is no such file"));
  EXPECT_TRUE(fails([&] { read_text_file(folder, 9); }, "a folder"));
  const Refusals cases{{"0123456789", "it has 10 bytes, and the limit is 9"},
                       {"abc\0d"s, "zero bytes"},
                       {"\x1F\x8B...", "gunzip"},
                       {"PK\3\4", "save it as CSV"},
                       {utf16("a") + "b", "cut off"},
                       {utf16("a") + "\x01\xDC", "damaged"}};
  for (const auto& one : cases) EXPECT_TRUE(fails([&] { read_text_file(saved(one.first), 9); }, one.second));
}

TEST_F(Text, LinesSurviveTheBordersOfPieces) {
  constexpr int kLines = 70'000;  // Of three bytes, so that pieces end at every place in a line.
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    std::string text;
    for (int i = 0; i < kLines; ++i) text += "a" + ending;
    LineReader lines(saved(text + "last"));
    while (lines.next() && lines.text() == "a") continue;
    EXPECT_EQ(lines.text(), "last");
    EXPECT_EQ(lines.number(), kLines + 1);
    EXPECT_FALSE(lines.next());
  }
}

TEST_F(Text, AnEndlessLineIsRefused) {
  LineReader lines(saved(std::string(2 * LineReader::kLongestLine, '1')));
  EXPECT_TRUE(fails([&] { lines.next(); }, "in:1: the line is longer"));
}

}  // namespace trundle
