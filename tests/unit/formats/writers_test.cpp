#include "io/formats/csv_writer.hpp"
#include "io/formats/output_file.hpp"
#include "io/formats/vtk_writer.hpp"
#include "scratch.hpp"

namespace trundle {
namespace {

using Writers = Scratch;

/// The values of an array in a .vtp file, found as a reader would: by its offset into the appended data.
template <class T>
std::vector<T> array_in(const std::string& file, const std::string& name) {
  const std::size_t attribute = file.find("offset=\"", file.find("Name=\"" + name + '"'));
  const std::size_t start = file.find("\n_") + 2 + std::stoul(file.substr(attribute + 8, 20));
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, &file.at(start), sizeof bytes);
  std::vector<T> values(bytes / sizeof(T));
  std::memcpy(values.data(), &file.at(start + sizeof bytes), bytes);
  return values;
}

Vec3 along_x(std::size_t i) { return {0.1 * i, 0, 1}; }

}  // namespace

TEST_F(Writers, FailuresNameTheFileAndTheCause) {
  EXPECT_TRUE(fails<RunError>([&] { const OutputFile file(folder / "absent" / "a"); },
                              "a: cannot write the file: No such"));
  OutputFile full("/dev/full");
  full.write("a");
  EXPECT_TRUE(fails<RunError>([&] { full.flush(); }, "/dev/full: cannot write the file: the disk is full"));
}

TEST_F(Writers, AnAtomicFileAppearsOnlyOnCommit) {
  AtomicOutputFile(saved("old")).write("abandoned");
  EXPECT_FALSE(std::filesystem::exists(folder / "in.part"));
  AtomicOutputFile file(folder / "in");
  const std::string content(200'000, 'n');
  file.write(content);
  EXPECT_EQ(content_of("in"), "old");
  file.commit();
  EXPECT_EQ(content_of("in"), content);
}

TEST_F(Writers, CsvHasShortNumbersSafeTextAndWholeRows) {
  {
    CsvWriter csv(folder / "a.csv", "a,b,c");
    csv.number(0.1).number(-2).integer(3).end_row();
    csv.text("cue").text("a,\"b\"").text("=A1").end_row();
    csv.text("\t=A1").text(" \r\n@b").text(" a").end_row();
    csv.number(1);
  }
  EXPECT_EQ(content_of("a.csv"),
            "a,b,c\n0.1,-2,3\ncue,\"a,\"\"b\"\"\",'=A1\n\"'\t=A1\",\"' \r\n@b\",\" a\"\n");
}

TEST_F(Writers, VtpHoldsEveryValue) {
  constexpr std::size_t kPoints = 2500;  // More than two of the writer's blocks.
  VtpWriter(kPoints, along_x)
      .scalars("a<b", [](std::size_t i) { return 0.5 * i; })
      .integers("id", [](std::size_t i) { return i + 7; })
      .write(folder / "a.vtp");
  const std::string file = content_of("a.vtp");
  EXPECT_EQ(array_in<Vec3>(file, "position").at(kPoints - 1), along_x(kPoints - 1));
  EXPECT_EQ(array_in<double>(file, "a&#60;b").at(1024), 512);
  EXPECT_EQ(array_in<std::int64_t>(file, "id").size(), kPoints);
  EXPECT_EQ(array_in<std::int32_t>(file, "offsets").back(), kPoints);
}

TEST_F(Writers, VtpHoldsTriangles) {
  VtpWriter(4, along_x, 2, [](std::uint32_t i) {
    return VtpWriter::Corners{0, i + 1, i + 2};
  }).write(folder / "a.vtp");
  const std::string file = content_of("a.vtp");
  EXPECT_NE(file.find("NumberOfPolys=\"2\""), std::string::npos);
  EXPECT_EQ(array_in<std::uint32_t>(file, "connectivity"), (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(array_in<std::int32_t>(file, "offsets"), (std::vector{3, 6}));
}

TEST_F(Writers, PvdListsTimesAndParts) {
  write_pvd(folder / "a.pvd", std::vector<PvdEntry>{{0.25, 1, "a&b", "frames/0.vtp"}});
  EXPECT_NE(
      content_of("a.pvd").find(R"(<DataSet timestep="0.25" part="1" name="a&#38;b" file="frames/0.vtp"/>)"),
      std::string::npos);
}

}  // namespace trundle
