// Each part's contacts, as frames show them.
#include "solvers/steps/contact_reports.hpp"

#include "solvers/steps/stepper.hpp"

namespace trundle {
namespace {

// The fast path keeps no force of a single contact. But with no time elapsed, the laws give the last step's
// again.
Vec3 last_force(const PairLaw& pair, const laws::Touch<double>& touch, laws::History<double> history) {
  laws::NormalSpring<double> spring = pair.spring(touch.radius, touch.depth, touch.closing_speed);
  if (pair.features.cohesion) laws::add_cohesion(pair.law, touch, history.shear_stiffness, spring);
  const auto force = laws::elastic_contact(pair.law, pair.features, touch, spring, 0.0, history);
  return force.elastic * touch.normal + force.lossy;
}

}  // namespace

ContactReport report_of_pair(const Model& model, const Particles& grains, std::uint32_t first,
                             std::uint32_t second, const laws::History<double>& history) {
  const PeriodicCell& cell = model.world.cell;
  const Sphere a = sphere_of(grains, first), b = sphere_of(grains, second);
  const Vec3 start = cell.wrap(a.position), offset = cell.shortest(a.position - b.position);
  const auto touch =
      laws::touch_of_spheres(a.side(), b.side(), normalized(offset), depth_between(cell, a, b), 0.0);
  return {start,
          start - offset,
          last_force(model.materials.pair(a.material, b.material), touch, history),
          touch.normal,
          grains.id[first],
          grains.id[second]};
}

void SurfaceContacts::add_reports(std::uint64_t id, const Vec3& centre,
                                  std::vector<ContactReport>& reports) const {
  for (const LoggedContact& contact : contacts_)
    reports.push_back(report_of_surface_contact(id, centre, contact));
}

void Balls::add_contact_reports(std::vector<ContactReport>& reports) const {
  for (std::size_t i = 0; i < size(); ++i)
    states_[i].surfaces.add_reports(balls_[i].id, model_.world.cell.wrap(balls_[i].position), reports);
}

void BallPairs::add_contact_reports(std::vector<ContactReport>& reports) const {
  const PeriodicCell& cell = model_.world.cell;
  for (const Pair& pair : pairs_) {
    if (pair.depth == 0) continue;
    const Vec3 start = cell.wrap(balls_.all()[pair.ball].position);
    const Vec3 offset = cell.shortest(start - other_of(pair).position);
    const auto add = [&](const Vec3& force, const Vec3& normal) {
      reports.push_back({start, start - offset, force, normal, pair.ids.first, pair.ids.second});
    };
    if (pair.is_plain) add(pair.force, normalized(offset));
    for (const Point& point : pair.points) add(point.force, point.normal);
  }
}

void CpuBackend::add_contact_reports(std::vector<ContactReport>& reports) const {
  const PeriodicCell& cell = model_.world.cell;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    pairs_->for_each_contact(block,
                             [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
                               reports.push_back(report_of_pair(model_, grains_, i, j, history));
                             });
    for (const auto& [i, surfaces, close] : blocks_[block].near)
      surfaces.add_reports(grains_.id[i], cell.wrap(grains_.position[i].xyz), reports);
  }
}

ContactList Stepper::contact_list() const {
  ContactList of_grains = grains_->contact_list();
  std::vector<ContactReport> reports;
  ball_pairs_.add_contact_reports(reports);
  balls_.add_contact_reports(reports);
  return {of_grains.size + reports.size(),
          [first = std::move(of_grains), rest = std::move(reports)](std::size_t i) {
            return i < first.size ? first.at(i) : rest[i - first.size];
          }};
}

}  // namespace trundle
