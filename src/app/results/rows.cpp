#include "app/results/rows.hpp"

#include "io/formats/csv_writer.hpp"
#include "systems/probes/probes.hpp"

namespace trundle {

std::string NamedRows::header() const {
  std::string text = "t,name";
  for (const std::string& column : columns) text += ',' + csv_cell(column);
  return text;
}

NamedRows body_rows(const RunView& run) {
  NamedRows rows{
      "bodies",
      {"x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "qw", "qx", "qy", "qz", "fx", "fy", "fz"}};
  for (std::size_t i = 0; i < run.state.bodies.size(); ++i) {
    const BodyState body = body_state(run, i);
    rows.add(body.name, body.position, body.velocity, body.spin, body.rotation, body.surface_force);
  }
  return rows;
}

NamedRows joint_rows(const RunView& run) {
  NamedRows rows{"joints", {"position", "speed", "effort", "fx", "fy", "fz", "tx", "ty", "tz"}};
  for (const JointReading& joint : run.state.joints) {
    rows.add(run.model.joints.all()[joint.joint].name, std::array{joint.position, joint.speed, joint.effort},
             to_public(joint.reaction.force), to_public(joint.reaction.torque));
  }
  return rows;
}

NamedRows surface_rows(const RunView& run, LoadMark& mark) {
  NamedRows rows{"surfaces",
                 {"fx", "fy", "fz", "tx", "ty", "tz", "power", "mean_fx", "mean_fy", "mean_fz", "mean_tx",
                  "mean_ty", "mean_tz", "mean_power"}};
  const LoadSums now = present_loads(run, false), means = take_mean_loads(run, mark, false);
  const auto numbers = [](const SurfaceSum& sum) {
    const auto& [force, torque] = sum.load;
    return std::array{force.x, force.y, force.z, torque.x, torque.y, torque.z, sum.power};
  };
  for (std::size_t k = 0; k < now.surfaces.size(); ++k)
    rows.add(run.model.surfaces[k].name, numbers(now.surfaces[k]), numbers(means.surfaces[k]));
  return rows;
}

NamedRows pose_rows(const RunView& run) {
  NamedRows rows{
      "poses", {"x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "qw", "qx", "qy", "qz", "bx", "by", "bz"}};
  for (const std::uint32_t k : run.state.surfaces.varying) {
    const SurfaceState surface = surface_state(run, k);
    rows.add(surface.name, surface.pivot, surface.velocity, surface.spin, surface.rotation, surface.belt);
  }
  return rows;
}

NamedRows outlet_rows(const RunView& run, bool by_material) {
  const Materials& materials = run.model.materials;
  const std::size_t first = Materials::kPlain + 1, named = materials.of_walkers() - first;
  const std::size_t end = first + (by_material && named > 1 ? named : 0);
  NamedRows rows{"outlets", {"count", "mass"}};
  for (std::size_t m = first; m < end; ++m) {
    for (const char* sum : {"count_", "mass_"}) rows.columns.push_back(sum + materials[m].name);
  }
  for (std::size_t k = 0; k < run.state.flow.outlets.size(); ++k) {
    const OutletTally& tally = run.state.flow.outlets[k];
    std::vector<double> values{static_cast<double>(tally.count), tally.mass};
    for (std::size_t m = first; m < end; ++m) {
      const Tally own = m < tally.by_material.size() ? tally.by_material[m] : Tally{};
      values.insert(values.end(), {static_cast<double>(own.count), own.mass});
    }
    rows.add(run.model.outlets[k].name, values);
  }
  return rows;
}

NamedRows probe_rows(const RunView& run) {
  NamedRows rows{"probes",
                 {"count", "mass", "solid_fraction", "vx", "vy", "vz", "sxx", "syy", "szz", "sxy", "sxz",
                  "syz", "coordination", "mixing", "slope"}};
  for (const ProbeReading& probe : read_probes(run)) {
    const Matrix3& stress = probe.stress;
    rows.add(run.model.measures.probes[rows.names.size()].name,
             std::array{static_cast<double>(probe.count), probe.mass, probe.solid_fraction},
             to_public(probe.velocity),
             std::array{stress.x.x, stress.y.y, stress.z.z, stress.x.y, stress.x.z, stress.y.z},
             std::array{probe.coordination, probe.mixing, probe.slope});
  }
  return rows;
}

std::vector<NamedRows> named_rows(const RunView& run, LoadMark& mark) {
  std::vector<NamedRows> tables;
  tables.push_back(body_rows(run));
  tables.push_back(joint_rows(run));
  tables.push_back(surface_rows(run, mark));
  tables.push_back(pose_rows(run));
  tables.push_back(outlet_rows(run));
  tables.push_back(probe_rows(run));
  return tables;
}

}  // namespace trundle
