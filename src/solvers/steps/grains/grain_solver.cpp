#include "solvers/steps/grains/grain_solver.hpp"

#include <algorithm>
#include <utility>

#include "core/erase_at.hpp"

namespace trundle {

CpuBackend::CpuBackend(const Model& model, Particles grains, const Workers& workers)
    : model_(model),
      workers_(workers),
      grains_(std::move(grains)),
      cuts_(grains_.size()),
      blocks_(cuts_.count()),
      pairs_(GrainPairs::make(model, grains_, workers)),
      loads_(pairs_->loads()) {}

void CpuBackend::add_load(std::size_t i, const Load& load) {
  Load sum = loads_.get(i);
  loads_.set(i, sum += load);
}

Speeds CpuBackend::move(const Clock& clock, Ledger& ledger) {
  workers_.for_each(blocks_.size(),
                    [&](std::size_t b) { blocks_[b].moved = pairs_->move(b, clock, blocks_[b].plans); });
  Speeds speeds;
  for (const Block& block : blocks_) {
    speeds.include(block.moved.speeds);
    ledger.dissipated += block.moved.dissipated;
  }
  return speeds;
}

void CpuBackend::wrap_into_cell(Ledger& ledger) {
  std::vector<double> works(cuts_.count());
  workers_.for_each(works.size(), [&](std::size_t b) {
    const PeriodicCell cell = model_.world.cell;
    double work = 0;
    for (std::uint32_t i = cuts_.begin(b); i < cuts_.end(b); ++i) {
      Vec3& position = grains_.position[i].xyz;
      if (cell.holds(position)) continue;
      const Vec3 wrapped = cell.wrap(position);
      if (!grains_.is_fixed(i) && !is_ghost(i))
        work -= grains_.mass[i] * dot(model_.world.gravity, wrapped - position);
      position = wrapped;
    }
    works[b] = work;
  });
  for (const double work : works) ledger.work += work;
}

void CpuBackend::rebuild_neighbours(const StepContext& context, double skin, Ledger& ledger) {
  if (size() == 0 && removed_.empty()) return;
  cuts_ = Blocks(size());
  if (model_.world.cell.repeats()) wrap_into_cell(ledger);
  grid_.build(grains_.position, skin, model_.world.cell, workers_);
  const std::vector<std::uint32_t> after_removal = places_after_removal();
  const std::span places = removed_.empty() ? grid_.places() : after_removal;
  removed_.clear();
  returning_.clear();
  if (!ghosts_.empty()) mark_ghosts(std::span(grid_.places()).last(ghosts_.size()));
  pairs_->rebuild_neighbours(grid_, places, skin, std::span(is_ghost_).first(ghosts_.empty() ? 0 : size()));
  loads_ = pairs_->loads();
  std::vector<NearSurface> before = take_near(places);
  blocks_.resize(cuts_.count());
  if (!context.surfaces.empty()) find_faces(context, skin, std::move(before));
}

std::vector<std::uint32_t> CpuBackend::places_after_removal() const {
  std::vector<std::uint32_t> places;
  if (removed_.empty()) return places;
  auto kept = grid_.places().begin();
  auto gone = removed_.begin();
  for (std::uint32_t i = 0; i < size() + removed_.size(); ++i) {
    const bool is_gone = gone != removed_.end() && *gone == i;
    places.push_back(is_gone ? kGone : *kept++);
    if (is_gone) ++gone;
  }
  for (const auto& [before, again] : returning_) places[before] = places[again];
  return places;
}

std::vector<CpuBackend::NearSurface> CpuBackend::take_near(std::span<const std::uint32_t> places) {
  std::vector<NearSurface> before;
  for (Block& block : blocks_) {
    for (NearSurface& near : block.near) before.push_back({places[near.grain], std::move(near.surfaces)});
    block.near.clear();
  }
  std::ranges::sort(before, {}, &NearSurface::grain);
  return before;
}

void CpuBackend::find_faces(const StepContext& context, double skin, std::vector<NearSurface> before) {
  workers_.for_each(blocks_.size(), [&](std::size_t b) {
    std::vector<Face> faces;
    for (std::uint32_t i = cuts_.begin(b); i < cuts_.end(b); ++i) {
      if (grains_.is_fixed(i) || grains_.radius(i) == 0 || is_ghost(i)) continue;
      context.surfaces.find_faces(grains_.position[i].xyz, grains_.radius(i) + skin, faces);
      if (!faces.empty()) context.surfaces.drop_passed(grains_.id[i], faces);
      if (faces.empty()) continue;
      NearSurface& near = blocks_[b].near.emplace_back(NearSurface{i});
      const auto old = std::ranges::lower_bound(before, i, {}, &NearSurface::grain);
      if (old != before.end() && old->grain == i) near.surfaces = std::move(old->surfaces);
      near.surfaces.faces = faces;
    }
  });
}

std::vector<Encounter> CpuBackend::find_near(std::span<const Body> balls, double skin) {
  std::vector<Encounter> near;
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    if (balls[i].radius == 0) continue;
    grid_.for_each_near(balls[i].position, balls[i].radius + skin, [&](std::uint32_t grain) {
      near.push_back({i, grain});
    });
  }
  return near;
}

