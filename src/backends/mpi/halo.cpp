#include "backends/mpi/halo.hpp"

#include <utility>

namespace trundle::mpi {

std::vector<Row> Halo::connect(Team& team, const Partition& partition, const PeriodicCell& cell,
                               double largest_radius, double skin, const OwnGrains& own) {
  const Border border(partition, cell, team.rank(), 2 * largest_radius + skin);
  std::map<int, std::vector<Row>> parcels;
  sent_.clear();
  own([&](const Row& row, std::uint32_t index) {
    const auto& [centre, radius] = row.position;
    if (radius == 0 || border.is_far_from(centre)) return;
    border.for_each_near(cell.wrap(centre), radius + largest_radius + skin, [&](int rank) {
      parcels[rank].push_back(row);
      sent_[rank].push_back(index);
    });
  });
  parcels = team.deliver(std::move(parcels));
  received_.clear();
  for (const auto& [rank, rows] : parcels) received_[rank] = rows.size();
  return joined(std::move(parcels));
}

void Halo::renumber(std::span<const std::uint32_t> order) {
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i;
  for (auto& [rank, indices] : sent_) {
    for (std::uint32_t& index : indices) index = places[index];
  }
}

std::span<const GhostState> Halo::refresh(Team& team, const Particles& grains) {
  outgoing_.clear();
  for (const auto& [rank, indices] : sent_) {
    for (const std::uint32_t i : indices)
      outgoing_.push_back({grains.position[i], grains.velocity[i], grains.spin[i]});
  }
  std::size_t ghosts = 0;
  for (const auto& [rank, count] : received_) ghosts += count;
  incoming_.resize(ghosts);

  const auto link = [](int rank, GhostState*& next, std::size_t count) {
    return Team::Link{rank,
                      {reinterpret_cast<char*>(std::exchange(next, next + count)), count * sizeof *next}};
  };
  std::vector<Team::Link> to, from;
  GhostState *out = outgoing_.data(), *in = incoming_.data();
  to.reserve(sent_.size());
  from.reserve(received_.size());
  for (const auto& [rank, indices] : sent_) to.push_back(link(rank, out, indices.size()));
  for (const auto& [rank, count] : received_) from.push_back(link(rank, in, count));
  team.swap(to, from);
  return incoming_;
}

}  // namespace trundle::mpi
