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
      "id,x,y,z,r,other_density\n-,m,[m],m,dm\n1,1.5,2,3,2.5,0\n2,4,5,6,10,0\n",
      "# Columns: diameter x y z\n0.5 1.5 2 3\n2 4 5 6\n",
      ",Points:0,Points:1,Points:2,radius,note\n0,1.5,2,3,0.25,\"two\nlines\"\n1,4,5,6,1,\n",
      "\"Point ID\",Points_0,Points_1,Points_2,Points_Magnitude,radius\n0,1.5,2,3,3.9,0.25\n1,4,5,6,8.8,1\n",
      "#format x_y_z_r_matId\n1.5\t2\t3\t0.25\t0\n4\t5\t6\t1\t0\n",
      "note,x,y,z,r\n\"two\nlines\",1.5,2,3,0.25\n,4,5,6,1\n",
      "#format id_x_y_z_r\n7 1.5 2 3 0.25\n8 4 5 6 1\n",
      "# px py pz diameter\n1.5 2 3 0.5\n4 5 6 2\n",
      "x in m,y in m,z in m,r (metres),fx,fy,fz\n1.5,2,3,0.25,0,0,0\n4,5,6,1,0,0,0\n",
      "Beads of 2 mm diameter, at hh:mm\n1.5 2 3 0.25\n#7 8 9 1\n4 5 6 1\n",
      "label,x,y,z,r\nA,1.5,2,3,0.25\n# B,7,8,9,1\n#2,4,5,6,1\nTotal,5.5,7,9,1.25\n",
      "colour x y z r\n#ff0000 1.5 2 3 0.25\n#00ff00 4 5 6 1\n",
      "# share;x;y;z;r\n%1;1,5;2;3;0,25\n%2;4;5;6;1\n",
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
  const SphereFile file = spheres(
      "x,Y (MM),z,r,vx,vy,vz,wx [rpm],wy [rad/s],wz [1/s],mass_g,density\n1,1,1,1,1,1,1,30,1,1,1,1\n", 0.01);
  EXPECT_EQ(file.position[0], (Vec3{0.01, 0.001, 0.01}));
  EXPECT_EQ(file.radius[0], 0.01);
  EXPECT_EQ(file.velocity[0].x, 0.01);
  EXPECT_DOUBLE_EQ(file.spin[0].x, kPi);
  EXPECT_EQ(file.spin[0].y, 1);
  EXPECT_EQ(file.mass[0], 0.001);
  EXPECT_EQ(file.density[0], 1);
}

TEST_F(Table, VelocitiesHaveManyNames) {
  for (const std::string names : {"U:0,U:1,U:2", "u,v,w", "Velocity_0,Velocity_1,Velocity_2", "ux,uy,uz",
                                  "linear_velocity.x,linear_velocity.y,linear_velocity.z"}) {
    EXPECT_EQ(spheres("x,y,z," + names + "\n1,2,3,4,5,6\n").velocity, (std::vector<Vec3>{{4, 5, 6}}))
        << names;
  }
  EXPECT_EQ(spheres("x y z ux uy uz vx vy vz\n1 2 3 4 5 6 7 8 9\n").velocity, (std::vector<Vec3>{{7, 8, 9}}));
  EXPECT_TRUE(spheres("x y z u\n1 2 3 4\n").velocity.empty());
}

TEST_F(Table, NotesMustAgreeWithTheUnit) {
  for (const std::string note :
       {"# x y z r (all in mm)", "Positions in millimetres", "# x y z r\n# mm mm mm mm", "# units: MM",
        "x y z r  # mm", "# 1 unit = 1 mm"}) {
    const std::string table = note + "\n10 20 30 2\n";
    EXPECT_EQ(spheres(table, 0.001).radius, std::vector{0.002}) << note;
    EXPECT_TRUE(fails([&] { spheres(table); }, "give it as 'unit'")) << note;
    EXPECT_TRUE(fails([&] { spheres(table, 0.01); }, "give it as 'unit'")) << note;
  }
  expect_spheres_refused({{"1 2 3 4\n# all in inches\n", "in:2: '# all in inches' names a unit"},
                          {"Masses in g\nx y z m\n1 2 3 4\n", "give it in the header"},
                          {"# in \xB5m\n1 2 3 4\n", "save the file as UTF-8"}});
}

