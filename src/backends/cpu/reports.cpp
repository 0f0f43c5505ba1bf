// What the CPU backend tells between steps.
#include "backends/cpu/cpu_backend.hpp"

namespace trundle {

[[gnu::flatten]] SphereReport CpuBackend::report(std::size_t i) const {
  const Clump* clump = grains_.clump_of(i);
  const Vec3& position = grains_.position[i].xyz;
  const Motion whole = motion_now(i).first,
               now = clump != nullptr ? motion_at(position - clump->position, whole) : whole;
  const PeriodicCell& cell = model_.world.cell;
  // A clump is shown whole.
  const Vec3 shown =
      clump != nullptr ? position + (cell.wrap(clump->position) - clump->position) : cell.wrap(position);
  return {{grain_id(grains_.id[i]), to_public(shown), to_public(now.velocity), to_public(now.spin),
           grains_.radius(i), grains_.mass[i], grains_.is_fixed(i)},
          grains_.material(i),
          clump != nullptr};
}

// A range of ids at a time, since an order of all grains would set the run's peak of memory.
void CpuBackend::visit_by_id(const SphereVisitor& visit) const {
  constexpr std::size_t kSample = 1024, kSamplesInRange = 128;
  std::vector<std::uint64_t> sample;
  for (std::size_t i = 0; i < size(); i += size() / kSample + 1) sample.push_back(grains_.id[i]);
  std::ranges::sort(sample);
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  for (std::size_t k = 0; k < sample.size(); k += kSamplesInRange) {
    const std::uint64_t first = k == 0 ? 0 : sample[k];
    const std::uint64_t last =
        k + kSamplesInRange < sample.size() ? sample[k + kSamplesInRange] - 1 : UINT64_MAX;
    order.clear();
    for (std::uint32_t i = 0; i < size(); ++i) {
      if (!is_part(grains_.id[i]) && grains_.id[i] >= first && grains_.id[i] <= last)
        order.emplace_back(grains_.id[i], i);
    }
    std::ranges::sort(order);
    for (const auto& [id, i] : order) visit(report(i));
  }
}

double CpuBackend::depth_between(std::uint32_t first, std::uint32_t second) const {
  const Quad<double>&a = grains_.position[first], &b = grains_.position[second];
  return max(0.0, a.w + b.w - length(model_.world.cell.shortest(a.xyz - b.xyz)));
}

void CpuBackend::add_totals(Totals& totals) const {
  const Blocks& cuts = contacts_.cuts;
  std::vector<Totals> parts(cuts.count());
  workers_.for_each(parts.size(), [&](std::size_t b) {
    Totals part;
    for (std::uint32_t i = cuts.begin(b); i < cuts.end(b); ++i) {
      if (is_ghost(i) || !grains_.stands_for_grain(i)) continue;
      const auto [now, loss] = motion_now(i);
      add_grain_totals(model_, grains_, i, now, part);
      part.dissipated += loss;
    }
    pairs_->for_each_contact(b, [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      if (!counts_pair(i, j)) return;
      const PairLaw& pair = model_.materials.pair(grains_.material(i), grains_.material(j));
      add_contact(
          pair.energy(laws::reduced_radius(grains_.radius(i), grains_.radius(j)), depth_between(i, j)),
          history, part);
      add_overlap(depth_between(i, j), min(grains_.radius(i), grains_.radius(j)), part);
    });
    for (const NearParticle& near : contacts_.surfaces[b].near) {
      for (const SurfaceContact& contact : contacts_.surfaces[b].contacts_of(near)) {
        const PairLaw& pair =
            model_.materials.pair(grains_.material(near.particle), model_.surfaces[contact.surface].material);
        add_contact(pair.energy(contact.radius, contact.depth), contact.history, part);
        add_overlap(contact.depth, contact.radius, part);
      }
    }
    parts[b] = part;
  });
  for (const Totals& part : parts) trundle::add_totals(part, totals);
}

std::vector<ContactReport> CpuBackend::contact_reports() const {
  std::vector<ContactReport> reports;
  for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
    if (counts_pair(i, j)) reports.push_back(report_of_pair(model_, grains_, i, j, history));
  });
  for_each_touching([&](std::uint32_t i, std::span<const SurfaceContact> contacts) {
    for (const SurfaceContact& contact : contacts)
      reports.push_back(report_of(grains_.id[i], model_.world.cell.wrap(grains_.position[i].xyz), contact));
  });
  return reports;
}

std::optional<Collapse> CpuBackend::find_collapse() const {
  const auto name = [&](std::uint32_t i) { return "grain " + quoted_text(model_.grain_name(grains_.id[i])); };
  std::optional<Collapse> collapse;
  for_each_touching([&](std::uint32_t i, std::span<const SurfaceContact> contacts) {
    for (const SurfaceContact& contact : contacts) {
      if (!collapse && contact.stiffness_rate().collapsed)
        collapse = {name(i), "surface " + quoted_text(model_.surfaces[contact.surface].name)};
    }
  });
  if (collapse) return collapse;
  double deepest = 0;
  for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& /*history*/) {
    const double share = depth_between(i, j) / min(grains_.radius(i), grains_.radius(j));
    if (share <= deepest) return;
    deepest = share;
    collapse = {name(i), name(j)};
  });
  return collapse;
}

}  // namespace trundle
