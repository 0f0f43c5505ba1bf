#include <cmath>

#include "io/formats/csv_writer.hpp"
#include "samples.hpp"
#include "scratch.hpp"

namespace trundle {

using Table = Scratch;

TEST_F(Table, ReadsTheSameHoweverItWasSaved) {
  const std::vector<std::string> forms{
      "1.5 2 3 0.25\n4 5 6 1\n",
      "1.5,2,3,0.25\r\n4,5,6,1",
      "1,5 2 3 0,25\r4 5 6 1\r",
      "Two beads\n2\n\nx y z r\n1.5 2 3 0.25  # the first\n// a comment\n4 5 6 1\n",
      "Two beads\n# x y z of each bead\n+1.5 2 3 2.5D-1\n4 5 6 1\n",
      "\xEF\xBB\xBFX;Y;Z;Radius;\n1,5;2;3;0,25;\n;;;;\n4;5;6;1;\n",
      "\"x\",\"y\",\"z\",\"d\"\n\"1,5\",\"2\",\"3\",\"0,5\"\n4, 5, 6, 2\n",
      "Radius[m]\tPosX[m] PosY[m] PosZ[m]\n 0.25 1.5 2 3\n 1 4 5 6\n",
      "r\tx\ty\tz\n0.25 1.5 2 3\n1 4 5 6\n",
      "x [m]  y (m)  z/m  particle_diameter_m\n1.5 2 3 0.5\n4 5 6 2\n",
      "id,x,y,z,r,other_density\n-,m,[m],,dm\n1,1.5,2,3,2.5,0\n2,4,5,6,10,0\n",
      "# Columns: diameter x y z\n0.5 1.5 2 3\n2 4 5 6\n",
      ",Points:0,Points:1,Points:2,radius,note\n0,1.5,2,3,0.25,\"two\nlines\"\n1,4,5,6,1,\n",
      utf16("x\ty\tz\tradius\tnote\r\n1.5\t2\t3\t0.25\t\r\n4\t5\t6\t1\ta b\r\n")};
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    const SphereFile file = spheres(form);
    EXPECT_EQ(file.position, (std::vector<Vec3>{{1.5, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(file.radius, (std::vector{0.25, 1.0}));
  }
}

TEST_F(Table, KeepsLinesMaterialsAndFlags) {
  const SphereFile file = spheres(kTable);
  EXPECT_EQ(file.line, (std::vector<std::uint32_t>{3, 4}));
  EXPECT_EQ(file.material_names, (std::vector<std::string>{"glass; soft", "steel"}));
  EXPECT_EQ(file.fixed, (std::vector<std::uint8_t>{0, 1}));
  EXPECT_TRUE(file.velocity.empty());
  EXPECT_TRUE(spheres("1 2 3\n").radius.empty());
}

TEST_F(Table, AColumnsOwnUnitComesBeforeTheFiles) {
  const SphereFile file =
      spheres("x,Y (MM),z,r,vx,vy,vz,wx [rpm],wy,wz,mass_g,density\n1,1,1,1,1,1,1,30,1,1,1,1\n", 0.01);
  EXPECT_EQ(file.position[0], (Vec3{0.01, 0.001, 0.01}));
  EXPECT_EQ(file.radius[0], 0.01);
  EXPECT_EQ(file.velocity[0].x, 0.01);
  EXPECT_DOUBLE_EQ(file.spin[0].x, kPi);
  EXPECT_EQ(file.spin[0].y, 1);
  EXPECT_EQ(file.mass[0], 0.001);
  EXPECT_EQ(file.density[0], 1);
}

TEST_F(Table, ResultsReadBackToTheSameBits) {
  const std::string header = "id,x,y,z,radius,mass,vx,vy,vz,wx,wy,wz,material,fixed";
  const std::vector<std::string> names{"a,b;c", "say \"so\"", " padded ", "=1+1",
                                       "'",     "two\nlines", "#1",       ""};
  const Vec3 awkward{0.1 + 0.2, -0.0, 4.9e-324};
  CsvWriter csv(folder / "final.csv", header);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::array cells{awkward.x, awkward.y, awkward.z}, negated{-awkward.x, -awkward.y, -awkward.z};
    csv.integer((std::uint64_t{1} << 62) - i)
        .numbers(cells)
        .number(1. / 3)
        .number(1e300)
        .numbers(negated)
        .numbers(cells);
    csv.text(names[i]).integer(i % 2).end_row();
  }
  csv.flush();
  const SphereFile file = read_sphere_file(folder / "final.csv", 1);
  EXPECT_EQ(file.material_names, names);
  EXPECT_EQ(file.id[1], (std::uint64_t{1} << 62) - 1);
  EXPECT_EQ(file.position[0], awkward);
  EXPECT_TRUE(std::signbit(file.position[0].y));
  EXPECT_EQ(file.velocity[0], -awkward);
  EXPECT_EQ(file.radius[0], 1. / 3);
  EXPECT_EQ(file.mass[0], 1e300);
  EXPECT_TRUE(spheres(header + "\n").position.empty());
}

TEST_F(Table, RefusesBadValuesAtTheirLine) {
  expect_spheres_refused({
      {"1 2 3 4\n1 2 3", "in:2: expected 4 values ('x y z radius'), but the row has 3; is it cut off?"},
      {"x,y,z\n1,2,3,4\n", "in:2: expected 3 values"},
      {"1 abc 3 4\n1 2 3 4\n", "in:1: column 'y' must be a number, but is 'abc'"},
      {"x,y,z\n1,,3\n", "in:2: column 'y' must be a number, but is empty"},
      {"1 2 nan 4\n", "in:1: column 'z' must be finite"},
      {"1,2,3\n#DIV/0!,2,3\n", "in:2: column 'x' must be a number, but is '#DIV/0!'"},
      {"id x y z\nmm mm mm\n1 2 3 4\n", "in:2: 'mm mm mm' is neither a sphere nor a unit for each column"},
      {"1 2 3 -4\n", "must be 0 or more"},
      {"x y z mass\n1 2 3 0\n", "must be above 0"},
      {"x y z fixed\n1 2 3 2\n", "must be 0, 1, true"},
      {"x y z type\n1 2 3 1.5\n", "must be a whole number"},
      {"id x y z\n7 1 2 3\n5 1 2 3\n7 1 2 3\n", "in:4: the id 7 is already used on line 2"},
      {"x,y,z,note\n1,2,3,a\n1,2,3,\"b\n", "in:3: a quote is never closed"},
      {"", "found no spheres"},
  });
}

TEST_F(Table, RefusesToGuess) {
  expect_spheres_refused({
      {"1 2 3 4 5\n", "add a header"},
      {"a b c size\n1 2 3 4\n", "in:1: 'a b c size' is neither a sphere nor a header"},
      {"# x y z diameter of each bead\n1 2 3 4\n", "in:2: expected 7 values"},
      {"x y z raduis\n1 2 3 4\n", "in:1: unknown column 'raduis'; did you mean 'radius'?"},
      {"x y z vx vy\n1 2 3 4 5\n", "no column gives the velocity along z"},
      {"x y z PosX\n1 2 3 4\n", "'x' and 'PosX' mean the same"},
      {"x y z r d\n1 2 3 4 2500\n", "twice the radius"},
      {"x[kg] y z\n1 2 3\n", "must be a length"},
      {"x[zorks] y z\n1 2 3\n", "in:1: column 'x[zorks]'"},
      {"x y z wx[Hz] wy wz\n1 2 3 4 5 6\n", "rpm or rad/s"},
      {"x;y;z\n1,250;2;3\n", "in:2: the comma in a number such as 1,250"},
      {"x;y;z\n1,5;2;3\n1.250;2;3\n", "in:2: a number has a comma here, but one has a point on line 3"},
  });
}

}  // namespace trundle
