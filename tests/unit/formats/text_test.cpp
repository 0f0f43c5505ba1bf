#include "io/formats/line_reader.hpp"
#include "io/formats/text_file.hpp"
#include "scratch.hpp"

namespace trundle {

using Text = Scratch;
using namespace std::string_literals;

TEST_F(Text, BecomesUtf8WithoutAMark) {
  EXPECT_EQ(read_text_file(saved("\xEF\xBB\xBFx = 1\r\n"), 100), "x = 1\r\n");
  EXPECT_EQ(read_text_file(saved(utf16("x = 1")), 100), "x = 1");
  EXPECT_EQ(read_text_file(saved("\xFE\xFF\0\xB5\x20\xAC\xD8\x3C\xDF\xB1"s), 100), "\u00B5\u20AC\U0001F3B1");
  EXPECT_EQ(read_text_file(saved(""), 100), "");
}

TEST_F(Text, XmlIsInTheEncodingThatItDeclares) {
  const auto xml = [](const std::string& name) { return "<?xml version='1.0' encoding='" + name + "'?>"; };
  EXPECT_EQ(read_text_file(saved(xml("Windows-1252") + "\x80\xE9"), 100),
            xml("Windows-1252") + "\u20AC\u00E9");
  EXPECT_EQ(read_text_file(saved(xml("UTF-16") + "\u00E9"), 100), xml("UTF-16") + "\u00E9");
  EXPECT_TRUE(fails([&] { read_text_file(saved(xml("runes")), 100); }, "in:1: unknown encoding 'runes'"));
}

TEST_F(Text, CharactersSurviveTheBordersOfPieces) {
  std::string text, bytes = "\xFF\xFE";
  for (int i = 0; i < 70'000; ++i) {
    text += "a\U0001F3B1";
    bytes += "a\0\x3C\xD8\xB1\xDF"s;
  }
  EXPECT_TRUE(read_text_file(saved(text), 1 << 20) == text);
  EXPECT_TRUE(read_text_file(saved(bytes), 1 << 20) == text);
}

TEST_F(Text, WindowsLettersMatterOnlyWhereTheyAreUsed) {
  EXPECT_EQ(spheres("Sph\xE8res tamis\xE9s\nx;y;z;note\n1;2;3;cass\xE9\n").position,
            (std::vector<Vec3>{{1, 2, 3}}));
  expect_spheres_refused({{"x,y,z,material\n1,2,3,b\xE9ton\n", "save the file as UTF-8"},
                          {"x[\xB5m],y[\xB5m],z[\xB5m]\n1,2,3\n", "save the file as UTF-8"}});
}

TEST_F(Text, SaysWhyAFileCannotBeRead) {
  EXPECT_TRUE(fails([&] { read_text_file(folder / "absent", 9); }, "absent: there is no such file"));
  EXPECT_TRUE(fails([&] { read_text_file(folder, 9); }, "a folder"));
  const Refusals cases{
      {"0123456789", "it has 10 bytes, and the limit is 9"},
      {"abc\0d"s, "zero bytes"},
      {"\x1F\x8B...", "gunzip"},
      {"PK\3\4", "save it as CSV"},
      {"a\n\xE9 b", "in:2: a character on this line cannot be decoded; save the file as UTF-8"},
      {utf16("ab").substr(2), "save the file as UTF-8"},
      {utf16("a") + "b", "in:1: a character"},
      {utf16("a\n") + "\x01\xDC", "in:2: a character"}};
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
