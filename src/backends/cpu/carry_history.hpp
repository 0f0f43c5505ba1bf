// Takes the history of contacts from one neighbour list to the next, across the sorting of the grains.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/cpu/particle_pairs.hpp"

namespace trundle {

template <class Real>
class HistoryCarrier {
 public:
  /// Takes the contacts out of the blocks. `places` holds each grain's new index.
  void collect(std::span<const PairBlock<Real>> blocks, std::span<const std::uint32_t> places,
               std::size_t quads, const Workers& workers) {
    offsets_.assign(1, 0);
    for (const PairBlock<Real>& block : blocks) offsets_.push_back(offsets_.back() + block.contacts.count);
    contacts_.make_room(offsets_.back(), quads);
    second_.resize(contacts_.candidate.size());
    workers.for_each(blocks.size(), [&](std::size_t b) {
      const auto& [candidate, history, count] = blocks[b].contacts;
      for (std::uint32_t k = 1; k <= count; ++k) {
        contacts_.candidate[offsets_[b] + k] = places[blocks[b].candidates.first[candidate[k]]];
        second_[offsets_[b] + k] = places[blocks[b].candidates.second[candidate[k]]];
      }
      if (count > 0)
        std::copy_n(&history[quads], count * quads, &contacts_.history[(offsets_[b] + 1) * quads]);
    });
  }

  /// Points the new candidates to their history. A pair may now be listed under its other grain.
  void link(std::span<PairBlock<Real>> blocks, const Blocks& cuts, std::size_t quads,
            const Workers& workers) {
    const auto attach = [&](std::uint32_t first, std::uint32_t second, std::uint32_t entry) {
      PairBlock<Real>& block = blocks[cuts.of(first)];
      const std::uint32_t found = find_in_row(block.candidates, first - block.begin, second);
      contacts_.candidate[entry] = found;
      if (found != UINT32_MAX) block.entry[found] = entry;
      return found != UINT32_MAX;
    };
    workers.for_each(offsets_.size() - 1, [&](std::size_t b) {
      for (std::uint32_t entry = offsets_[b] + 1; entry <= offsets_[b + 1]; ++entry) {
        const std::uint32_t first = contacts_.candidate[entry], second = second_[entry];
        contacts_.candidate[entry] = UINT32_MAX;
        if (first == kGone || second == kGone) continue;
        if (attach(first, second, entry) || !attach(second, first, entry)) continue;
        for (std::size_t k = 0; k < quads; ++k) {
          Vector3<Real>& spring = contacts_.history[entry * quads + k].xyz;
          spring = -spring;
        }
      }
    });
  }

  /// After `link`: gives each block its contacts to continue from, and lets go of all memory.
  void hand_back(std::span<PairBlock<Real>> blocks, std::size_t quads, const Workers& workers) {
    workers.for_each(blocks.size(), [&](std::size_t b) {
      std::vector<std::uint32_t>& entries = blocks[b].entry;
      Contacts<Real>& own = blocks[b].contacts;
      own.make_room(static_cast<std::uint32_t>(entries.size() - std::ranges::count(entries, 0U)), quads);
      std::uint32_t k = 0;
      for (std::uint32_t candidate = 0; candidate < entries.size(); ++candidate) {
        if (entries[candidate] == 0) continue;
        own.candidate[++k] = candidate;
        std::copy_n(&contacts_.history[std::exchange(entries[candidate], k) * quads], quads,
                    &own.history[k * quads]);
      }
    });
    *this = {};
  }

  /// What the first step on the new list continues from.
  [[nodiscard]] const Contacts<Real>& contacts() const { return contacts_; }

 private:
  // Compares eight entries at a time, which a row of usual length does without a branch.
  static std::uint32_t find_in_row(const Candidates& candidates, std::uint32_t row, std::uint32_t second) {
    using Four = std::uint32_t __attribute__((vector_size(16)));
    const std::uint32_t end = candidates.row_start[row + 1];
    for (std::uint32_t at = candidates.row_start[row]; at < end; at += 8) {
      Four low, high;  // Copied, since a row may start at any address.
      std::memcpy(&low, &candidates.second[at], sizeof low);
      std::memcpy(&high, &candidates.second[at + 4], sizeof high);
      const Four bits =
          (Four(low == second) & Four{1, 2, 4, 8}) | (Four(high == second) & Four{16, 32, 64, 128});
      const std::uint32_t matches = bits[0] | bits[1] | bits[2] | bits[3];
      if (matches == 0) continue;
      const std::uint32_t found = at + static_cast<std::uint32_t>(std::countr_zero(matches));
      return found < end ? found : UINT32_MAX;
    }
    return UINT32_MAX;
  }

  Contacts<Real> contacts_;  // Between collect and link, `candidate` holds each contact's first grain.
  std::vector<std::uint32_t> second_, offsets_;
};

}  // namespace trundle
