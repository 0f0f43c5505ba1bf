#include "backends/mpi/domain.hpp"

#include <numeric>
#include <utility>

namespace trundle::mpi {
namespace {

// A contact costs about as much as a grain does, and has two ends.
constexpr std::uint32_t kWorkOfGrain = 2, kWorkOfContactEnd = 1;

}  // namespace

// A solver chooses its laws and its scale of single precision from the grains that it starts with. So every
// rank's starts with a specimen of each material, of the largest radius, which is a ghost and soon gone.
struct Domain::Extremes {
  std::vector<double> radius_of_material;  // The largest, or below 0 if there is no such grain.

  Extremes(Team& team, const Model& model, const Particles& grains)
      : radius_of_material(model.materials.size(), -1) {
    const auto note = [&](MaterialIndex material, double radius) {
      radius_of_material[material] = max(radius_of_material[material], radius);
    };
    for (std::size_t i = 0; i < grains.size(); ++i) note(grains.material(i), grains.radius(i));
    for (const Source& source : model.sources) note(source.material, source.sizes.most());
    radius_of_material = team.spread(
        team.reduce(radius_of_material, [](std::vector<double>& own, const std::vector<double>& other) {
          for (std::size_t k = 0; k < own.size(); ++k) own[k] = max(own[k], other[k]);
        }));
  }

  [[nodiscard]] Particles with_specimens(Particles grains) const {
    for (std::size_t k = 0; k < radius_of_material.size(); ++k) {
      if (radius_of_material[k] >= 0)
        grains.add(Row{{{}, radius_of_material[k]}, {}, {{}, static_cast<double>(k)}, 0, 0});
    }
    return grains;
  }
  [[nodiscard]] std::size_t specimens() const {
    return std::ranges::count_if(radius_of_material, [](double radius) { return radius >= 0; });
  }
};

struct Domain::Migrant {
  Row row;
  Motion luggage;
};

Domain::Domain(Team& team, const Model& model, Particles grains, const Workers& workers)
    : Domain(team, model, grains, workers, Extremes(team, model, grains)) {}

Domain::Domain(Team& team, const Model& model, Particles& grains, const Workers& workers,
               const Extremes& extremes)
    : team_(team),
      cell_(model.world.cell),
      largest_radius_(max(0.0, std::ranges::max(extremes.radius_of_material))),
      partition_(team, grains.size(),
                 [&](std::size_t i) { return std::pair(cell_.wrap(grains.position[i].xyz), 1U); }),
      solver_(model, extremes.with_specimens(std::move(grains)), workers) {
  std::vector<std::uint32_t> specimens(extremes.specimens());
  std::iota(specimens.begin(), specimens.end(), solver_.size() - specimens.size());
  solver_.mark_ghosts(specimens);
  list_own();
}

Holding Domain::holding() const {
  return {own_.size(), solver_.ghosts().size(), halo_.neighbours(), work_, arrivals_};
}

void Domain::list_own() {
  own_.clear();
  own_.reserve(solver_.size());
  for (std::uint32_t i = 0; i < solver_.size(); ++i) {
    if (!solver_.is_ghost(i)) own_.push_back(i);
  }
}

void Domain::rebalance() {
  std::vector<std::uint32_t> work(solver_.size(), kWorkOfGrain);
  solver_.for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& /*history*/) {
    work[i] += kWorkOfContactEnd;
    work[j] += kWorkOfContactEnd;
  });
  partition_ = Partition(team_, own_.size(), [&](std::size_t k) {
    return std::pair(solver_.all().position[own_[k]].xyz, work[own_[k]]);
  });
}

std::vector<int> Domain::find_owners(std::span<const std::uint32_t> gone) const {
  std::vector<int> owners(solver_.size(), kNobody);
  for (const std::uint32_t i : own_) owners[i] = partition_.owner(solver_.all().position[i].xyz);
  for (const std::uint32_t i : gone) owners[i] = kNobody;
  return owners;
}

// It also counts the work of the grains that stay.
Parcel<Domain::Migrant> Domain::migrate(std::span<const int> owners, std::span<const Motion> luggage) {
  const Particles& grains = solver_.all();
  const int self = team_.rank();
  const auto moves = [&](std::uint32_t i) { return owners[i] != self && owners[i] != kNobody; };
  std::map<int, Parcel<Migrant>> parcels;
  for (const std::uint32_t i : own_) {
    if (moves(i))
      parcels[owners[i]].grains.push_back({row_of(grains, i), luggage.empty() ? Motion{} : luggage[i]});
  }
  work_ = 0;
  if (has_lists_) {
    solver_.for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      for (const std::uint32_t end : {i, j}) {
        work_ += owners[end] == self ? kWorkOfContactEnd : 0;
        if (moves(end)) parcels[owners[end]].pairs.push_back({grains.id[i], grains.id[j], history});
      }
    });
  }
  solver_.for_each_touching([&](std::uint32_t i, std::span<const LoggedContact> contacts) {
    if (moves(i)) parcels[owners[i]].touches.push_back({grains.id[i], {contacts.begin(), contacts.end()}});
  });
  return deliver(team_, std::move(parcels));
}

void Domain::rebuild_neighbours(const StepContext& context, double skin, const Changes& changes,
                                Ledger& ledger, std::vector<Motion>* luggage) {
  if (cell_.repeats()) solver_.wrap_into_cell(ledger);
  if (changes.rebalances) rebalance();
  const std::vector<int> owners = find_owners(changes.gone);
  Parcel<Migrant> arrived = migrate(owners, luggage != nullptr ? *luggage : std::span<const Motion>());
  arrivals_ = arrived.grains.size();
  work_ += kWorkOfContactEnd * arrived.pairs.size();
  for (const Row& row : changes.newcomers) {
    if (partition_.owner(row.position.xyz) == team_.rank()) arrived.grains.push_back({row, {}});
  }

  Regrouping change{.pairs = std::move(arrived.pairs), .touches = std::move(arrived.touches)};
  std::vector<std::uint32_t> staying;
  for (std::uint32_t i = 0; i < owners.size(); ++i)
    (owners[i] == team_.rank() ? staying : change.leaving).push_back(i);
  for (const Migrant& migrant : arrived.grains) change.coming.add(migrant.row);
  const std::vector<Row> ghosts =
      halo_.connect(team_, partition_, cell_, largest_radius_, skin, [&](const Halo::Offer& offer) {
        std::uint32_t index = 0;
        for (const std::uint32_t i : staying) offer(row_of(solver_.all(), i), index++);
        for (const Migrant& migrant : arrived.grains) offer(migrant.row, index++);
      });
  for (const Row& ghost : ghosts) change.coming.add(ghost);
  change.ghosts = ghosts.size();
  solver_.regroup(std::move(change));
  solver_.rebuild_neighbours(context, skin, ledger);
  has_lists_ = true;
  halo_.renumber(solver_.last_sorting());
  list_own();
  work_ += kWorkOfGrain * own_.size();

  if (luggage == nullptr) return;
  const std::vector<Motion> before = std::exchange(*luggage, std::vector<Motion>(solver_.size()));
  for (const std::uint32_t i : own_) {
    const std::uint32_t k = solver_.last_sorting()[i];
    (*luggage)[i] = k >= staying.size() ? arrived.grains[k - staying.size()].luggage
                    : before.empty()    ? Motion{}
                                        : before[staying[k]];
  }
}

}  // namespace trundle::mpi
