// The ranks' part of a checkpoint. It all passes through rank 0, a chunk at a time.
#include <deque>
#include <utility>

#include "backends/mpi/domain.hpp"
#include "core/index_by_id.hpp"
#include "io/formats/sphere_file.hpp"

namespace trundle::mpi {
namespace {

// Passes what each rank writes to `sink` on rank 0, one rank after another. Each ends with an empty chunk.
void funnel(Team& team, const ChunkWriter::Sink& sink, const std::function<void(Archive&)>& write) {
  ChunkWriter writer(team.is_first() ? sink : [&](std::span<const char> chunk) { team.send(0, chunk); });
  write(writer);
  writer.finish();
  for (int rank = 1; team.is_first() && rank < team.size();) {
    const Bytes chunk = team.receive(rank);
    sink(chunk);
    if (chunk.empty()) ++rank;
  }
}

void copy_into(Archive& archive, std::span<const char> chunk) {
  if (!chunk.empty()) archive.bytes(const_cast<char*>(chunk.data()), chunk.size());
}

// Contacts name their grains by id and say nothing of where they are, so all records first go to ranks that
// are chosen by id. Returns those for rank 0.
Bytes deal_by_id(Team& team, Archive& archive) {
  Bytes own;
  std::deque<ChunkWriter> writers;
  writers.emplace_back(appender(own));
  for (int rank = 1; rank < team.size(); ++rank)
    writers.emplace_back([&team, rank](std::span<const char> chunk) { team.send(rank, chunk); });
  const auto home = [&](std::uint64_t id) -> Archive& {
    return writers[Portion::part_of(id, writers.size())];
  };
  read_records<StoredGrain>(archive, [&](const StoredGrain& grain) { write_record(home(grain.id), grain); });
  std::ranges::for_each(writers, end_records);
  read_records<StoredPair>(archive, [&](const StoredPair& pair) {
    write_record(home(pair.first), pair);
    if (&home(pair.second) != &home(pair.first)) write_record(home(pair.second), pair);
  });
  std::ranges::for_each(writers, end_records);
  read_records<StoredTouches>(
      archive, [&](const StoredTouches& touches) { write_record(home(touches.grain), touches); });
  std::ranges::for_each(writers, end_records);
  std::ranges::for_each(writers, &ChunkWriter::finish);
  return own;
}

// Sends the records that were dealt to this rank on to their grains' owners.
Parcel<StoredGrain> route(Team& team, const PeriodicCell& cell, ChunkReader&& dealt, Partition& partition) {
  Parcel<StoredGrain> home;
  read_records<StoredGrain>(dealt, [&](const StoredGrain& grain) { home.grains.push_back(grain); });
  read_records<StoredPair>(dealt, [&](const StoredPair& pair) { home.pairs.push_back(pair); });
  read_records<StoredTouches>(dealt, [&](const StoredTouches& touches) { home.touches.push_back(touches); });
  dealt.finish();

  const auto place = [&](std::size_t i) { return cell.wrap(home.grains[i].position.xyz); };
  partition = Partition(team, home.grains.size(), [&](std::size_t i) { return std::pair(place(i), 1U); });
  std::map<int, Parcel<StoredGrain>> parcels;
  std::vector<std::uint64_t> ids;
  for (const StoredGrain& grain : home.grains) {
    parcels[partition.owner(place(ids.size()))].grains.push_back(grain);
    ids.push_back(grain.id);
  }
  const IndexById index(ids);
  const auto parcel_of = [&](std::uint64_t id) {
    return index[id] == kGone ? nullptr : &parcels[partition.owner(place(index[id]))];
  };
  for (const StoredPair& pair : home.pairs) {
    auto *first = parcel_of(pair.first), *second = parcel_of(pair.second);
    if (first != nullptr) first->pairs.push_back(pair);
    if (second != nullptr && second != first) second->pairs.push_back(pair);
  }
  for (const StoredTouches& touches : home.touches) {
    dealt.require(parcel_of(touches.grain) != nullptr);
    parcel_of(touches.grain)->touches.push_back(touches);
  }
  home = {};
  return deliver(team, std::move(parcels));
}

Bytes records_of(Parcel<StoredGrain> all) {
  Bytes bytes;
  ChunkWriter writer(appender(bytes));
  const auto write_all = [&](auto& records) {
    // Each list is freed once it is written, which lowers the peak of memory.
    for (const auto& record : std::exchange(records, {})) write_record(writer, record);
    end_records(writer);
  };
  write_all(all.grains);
  write_all(all.pairs);
  write_all(all.touches);
  writer.finish();
  return bytes;
}

}  // namespace

void Domain::save(Archive* archive) {
  const auto write_list = [&](const std::function<void(Archive&)>& write) {
    funnel(team_, [&](std::span<const char> chunk) { copy_into(*archive, chunk); }, write);
    if (team_.is_first()) end_records(*archive);
  };
  const std::vector<std::uint64_t>& ids = grains_.id;
  write_list([&](Archive& out) {
    for (const std::uint32_t i : own_) write_record(out, backend_.stored(i));
  });
  write_list([&](Archive& out) {
    backend_.for_each_pair([&](std::uint32_t i, std::uint32_t j, const laws::History<double>& history) {
      if (backend_.counts_pair(i, j)) write_record(out, StoredPair{ids[i], ids[j], history});
    });
  });
  write_list([&](Archive& out) {
    backend_.for_each_touching([&](std::uint32_t i, std::span<const SurfaceContact> contacts) {
      write_record(out, StoredTouches{ids[i], {contacts.begin(), contacts.end()}});
    });
  });
}

void Domain::restore(Archive* archive) {
  Parcel<StoredGrain> all = route(team_, cell_,
                                  team_.is_first() ? ChunkReader(deal_by_id(team_, *archive))
                                                   : ChunkReader([&] { return team_.receive(0); }),
                                  partition_);
  // Only the grains that touch matter until the lists are made, and a little more allows for rounding.
  const std::vector<Row> rows = halo_.connect(
      team_, partition_, cell_, largest_radius_, 1e-3 * largest_radius_, [&](const Halo::Offer& offer) {
        std::uint32_t index = 0;
        for (const StoredGrain& grain : all.grains)
          offer({grain.position, grain.velocity, grain.spin, grain.mass, grain.id}, index++);
      });
  std::vector<std::uint32_t> ghosts;
  for (const Row& row : rows) {
    ghosts.push_back(static_cast<std::uint32_t>(all.grains.size()));
    all.grains.push_back({row.id, row.position, row.velocity, row.spin, row.mass});
  }
  ChunkReader records(records_of(std::move(all)));
  backend_.restore(records);
  backend_.mark_ghosts(ghosts);
  backend_.hold_ghosts();
  list_own();
  has_lists_ = true;
}

void Domain::serialise_exactly(Archive& archive) {
  std::vector<std::uint32_t> ghosts(backend_.ghosts().begin(), backend_.ghosts().end());
  archive(partition_, halo_, ghosts);
  archive.is_reading() ? backend_.restore(archive) : backend_.save(archive);
  backend_.serialise_lists(archive);
  archive.require(std::ranges::all_of(ghosts, [&](std::uint32_t i) { return i < backend_.size(); }));
  backend_.mark_ghosts(ghosts);
  list_own();
}

void Domain::save_exactly(Archive* archive) {
  const auto keep = [&](std::span<const char> chunk) {
    archive->length(chunk.size());
    copy_into(*archive, chunk);
  };
  funnel(team_, keep, [&](Archive& out) { serialise_exactly(out); });
}

void Domain::restore_exactly(Archive* archive) {
  const auto next_chunk = [&] {
    Bytes chunk;
    ship(*archive, chunk);
    return chunk;
  };
  ChunkReader reader([&] { return team_.is_first() ? next_chunk() : team_.receive(0); });
  serialise_exactly(reader);
  reader.finish();
  for (int rank = 1; team_.is_first() && rank < team_.size();) {
    const Bytes chunk = next_chunk();
    team_.send(rank, chunk);
    if (chunk.empty()) ++rank;
  }
}

}  // namespace trundle::mpi