TEST_F(Table, RotationsAreOfLengthOneAndFollowTheirPortion) {
  std::string table = "id,x,y,z,qw,qx,qy,qz\n";
  for (int id = 0; id < 20; ++id)
    table += std::to_string(id) + (id % 2 == 0 ? ",0,0,0,0.6,0,0.8,0\n" : ",0,0,0,0,0.71,0,0.71\n");
  const SphereFile part = read_sphere_file(saved(table), {}, {1, 3});
  ASSERT_EQ(part.rotation.size(), part.id.size());
  ASSERT_TRUE(part.id.size() > 2 && part.id.size() < 20);
  for (std::size_t i = 0; i < part.id.size(); ++i) {
    EXPECT_EQ(part.rotation[i].w, part.id[i] % 2 == 0 ? 0.6 : 0);
    EXPECT_DOUBLE_EQ(part.rotation[i].v.z, part.id[i] % 2 == 0 ? 0 : std::sqrt(0.5));
  }
  EXPECT_TRUE(spheres("1 2 3\n").rotation.empty());
  expect_spheres_refused({{"x y z qx qy qz\n1 2 3 0 0 1\n", "in:1: a rotation needs all"},
                          {"x y z qw qx qy qz\n1 2 3 1 1 0 0\n", "in:2: qw, qx, qy and qz are no rotation"}});
}

TEST_F(Table, RefusesToDropWhatCouldMatter) {
  expect_spheres_refused({
      {"0,1,2,3\n10.5,20.5,30.5,0.5\n", "in:1: this row counts 0, 1"},
      {",0,1,2\n0,10,20,30\n", "in:1: this row counts 0, 1"},
      {"\"V1\" \"V2\" \"V3\"\n\"1\" 5 6 7\n", "suggests other columns"},
      {"# X1 X2 X3 d\n1 2 3 4\n", "in:1: '# X1 X2 X3 d' suggests other columns"},
      {"Centres and diameters\n1 2 3 4\n", "suggests other columns"},
      {"# radius x y z of each bead\n1 2 3 4\n", "expected 7 values"},
      {"n,x,y,z\n1,1,2,3\n#2,4,5,6\n", "in:3: this may be a sphere or a comment"},
      {"id,x,y,z\n#1,1,2,3\n", "in:2: this may be a sphere or a comment"},
      {"x,y,z\n1,2,3\n#WERT!,2,3\n", "in:3: column 'x' must be a number"},
      {"x [mm],y [mm],z [mm],radius\n1,2,3,4\n", "'x [mm]' has a unit, but 'radius' has none"},
      {"x_mm y_mm z_mm vx vy vz\n1 2 3 4 5 6\n", "but 'vx' has none"},
      {"x y z wx[rpm] wy wz\n1 2 3 4 5 6\n", "but 'wy' has none"},
      {"x y z vitesse_x vitesse_y vitesse_z\n1 2 3 4 5 6\n", "without vx, vy and vz"},
      {"x y z v1 v2 v3\n1 2 3 4 5 6\n", "without vx, vy and vz"},
      {"x y z fall[m/s]\n1 2 3 4\n", "without vx, vy and vz"},
      {"x y z size\n1 2 3 4\n", "without radius or diameter"},
      {"x y z r weight\n1 2 3 4 5\n", "without mass"},
      {"x y z unit\n1 2 3 mm\n", "give units in the header"},
      {"#format x_y_z_r_clumpId\n1 2 3 4 5\n", "joins spheres"},
  });
  EXPECT_EQ(spheres("0.0,1,2,3\n4,5,6,7\n").count, 2);
}

TEST_F(Table, ResultsReadBackToTheSameBits) {
  const std::string header = "id,x,y,z,radius,mass,vx,vy,vz,wx,wy,wz,material,fixed";
  const std::vector<std::string> names{"a,b;c",      "say \"so\"", " padded ", "=1+1", "'",
                                       "two\nlines", "#1",         "",         "\t=1", "'\t=1"};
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
