#include "io/sdf/materials.hpp"

#include <fmt/format.h>

#include "collision/bounds.hpp"
#include "io/document/toml_writer.hpp"
#include "io/sdf/table_writer.hpp"
#include "model/materials.hpp"

namespace trundle::sdf {
namespace {

// Gazebo's implicit step bears any stiffness, but springs do not. At this one, in 1/s^2, weight sinks a link
// by 1 µm.
constexpr double kMostStiffnessPerMass = 1e7;

// The cause of a missing patch, and the XML that mends it.
std::string torsion_advice(const SurfaceParameters& own, const Contact& contact, double radius) {
  if (!contact.use_patch_radius) {
    return fmt::format(
        "its <surface_radius> is 0. Add <surface_radius>{}</surface_radius> to its <torsional>", radius);
  }
  if (own.surface_radius > 0) {
    return "its <patch_radius> is 0, and <surface_radius> is not in use. Add "
           "<use_patch_radius>false</use_patch_radius> to its <torsional>";
  }
  return fmt::format(
      "Gazebo's default <patch_radius> is 0. Add, say, "
      "<torsional><patch_radius>{:.2g}</patch_radius></torsional> "
      "to its <surface><friction>",
      radius / 10);
}

// Trundle's friction is the same in all directions. Gazebo's has `mu` along one and `mu2` across it.
void check_cross_friction(const Collision& one, const Collision& other, Report& report) {
  // From here on nothing slides either way, as on Gazebo's own ground with its 100 and 50.
  constexpr double kGrippingFriction = 10;
  const SurfaceParameters &a = one.surface, &b = other.surface;
  const auto differs = [&](double mu2_of_a, double mu2_of_b) {
    return std::min({mu2_of_a, mu2_of_b, kGrippingFriction}) != std::min({a.mu, b.mu, kGrippingFriction});
  };
  const auto ode_of = [](const Collision& side) { return side.element["surface"]["friction"]["ode"]; };
  const double across_a = a.mu2.value_or(a.mu), across_b = b.mu2.value_or(b.mu);
  if (differs(across_a, across_b)) {
    report.reject_part(ode_of(min(a.mu, across_a) < min(b.mu, across_b) ? one : other)["mu2"],
                       "a <mu2> that differs from <mu>, as friction is the same in all directions");
  } else if (differs(a.mu2.value_or(1), b.mu2.value_or(1))) {
    report.warn(ode_of(!a.mu2 && a.mu != 1 ? one : other)["mu"],
                "<mu> holds in all directions; for Gazebo to do the same, add an equal <mu2>");
  }
}

}  // namespace

MaterialSet::MaterialSet(const std::list<Link>& links) {
  gather(links, false);
  if (materials_.size() > Materials::kMost) gather(links, true);
  if (materials_.size() > Materials::kMost) {
    materials_[Materials::kMost].first->element.refuse(
        fmt::format("a world may have at most {} kinds of <surface> and mass", Materials::kMost));
  }
}

// With `rounds_masses`, masses between two powers of 2 share a material, which sinks by up to twice as much.
void MaterialSet::gather(const std::list<Link>& links, bool rounds_masses) {
  materials_.clear();
  std::map<std::pair<SurfaceParameters, double>, std::size_t> known;
  std::set<std::string> names;
  for (const Link& link : links) {
    const double mass = link.is_static ? kInfinity : link.inertial.mass;
    for (const Collision& collision : link.collisions) {
      const auto [entry, is_new] =
          known.try_emplace({collision.surface, rounds_masses ? std::logb(mass) : mass}, materials_.size());
      if (is_new) {
        std::string name = link.name;
        while (!names.insert(name).second) name = fmt::format("{}_{}", name, materials_.size() + 1);
        materials_.push_back({name, &collision, mass});
      }
      Material& material = materials_[index_[&collision] = entry->second];
      material.least_mass = min(material.least_mass, mass);
      if (link.is_ball() && !link.is_jointed) material.balls.push_back(&link);
    }
  }
}

void MaterialSet::write_materials(Node& root) const {
  for (const Material& material : materials_) {
    const SurfaceParameters& surface = material.first->surface;
    const Element source = material.first->element["surface"];
    TableWriter table(root, {"material", material.name}, source);
    if (surface.elastic_modulus == 0) continue;
    table.set("young", surface.elastic_modulus, source["contact"]["elastic_modulus"]);
    table.set("poisson", surface.poissons_ratio, source["contact"]["poissons_ratio"]);
  }
}

void MaterialSet::write_contacts(Node& root, Report& report) const {
  for (const Material& moving : materials_) {
    if (moving.least_mass == kInfinity) continue;
    for (const Material& other : materials_) {
      if (other.least_mass == kInfinity || &other >= &moving) write_contact(moving, other, root, report);
    }
    explain_endless_spin(moving, report);
  }
}

void MaterialSet::write_contact(const Material& moving, const Material& other, Node& root, Report& report) {
  const Element source = moving.first->element["surface"];
  const Contact contact = mix(moving.first->surface, other.first->surface);
  TableWriter table(root, {"contact", moving.name, other.name}, source);
  table.set("normal", contact.stiffness ? "linear" : "hertz");
  if (contact.stiffness) {
    // The reduced mass sets how quick the contact is, and so the step.
    const double cap = kMostStiffnessPerMass * moving.least_mass / (1 + moving.least_mass / other.least_mass);
    table.set("stiffness", *contact.stiffness);
    if (*contact.stiffness > cap) table.set("softened_stiffness", cap);
  }
  table.set("restitution", contact.restitution);
  if (contact.bounce_threshold > 0) table.set("bounce_threshold", contact.bounce_threshold);
  table.set("friction", contact.friction);
  table.set("twisting_friction", contact.twisting_friction);
  table.set("separate_twisting", true);
  if (contact.radius > 0)
    table.set(contact.use_patch_radius ? "patch_radius" : "surface_radius", contact.radius);
  check_cross_friction(*moving.first, *other.first, report);
  if (contact.restitution < min(moving.first->surface.restitution, other.first->surface.restitution))
    report.warn(source,
                "nothing bounces, as in Gazebo, until a <bounce> has a <threshold>, such as 0.01 m/s. "
                "Gazebo also needs a <max_vel> above the speed of the rebound");
}

// A coefficient of 0 is the user's wish, but a radius of 0 is usually a surprise.
void MaterialSet::explain_endless_spin(const Material& moving, Report& report) const {
  if (moving.balls.empty() || moving.first->surface.torsion == 0) return;
  for (const Material& ground : materials_) {
    const Contact contact = mix(moving.first->surface, ground.first->surface);
    if (ground.least_mass < kInfinity || ground.first->surface.torsion == 0 || contact.radius > 0) continue;
    const Link& ball = *moving.balls[0];
    const std::vector<std::string> key{"contact", moving.name, ground.name, "twisting_friction"};
    const std::string others =
        moving.balls.size() > 1 ? fmt::format(" and {} more", moving.balls.size() - 1) : "";
    return report.warn(
        moving.first->element["surface"],
        fmt::format("sphere {}{} would spin for ever on {}: torsional friction needs a contact patch, but "
                    "{}; or set patch_radius, and beside it {}",
                    quoted_text(ball.name), others, quoted_text(ground.name),
                    torsion_advice(moving.first->surface, contact, ball.collisions[0].radius),
                    dotted_key(key)),
        key);
  }
}

}  // namespace trundle::sdf
