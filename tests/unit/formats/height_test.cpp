#include "io/formats/height_file.hpp"
#include "scratch.hpp"

namespace trundle {

using Heights = Scratch;

TEST_F(Heights, ReadTheSameHoweverTheyWereSaved) {
  for (const char* form :
       {"0.0,1,2\n3,4,5.5\n", "Field 7\n;;\n0,0;1;2;\n\n3;4;5,5\n", "  0.0  1  2 \n  3  4  5.5 \n",
        "# in m\n0.0\t1\t2\t# north\n3\t4\t5.5\t# south\n", "NODATA_value -9999\n0.0 1 2\n3 4 5.5\n"}) {
    const HeightGrid grid = read_height_table(saved(form));
    EXPECT_EQ(grid.columns, 3) << form;
    EXPECT_EQ(grid.heights, (std::vector{0., 1., 2., 3., 4., 5.5})) << form;
  }
  EXPECT_EQ(read_height_table(saved("0 1 2\n0 1 2\n")).rows(), 2);
}

TEST_F(Heights, NoRowOrColumnIsGainedOrLost) {
  const Refusals cases{
      {"0,1,2\n5.5,6,7\n8,9,9\n", "in:1: this row counts 0, 1"},
      {",0,1\n0,6,7\n1,9,9\n", "in:1: this row counts 0, 1"},
      {"0,5.5\n1,6\n2,7\n3,8\n", "the first column counts the rows"},
      {"5,6,\n7,8,\n", "every row ends in an empty cell"},
      {"5\t6\t\n7\t8\t\n", "every row ends in an empty cell"},
      {"\t5\t6\n\t7\t8\n", "in:1: '' is not a height"},
      {"5 6 #N/A\n7 8 #N/A\n", "in:1: '#N/A' is not a height"},
      {",\n5,6\n7,8\n", "in:1: every cell of this row is empty"},
      {"5,6\n,\n7,8\n", "in:2: every cell of this row is empty"},
      {"5\t6\n7\t8\n\t\n", "in:3: every cell of this row is empty"},
      {"NODATA_value -9999\n5 6 7\n8 -9999 9\n", "in:3: '-9999' marks a height that is missing"},
      {"# x y z\n0 0 5\n1 0 6\n", "in:1: this is a list of points"},
      {"# heights in mm\n5 6\n7 8\n", "in:1: '# heights in mm' names a unit"}};
  for (const auto& one : cases)
    EXPECT_TRUE(fails([&] { read_height_table(saved(one.first)); }, one.second)) << one.first;
}

}  // namespace trundle