StiffnessRate CpuBackend::touch(const StepContext& context) {
  StiffnessRate all = pairs_->touch(context.clock.elapsed());
  workers_.for_each(blocks_.size(), [&](std::size_t b) {
    pairs_->receive(b);
    StiffnessRate stiffness_rate;
    std::vector<NearSurface>& near = blocks_[b].near;
    for (std::size_t k = 0; k < near.size(); ++k) {
      if (k + 4 < near.size()) {
        near[k + 4].close.prefetch_list();
        near[k + 4].surfaces.prefetch_contact();
      }
      if (k + 2 < near.size()) near[k + 2].close.prefetch_triangles();
      auto& [i, surfaces, close] = near[k];
      const Sphere grain = sphere(i);
      const std::span<const Face> faces = close.among(surfaces.faces, context.surfaces, grain);
      if (faces.empty() && surfaces.contacts().empty()) continue;
      Load load = loads_.get(i);
      stiffness_rate.include(surfaces.touch(context, grain, faces, load, nullptr));
      loads_.set(i, load);
    }
    blocks_[b].stiffness_rate = stiffness_rate;
  });
  for (const Block& block : blocks_) all.include(block.stiffness_rate);
  return all;
}

double CpuBackend::plan(const StepContext& context, Ledger& power) {
  if (context.surfaces.empty()) return 0;
  workers_.for_each(blocks_.size(), [&](std::size_t b) {
    Block& block = blocks_[b];
    block.plans.clear();
    Ledger own_power;
    for (auto& [i, surfaces, close] : block.near) {
      if (surfaces.contacts().empty()) continue;
      const Sphere grain = sphere(i);
      if (surfaces.has_persistent()) {
        Load load = loads_.get(i);
        Motion next = kicked(grain, load, model_.world.gravity, context.clock.kick());
        surfaces.resist(context, grain, load, next);
        block.plans.push_back({i, next});
        loads_.set(i, load);
      }
      own_power.add(surfaces.power(context, grain));
    }
    block.ledger = own_power;
  });
  for (const Block& block : blocks_) power.add(block.ledger);
  return 0;
}

void CpuBackend::synchronise(const Clock& clock, Ledger& ledger) {
  for (std::size_t i = 0; i < size(); ++i) {
    const Motion now = motion_now(i, clock);
    ledger.dissipated += loads_.get(i).loss(sphere(i).motion, now, clock.lag());
    loads_.set(i, {});
    grains_.velocity[i].xyz = now.velocity;
    grains_.spin[i].xyz = now.spin;
  }
}

void CpuBackend::exchange(const Particles& newcomers) {
  removed_ = std::exchange(in_outlets_, {});
  for (auto* column : {&grains_.position, &grains_.velocity, &grains_.spin}) erase_at(*column, removed_);
  erase_at(grains_.mass, removed_);
  erase_at(grains_.id, removed_);
  grains_.append(newcomers);
}

SphereReport CpuBackend::report(std::size_t i, const Clock& clock) const {
  const Motion now = motion_now(i, clock);
  return {{grains_.id[i], to_public(model_.world.cell.wrap(grains_.position[i].xyz)), to_public(now.velocity),
           to_public(now.spin), grains_.radius(i), grains_.mass[i], grains_.is_fixed(i)},
          grains_.material(i)};
}

// A range of ids at a time, since an order of all grains would set the run's peak of memory.
void CpuBackend::visit_by_id(const Clock& clock, const SphereVisitor& visit) const {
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
      if (grains_.id[i] >= first && grains_.id[i] <= last) order.emplace_back(grains_.id[i], i);
    }
    std::ranges::sort(order);
    for (const auto& [id, i] : order) visit(report(i, clock));
  }
}

bool CpuBackend::spins_faster_than(double rate) const {
  return std::ranges::any_of(grains_.spin, [&](const Quad<double>& spin) { return length(spin.xyz) > rate; });
}

double CpuBackend::depth_between(std::uint32_t first, std::uint32_t second) const {
  return trundle::depth_between(model_.world.cell, sphere_of(grains_, first), sphere_of(grains_, second));
}

void CpuBackend::add_totals(const Clock& clock, Totals& totals) const {
  std::vector<Totals> parts(blocks_.size());
  workers_.for_each(blocks_.size(), [&](std::size_t b) {
    Totals part;
    for (std::uint32_t i = cuts_.begin(b); i < cuts_.end(b); ++i) {
      if (is_ghost(i)) continue;
      const Sphere grain = sphere(i);
      const Motion now = motion_now(i, clock);
      add_sphere(model_.world, grain, now, part);
      part.dissipated += loads_.get(i).loss(grain.motion, now, clock.lag());
    }
    pairs_->for_each_contact(b, [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      if (!counts_pair(i, j)) return;
      const PairLaw& pair = model_.materials.pair(grains_.material(i), grains_.material(j));
      add_contact(
          pair.energy(laws::reduced_radius(grains_.radius(i), grains_.radius(j)), depth_between(i, j)),
          history, part);
    });
    for (const NearSurface& near : blocks_[b].near)
      near.surfaces.add_totals(model_, sphere(near.grain), part);
    parts[b] = part;
  });
  for (const Totals& part : parts) trundle::add_totals(part, totals);
}

void CpuBackend::add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const {
  for (const Block& block : blocks_) {
    for (const NearSurface& near : block.near)
      near.surfaces.add_surface_loads(context, sphere(near.grain), loads);
  }
}

std::optional<Collapse> CpuBackend::find_collapse() const {
  const auto name = [&](std::uint32_t i) { return "grain " + quoted_text(model_.grain_name(grains_.id[i])); };
  std::optional<Collapse> collapse;
  double deepest = 0;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    for (const NearSurface& near : blocks_[b].near) {
      if (const auto surface = near.surfaces.collapsed_into()) {
        return Collapse{name(near.grain), "surface " + quoted_text(model_.surfaces[*surface].name)};
      }
    }
    pairs_->for_each_contact(
        b, [&](std::uint32_t i, std::uint32_t j, const laws::History<double>& /*history*/) {
          const double share = depth_between(i, j) / min(grains_.radius(i), grains_.radius(j));
          if (share <= deepest) return;
          deepest = share;
          collapse = {name(i), name(j)};
        });
  }
  return collapse;
}

}  // namespace trundle
