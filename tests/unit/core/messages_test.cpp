#include <gtest/gtest.h>

#include "core/location.hpp"
#include "core/suggest.hpp"

namespace trundle {

TEST(Suggest, FindsSlipsAndLongerForms) {
  const std::vector<std::string> known{"friction", "young", "density"};
  EXPECT_EQ(nearest_word("frition", known), "friction");
  EXPECT_EQ(nearest_word("Densiyt", known), "density");
  EXPECT_EQ(nearest_word("youngs_modulus", known), "young");
  EXPECT_EQ(suggestion("colour", known), "choose from friction, young, density");
}

TEST(Location, LeavesOutWhatIsUnknown) {
  EXPECT_EQ(located({"a.toml", 3}, "bad"), "a.toml:3: bad");
  EXPECT_EQ(located({"--set", 0}, "bad"), "--set: bad");
  EXPECT_EQ(located({}, "bad"), "bad");
}

TEST(Location, QuotedTextIsOneShortLine) {
  EXPECT_EQ(quoted_text("a\nb"), "'a?b'");
  EXPECT_EQ(quoted_text(std::string(1000, 'x')), "'" + std::string(60, 'x') + "...'");
}

}  // namespace trundle
