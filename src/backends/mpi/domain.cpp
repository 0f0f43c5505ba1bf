#include "backends/mpi/domain.hpp"

#include <numeric>
#include <utility>

namespace trundle::mpi {
namespace {

// A contact costs about as much as a grain does, and has two ends.
constexpr std::uint32_t kWorkOfGrain = 2, kWorkOfContactEnd = 1;

// All ranks must use the same laws and the same scale of single precision, whichever grains they start with.
// Returns the largest radius of any grain of the run.
double agree_on_settings(Team& team, const Model& model, State& state) {
  std::vector<double> largest(model.materials.size(), -1);  // By material; below 0 if there is no such grain.
  const auto note = [&](MaterialIndex material, double radius) {
    largest[material] = max(largest[material], radius);
  };
  for (std::size_t i = 0; i < state.particles.size(); ++i)
    note(state.particles.material(i), state.particles.radius(i));
  for (const Source& source : model.sources) {
    for (const Ingredient& own : source.mix.ingredients) note(own.material, own.sizes.most());
  }
  largest = team.spread(team.reduce(largest, [](std::vector<double>& own, const std::vector<double>& other) {
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = max(own[k], other[k]);
  }));
  Particles specimens;
  for (std::size_t k = 0; k < largest.size(); ++k) {
    if (largest[k] >= 0) specimens.add(Row{{{}, largest[k]}, {}, {{}, static_cast<double>(k)}, 0, 0});
  }
  state.particle_contacts.settings = PairSettings(model, specimens);
  return max(0.0, std::ranges::max(largest));
}

}  // namespace

struct Domain::Migrant {
  Row row;
  Motion expected;
};

Domain::Domain(Team& team, const Model& model, State& state, const Workers& workers)
    : team_(team),
      cell_(model.world.cell),
      grains_(state.particles),
      largest_radius_(agree_on_settings(team, model, state)),
      partition_(team, grains_.size(),
                 [&](std::size_t i) { return std::pair(cell_.wrap(grains_.position[i].xyz), 1U); }),
      backend_(model, state, workers) {
  list_own();
}

Holding Domain::holding() const {
  return {own_.size(), backend_.ghosts().size(), halo_.neighbours(), work_, arrivals_};
}

void Domain::list_own() {
  own_.clear();
  own_.reserve(backend_.size());
  for (std::uint32_t i = 0; i < backend_.size(); ++i) {
    if (!backend_.is_ghost(i)) own_.push_back(i);
  }
}

void Domain::rebalance() {
  std::vector<std::uint32_t> work(backend_.size(), kWorkOfGrain);
  backend_.for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& /*history*/) {
    work[i] += kWorkOfContactEnd;
    work[j] += kWorkOfContactEnd;
  });
  partition_ = Partition(team_, own_.size(), [&](std::size_t k) {
    return std::pair(grains_.position[own_[k]].xyz, work[own_[k]]);
  });
}

std::vector<int> Domain::find_owners(std::span<const std::uint32_t> gone) const {
  std::vector<int> owners(backend_.size(), kNobody);
  for (const std::uint32_t i : own_) owners[i] = partition_.owner(grains_.position[i].xyz);
  for (const std::uint32_t i : gone) owners[i] = kNobody;
  return owners;
}

// It also counts the work of the grains that stay.
Parcel<Domain::Migrant> Domain::migrate(std::span<const int> owners) {
  const int self = team_.rank();
  const auto moves = [&](std::uint32_t i) { return owners[i] != self && owners[i] != kNobody; };
  std::map<int, Parcel<Migrant>> parcels;
  for (const std::uint32_t i : own_) {
    if (moves(i))
      parcels[owners[i]].grains.push_back(
          {row_of(grains_, i), grains_.expected.empty() ? Motion{} : grains_.expected[i]});
  }
  work_ = 0;
  if (has_lists_) {
    backend_.for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      for (const std::uint32_t end : {i, j}) {
        work_ += owners[end] == self ? kWorkOfContactEnd : 0;
        if (moves(end)) parcels[owners[end]].pairs.push_back({grains_.id[i], grains_.id[j], history});
      }
    });
  }
  backend_.for_each_touching([&](std::uint32_t i, std::span<const SurfaceContact> contacts) {
    if (moves(i)) parcels[owners[i]].touches.push_back({grains_.id[i], {contacts.begin(), contacts.end()}});
  });
  return deliver(team_, std::move(parcels));
}

void Domain::rebuild_neighbours(double skin, const Changes& changes, bool is_foreseen, Ledger& ledger) {
  if (cell_.repeats()) backend_.wrap_into_cell(ledger);
  if (changes.rebalances) rebalance();
  const std::vector<int> owners = find_owners(changes.gone);
  Parcel<Migrant> arrived = migrate(owners);
  arrivals_ = arrived.grains.size();
  work_ += kWorkOfContactEnd * arrived.pairs.size();
  for (const Row& row : changes.newcomers) {
    if (partition_.owner(row.position.xyz) == team_.rank())
      arrived.grains.push_back({row, {row.velocity.xyz, row.spin.xyz}});
  }

  Regrouping change{.pairs = std::move(arrived.pairs), .touches = std::move(arrived.touches)};
  std::vector<std::uint32_t> staying;
  for (std::uint32_t i = 0; i < owners.size(); ++i)
    (owners[i] == team_.rank() ? staying : change.leaving).push_back(i);
  for (const Migrant& migrant : arrived.grains) change.coming.add(migrant.row);
  const std::vector<Row> ghosts =
      halo_.connect(team_, partition_, cell_, largest_radius_, skin, [&](const Halo::Offer& offer) {
        std::uint32_t index = 0;
        for (const std::uint32_t i : staying) offer(row_of(grains_, i), index++);
        for (const Migrant& migrant : arrived.grains) offer(migrant.row, index++);
      });
  for (const Row& ghost : ghosts) change.coming.add(ghost);
  change.ghosts = ghosts.size();
  if (is_foreseen) {
    for (const Migrant& migrant : arrived.grains) change.coming.expected.push_back(migrant.expected);
    change.coming.expected.resize(change.coming.size());
  }
  backend_.regroup(std::move(change));
  backend_.rebuild_neighbours(skin, ledger);
  has_lists_ = true;
  halo_.renumber(backend_.last_sorting());
  list_own();
  work_ += kWorkOfGrain * own_.size();
}

}  // namespace trundle::mpi
