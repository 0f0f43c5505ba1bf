#include "app/results/tables.hpp"

#include <fstream>

#include "app/results/bodies.hpp"
#include "app/results/people.hpp"

namespace trundle {
namespace {

// A ball among grains has impacts without number, and a curve takes thirty times the room of a row.
constexpr std::uint64_t kMostImpactCurves = 2000;

Vector load_position(const BodyState& body, const Vec3& offset) {
  const auto [w, x, y, z] = body.rotation;
  return to_public(from_public(body.position) + rotate(Quaternion{w, {x, y, z}}, offset));
}

CsvWriter growing(const std::filesystem::path& folder, const std::string& name, std::string_view header,
                  Bookmark& bookmark) {
  bookmark.tables.try_emplace(name);
  return {folder / name, header, Existing::kContinue};
}

// Columns are only ever added at the end.
std::size_t columns_to_write(const std::filesystem::path& path, const NamedRows& rows) {
  std::ifstream file(path, std::ios::binary);
  std::string header;
  if (!std::getline(file, header) || header == rows.header() || header.find('"') != std::string::npos)
    return rows.columns.size();
  return std::min<std::size_t>(rows.columns.size(), std::ranges::count(header, ',') - 1);
}

void write_rows(double time, const NamedRows& rows, std::size_t columns, CsvWriter& file) {
  std::vector<char> is_count(columns);
  for (std::size_t c = 0; c < columns; ++c) is_count[c] = rows.columns[c].starts_with("count") ? 1 : 0;
  for (std::size_t k = 0; k < rows.names.size(); ++k) {
    const std::span<const double> row = rows.row(k);
    file.number(time).text(rows.names[k]);
    for (std::size_t c = 0; c < columns; ++c)
      is_count[c] != 0 ? file.integer(static_cast<std::uint64_t>(row[c])) : file.number(row[c]);
    file.end_row();
  }
}

void add_final_rows(const Model& model, const RunView& run, CsvWriter& file) {
  const auto write = [&](const SphereReport& sphere) {
    file.integer(sphere.id).numbers(sphere.position).number(sphere.radius).number(sphere.mass);
    file.numbers(sphere.velocity).numbers(sphere.spin).text(model.materials[sphere.material].name);
    file.integer(sphere.fixed ? 1 : 0).end_row();
  };
  const std::span<const Body> balls = run.state.bodies.all;
  std::size_t next_ball = 0;
  const auto write_balls_up_to = [&](std::uint64_t id) {
    for (; next_ball < balls.size() && balls[next_ball].id <= id; ++next_ball) {
      if (!balls[next_ball].solid) write(body_report(run, next_ball));
    }
  };
  run.particles.visit_by_id([&](const SphereReport& grain) {
    write_balls_up_to(grain.id);
    write(grain);
  });
  write_balls_up_to(UINT64_MAX);
}

}  // namespace

Tables::Tables(const RunView& run, const std::filesystem::path& folder, Bookmark& bookmark)
    : bookmark_(bookmark),
      totals_(growing(folder, "totals.csv", kTotalColumns, bookmark)),
      loads_(growing(folder, "loads.csv", "t,name,x,y,z", bookmark)),
      impacts_(growing(folder, "impacts.csv",
                       "t_touch,t_release,a,b,approach_speed,separation_speed,peak_depth,peak_force",
                       bookmark)),
      impact_curves_(growing(folder, "impact_curves.csv", kCurveColumns, bookmark)),
      walkers_(growing(folder, "walkers.csv", kWalkerColumns, bookmark)) {
  LoadMark unused;
  for (const NamedRows& rows : named_rows(run, unused)) {
    const std::string name = rows.table + ".csv";
    const std::size_t columns = columns_to_write(folder / name, rows);
    named_.push_back({growing(folder, name, rows.header(), bookmark), columns});
  }
}

void Tables::add_rows(const RunView& run) {
  const double time = time_of(run);
  auto table = named_.begin();
  for (const NamedRows& rows : named_rows(run, bookmark_.loads_at_row)) {
    write_rows(time, rows, table->columns, table->file);
    ++table;
  }
  for (std::size_t i = 0; i < run.state.bodies.all.size(); ++i) {
    const Body& body = run.state.bodies.all[i];
    if (body.load_offset)
      loads_.number(time)
          .text(body.name)
          .numbers(load_position(body_state(run, i), *body.load_offset))
          .end_row();
  }
  for (const auto& [ball, heading, turn_rate, speed, forward_force, side_force] : walker_reports(run)) {
    walkers_.number(time).text(run.state.bodies.all[ball].name);
    walkers_.numbers(std::array{heading, turn_rate, speed, forward_force, side_force}).end_row();
  }
  const Totals totals = totals_of(run);
  totals_.number(time).integer(totals.spheres).integer(totals.contacts);
  totals_
      .numbers(std::array{totals.kinetic, totals.potential, totals.elastic, totals.dissipated, totals.work})
      .end_row();
  // Often enough to watch a slow run, and seldom enough not to hold up a quick one.
  if (std::chrono::steady_clock::now() - flushed_ > std::chrono::milliseconds(100)) flush();
}

void Tables::add_impacts(std::span<const Impact> impacts) {
  for (const Impact& impact : impacts) {
    impacts_.number(impact.t_touch).number(impact.t_release).text(impact.a).text(impact.b);
    impacts_.numbers(
        std::array{impact.approach_speed, impact.separation_speed, impact.peak_depth, impact.peak_force});
    impacts_.end_row();
    if (++bookmark_.impacts > kMostImpactCurves) continue;
    for (const auto& [t, depth, force] : impact.curve) {
      impact_curves_.integer(bookmark_.impacts).numbers(std::array{t, depth, force}).end_row();
    }
  }
}

void Tables::flush() {
  for (NamedTable& table : named_) table.file.flush();
  for (CsvWriter* file : {&totals_, &loads_, &impacts_, &impact_curves_, &walkers_}) file->flush();
  flushed_ = std::chrono::steady_clock::now();
}

void write_final_spheres(const std::filesystem::path& folder, const Model& model, const RunView& run) {
  write_whole_csv(folder / "final.csv", "id,x,y,z,radius,mass,vx,vy,vz,wx,wy,wz,material,fixed",
                  [&](CsvWriter& file) { add_final_rows(model, run, file); });
  write_final_clumps(folder, run);
  write_people(folder, model, run.state);
}

}  // namespace trundle
