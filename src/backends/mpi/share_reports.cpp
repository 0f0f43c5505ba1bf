// What the ranks tell between steps.
#include <queue>

#include "backends/mpi/share.hpp"

namespace trundle::mpi {
namespace {

// So many reports wait on rank 0 while it puts them in order, from all ranks together.
constexpr std::size_t kReportsInMerge = 16384, kLeastChunk = 64;

// Each rank's chunks ascend by id, and end with an empty one.
void merge_chunks(int ranks, const std::function<std::vector<SphereReport>(int)>& next_chunk,
                  const SphereVisitor& visit) {
  std::vector<std::vector<SphereReport>> chunks(ranks);
  std::vector<std::size_t> used(ranks);
  std::priority_queue<std::pair<std::uint64_t, int>, std::vector<std::pair<std::uint64_t, int>>,
                      std::greater<>>
      heads;
  const auto offer_next = [&](int rank) {
    if (used[rank] == chunks[rank].size()) {
      chunks[rank] = next_chunk(rank);
      used[rank] = 0;
    }
    if (!chunks[rank].empty()) heads.emplace(chunks[rank][used[rank]].id, rank);
  };
  for (int rank = 0; rank < ranks; ++rank) offer_next(rank);
  while (!heads.empty()) {
    const int rank = heads.top().second;
    heads.pop();
    visit(chunks[rank][used[rank]++]);
    offer_next(rank);
  }
}

// Brings `count` items from one rank to rank 0.
template <class T, class ItemAt>
std::vector<T> fetch(Team& team, int rank, std::size_t count, const ItemAt& item_at) {
  std::vector<T> items(team.rank() == rank ? count : 0);
  for (std::size_t k = 0; k < items.size(); ++k) items[k] = item_at(k);
  if (rank != 0 && team.rank() == rank) team.send(0, pack(items));
  if (rank != 0 && team.is_first()) unpack(team.receive(rank), items);
  return items;
}

struct ShippedSample : LoadSample {
  void serialise(Archive& archive) { ship(archive, surfaces, spots); }
};

}  // namespace

std::vector<SphereReport> Share::report(int rank, std::size_t first, std::size_t count) {
  return fetch<SphereReport>(team_, rank, count,
                             [&](std::size_t k) { return backend_.report(domain_.own()[first + k]); });
}

void Share::visit_by_id(const SphereVisitor* visit) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  order.reserve(domain_.own().size());
  for (const std::uint32_t i : domain_.own()) order.emplace_back(grains_.id[i], i);
  std::sort(order.begin(), order.end());
  const std::size_t length = std::max(kLeastChunk, kReportsInMerge / team_.size());
  auto next = order.begin();
  const auto next_chunk = [&](int rank) {
    std::vector<SphereReport> chunk;
    if (rank != team_.rank()) unpack(team_.receive(rank), chunk);
    for (; rank == team_.rank() && next != order.end() && chunk.size() < length; ++next)
      chunk.push_back(backend_.report(next->second));
    return chunk;
  };
  if (team_.is_first()) return merge_chunks(team_.size(), next_chunk, *visit);
  for (bool goes_on = true; goes_on;) {
    const std::vector<SphereReport> chunk = next_chunk(team_.rank());
    team_.send(0, pack(chunk));
    goes_on = !chunk.empty();
  }
}

Totals Share::totals() {
  Totals own;
  backend_.add_totals(own);
  return team_.reduce(own, [](Totals& all, const Totals& more) { add_totals(more, all); });
}

LoadSample Share::sample_loads(bool with_spots) {
  return team_.reduce(ShippedSample{backend_.sample_loads(with_spots)},
                      [](LoadSample& all, const LoadSample& more) { all.include(more); });
}

std::vector<ProbedGrain> Share::probed_grains() {
  domain_.show_ghosts();
  std::vector<ProbedGrain> own = backend_.probed_grains();
  backend_.hold_ghosts();
  return team_.gather(std::move(own));
}

std::vector<std::size_t> Share::list_contacts() {
  domain_.show_ghosts();  // The forces depend on their masses.
  contacts_ = backend_.contact_reports();
  backend_.hold_ghosts();
  return team_.gather(std::vector{contacts_.size()});
}

std::vector<ContactReport> Share::report_contacts(int rank, std::size_t first, std::size_t count) {
  return fetch<ContactReport>(team_, rank, count, [&](std::size_t k) { return contacts_[first + k]; });
}

std::optional<Collapse> Share::find_collapse() {
  const std::optional<Collapse> own = has_collapse_ ? backend_.find_collapse() : std::nullopt;
  using Names = std::vector<std::string>;
  const Names names =
      team_.reduce(own ? Names{own->sphere, own->other} : Names(), [](Names& first, const Names& later) {
        if (first.empty()) first = later;
      });
  return names.empty() ? std::nullopt : std::optional(Collapse{names[0], names[1]});
}

}  // namespace trundle::mpi
