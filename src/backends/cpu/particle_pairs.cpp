#include "backends/cpu/particle_pairs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "backends/cpu/carry_history.hpp"
#include "core/archive.hpp"
#include "core/release_memory.hpp"

namespace trundle {

namespace {

template <class Real>
std::vector<Quad<Real>> law_table(const Materials& materials) {
  constexpr std::size_t kNumbers = sizeof(laws::ContactLaw<double>) / sizeof(double);
  static_assert(kNumbers <= 4 * kLawQuads);
  std::vector<Quad<Real>> table;
  for (MaterialIndex a = 0; a < materials.size(); ++a) {
    for (MaterialIndex b = 0; b < materials.size(); ++b) {
      std::array<Real, 4 * kLawQuads> n{};
      std::ranges::transform(std::bit_cast<std::array<double, kNumbers>>(materials.pair(a, b).law), n.begin(),
                             [](double number) { return static_cast<Real>(number); });
      for (std::size_t k = 0; k < n.size(); k += 4) table.push_back({{n[k], n[k + 1], n[k + 2]}, n[k + 3]});
    }
  }
  return table;
}

// `cannot_touch(first, second)` names the pairs to drop.
template <class CannotTouch>
void drop_pairs(const CannotTouch& cannot_touch, Candidates& found) {
  std::uint32_t kept = 0, k = 0;
  for (std::uint32_t& end : std::span(found.row_start).subspan(1)) {
    for (; k < end; ++k) {
      found.first[kept] = found.first[k];
      found.second[kept] = found.second[k];
      kept += cannot_touch(found.first[k], found.second[k]) ? 0 : 1;
    }
    end = kept;
  }
  found.count = kept;
}

template <class Real>
class PairsIn final : public ParticlePairs {
 public:
  PairsIn(const Model& model, State& state, PairContacts<Real>& own, const Workers& workers)
      : model_(model),
        clock_(state.clock),
        grains_(state.particles),
        cuts_(state.particle_contacts.cuts),
        surfaces_(state.particle_contacts.surfaces),
        blocks_(own.blocks),
        loads_(own.loads),
        workers_(workers),
        laws_(law_table<Real>(model.materials)) {
    const PairSettings& settings = state.particle_contacts.settings;
    input_ = {.probes = {.period = kMixed ? settings.phase_period : model.world.cell.period},
              .loads = loads_.data(),
              .materials = &model.materials,
              .only_material = settings.only_material,
              .law_table = laws_.data(),
              .features = settings.features,
              .history_quads = settings.history_quads};
    if (!blocks_.empty()) point_probes();
  }

  void rebuild_neighbours(const SphereGrid& grid, std::span<const std::uint32_t> places, double skin,
                          std::span<const std::uint8_t> is_ghost) override {
    // Clumps take the most memory, so with them the carrier and the probes take turns at it.
    const bool takes_turns = !grains_.clumps.empty();
    if (takes_turns) {
      probes_ = {};
      mobility_ = std::vector<Quad<Real>>();
      release_memory(grains_.size());
    }
    carrier_.collect(blocks_, places, input_.history_quads, workers_);
    cut_into_blocks();
    grains_.for_each_column([&](auto& column) { sort_column(column, grid.order()); });
    grains_.link_clumps();
    search(grid, skin, is_ghost);
    carrier_.link(blocks_, cuts_, input_.history_quads, workers_);
    if (takes_turns) {
      carrier_.hand_back(blocks_, input_.history_quads, workers_);
      release_memory(grains_.size());
    }
    is_rebuilt_ = !takes_turns;
    point_probes();
    workers_.for_each(blocks_.size(), [&](std::size_t b) {
      std::uninitialized_fill(&loads_[cuts_.begin(b)], &loads_[cuts_.end(b)], ParticleLoad<Real>{});
      kernels_.probe(grains_, input_.probes, cuts_.begin(b), cuts_.end(b));
    });
    for_clumps([&](std::size_t /*batch*/, std::size_t begin, std::size_t end) {
      kernels_.move_clumps(move_input(0, 0), begin, end);
    });
  }

  StiffnessRate add_forces() override {
    input_.elapsed = clock_.elapsed();
    workers_.for_each(blocks_.size(), [&](std::size_t b) {
      // The block gets the buffer that this thread has just read for another, which is still in cache.
      thread_local std::array<Contacts<Real>, 4> spare_by_size;
      Contacts<Real>& spare = spare_by_size.at(input_.history_quads);
      kernels_.add_pair_forces(input_, is_rebuilt_ ? carrier_.contacts() : blocks_[b].contacts, spare,
                               blocks_[b]);
      std::swap(spare, blocks_[b].contacts);
    });
    is_rebuilt_ = false;
    StiffnessRate stiffness_rate;
    for (const PairBlock<Real>& block : blocks_) stiffness_rate.include(block.stiffness_rate);
    return stiffness_rate;
  }

  void receive(std::size_t b) override {
    for (const std::uint32_t sender : blocks_[b].senders) {
      const PairBlock<Real>& from = blocks_[sender];
      for (std::size_t k = 0; k < from.outbox.size(); ++k) {
        if (cuts_.of(from.outbox_grain[k]) != b) continue;
        ParticleLoad<Real>& load = loads_[from.outbox_grain[k]];
        load.elastic.xyz += from.outbox[k].elastic.xyz;
        load.lossy.xyz += from.outbox[k].lossy.xyz;
        load.torque.xyz += from.outbox[k].torque.xyz;
        load.torque.w += 1;
      }
    }
  }

  void add_load(std::size_t particle, const Load& load) override {
    ParticleLoad<Real>& own = loads_[particle];
    own.set(own.get() += load);
    own.torque.w += 1;
  }

  void sum_to_clumps() override {
    for_clumps([&](std::size_t /*batch*/, std::size_t begin, std::size_t end) {
      kernels_.sum_to_clumps(grains_, loads_.data(), begin, end);
    });
  }

  Moved move() override {
    const MoveInput<Real> input = move_input(clock_.kick(), clock_.step());
    const std::size_t blocks = grains_.parts.size() < grains_.size() ? blocks_.size() : 0;
    moved_.resize(blocks + clump_batches());
    workers_.for_each(blocks, [&](std::size_t b) {
      moved_[b] = kernels_.move(input, cuts_.begin(b), cuts_.end(b), surfaces_[b].plans);
    });
    for_clumps([&](std::size_t batch, std::size_t begin, std::size_t end) {
      moved_[blocks + batch] = kernels_.move_clumps(input, begin, end);
    });
    Moved all;
    for (const Moved& part : moved_) {
      all.speeds.include(part.speeds);
      all.dissipated += part.dissipated;
    }
    return all;
  }

  void for_each_contact(std::size_t b, const ContactVisitor& visit) const override {
    const PairBlock<Real>& block = blocks_[b];
    const std::size_t quads = input_.history_quads;
    for (std::uint32_t k = 1; k <= block.contacts.count; ++k) {
      const Quad<Real> sliding = block.contacts.history[k * quads];
      const Quad<Real> turning = quads > 1 ? block.contacts.history[k * quads + 1] : Quad<Real>{};
      const std::uint32_t candidate = block.contacts.candidate[k];
      visit(block.candidates.first[candidate], block.candidates.second[candidate],
            {vector_cast<double>(sliding.xyz), vector_cast<double>(turning.xyz), turning.w, sliding.w,
             quads > 2 ? block.contacts.history[k * quads + 2].w : Real{}});
    }
  }

  // They wait in one more block, which lasts until the grains are cut into blocks again.
  void take_over(std::span<const Contact> contacts) override {
    if (!contacts.empty()) blocks_.emplace_back();
    for (const Contact& contact : contacts) append(contact, blocks_.back());
  }

  void probe(std::span<const std::uint32_t> grains) override {
    if constexpr (kMixed) {
      for (const std::uint32_t i : grains) kernels_.probe(grains_, input_.probes, i, i + 1);
    }
  }

  void clear() override {
    is_rebuilt_ = false;
    blocks_.clear();
    loads_.clear();
    cut_into_blocks();
    point_probes();
  }

  void add_contact(std::uint32_t first, std::uint32_t second, const laws::History<double>& history) override {
    append({first, second, history}, blocks_[cuts_.of(first)]);
  }

  void serialise_lists(Archive& archive) override {
    for (PairBlock<Real>& block : blocks_) {
      Candidates listed = archive.is_reading() ? Candidates{} : block.candidates;
      listed.second.resize(listed.count);
      archive(listed.row_start, listed.second);
      if (archive.is_reading()) adopt(archive, listed, block);
    }
    list_senders();
  }

 private:
  static constexpr bool kMixed = std::same_as<Real, float>;

  static constexpr std::size_t kClumpsInBatch = 128;

  [[nodiscard]] std::size_t clump_batches() const {
    return (grains_.clumps.size() + kClumpsInBatch - 1) / kClumpsInBatch;
  }

  template <class Work>
  void for_clumps(const Work& work) const {
    workers_.for_each(clump_batches(), [&](std::size_t batch) {
      work(batch, batch * kClumpsInBatch, std::min(grains_.clumps.size(), (batch + 1) * kClumpsInBatch));
    });
  }

  [[nodiscard]] MoveInput<Real> move_input(double kick, double step) const {
    return {&grains_, input_.probes, loads_.data(), model_.clump_shapes.data(), model_.world.gravity,
            kick,     step};
  }

  void append(const Contact& contact, PairBlock<Real>& block) const {
    const auto& [first, second, history] = contact;
    const std::size_t quads = input_.history_quads, k = ++block.contacts.count;
    block.contacts.candidate.resize(k + kSpare, UINT32_MAX);
    block.contacts.candidate[k] = block.candidates.count++;
    block.candidates.first.push_back(first);
    block.candidates.second.push_back(second);
    const std::array<Quad<Real>, 3> parts{
        {{vector_cast<Real>(history.sliding), static_cast<Real>(history.shear_stiffness)},
         {vector_cast<Real>(history.rolling), static_cast<Real>(history.twisting)},
         {{}, static_cast<Real>(history.approach_speed)}}};
    block.contacts.history.resize((k + kSpare) * quads);
    std::copy_n(parts.begin(), quads, &block.contacts.history[k * quads]);
  }

  void cut_into_blocks() {
    cuts_ = Blocks(grains_.size());
    blocks_.resize(cuts_.count());
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      blocks_[b].begin = cuts_.begin(b);
      blocks_[b].end = cuts_.end(b);
    }
    loads_.resize(grains_.size() + kSpare);
    input_.loads = loads_.data();
  }

  // The loads are all zero while the list is made, so their memory serves as scratch until it is cleared
  // again. That saves a seventh of all memory.
  template <class T>
  T* scratch(std::size_t count) {
    return new (static_cast<void*>(loads_.data())) T[count];
  }

  template <class T>
  void sort_column(std::vector<T>& column, const std::vector<std::uint32_t>& order) {
    T* sorted = scratch<T>(column.size());
    workers_.for_stretches(order.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) sorted[i] = column[order[i]];
    });
    workers_.for_stretches(order.size(), [&](std::size_t begin, std::size_t end) {
      std::copy(sorted + begin, sorted + end, &column[begin]);
    });
  }

  SearchInput prepare_search(const SphereGrid& grid, double skin) {
    const std::size_t length = grains_.size() + kSpare;
    auto* words = scratch<std::uint32_t>(4 * length);
    const std::array phases{words, words + length, words + 2 * length};
    auto* reach = new (words + 3 * length) float[length];
    for (const GridLevel& level : grid.levels()) {
      // A margin for the rounding of phases and of single precision.
      const double margin =
          0x1p-31 * max(level.axes[0].period, max(level.axes[1].period, level.axes[2].period));
      workers_.for_stretches(
          level.end - level.begin, [&, axes = level.axes](std::size_t begin, std::size_t end) {
            for (std::size_t i = level.begin + begin; i < level.begin + end; ++i) {
              for (std::size_t k = 0; k < 3; ++k) phases[k][i] = axes[k].phase(grains_.position[i].xyz);
              reach[i] = static_cast<float>((grains_.radius(i) + 0.5 * skin + margin) * (1 + 1e-6));
            }
          });
    }
    return {&grid, &grains_, model_.world.cell, skin, {phases[0], phases[1], phases[2]}, reach};
  }

  void search(const SphereGrid& grid, double skin, std::span<const std::uint8_t> is_ghost) {
    const SearchInput input = prepare_search(grid, skin);
    workers_.for_each(blocks_.size(), [&](std::size_t b) {
      thread_local Candidates found;  // With room to grow, which the blocks then do not need.
      PairBlock<Real>& block = blocks_[b];
      kernels_.search(input, block.begin, block.end, found);
      if (!is_ghost.empty())
        drop_pairs([&](std::uint32_t i, std::uint32_t j) { return (is_ghost[i] & is_ghost[j]) != 0; }, found);
      if (const std::span<const std::uint32_t> owner = grains_.owner; !owner.empty())
        drop_pairs([&](std::uint32_t i,
                       std::uint32_t j) { return owner[i] == owner[j] && owner[i] != Particles::kNoOwner; },
                   found);
      keep(found, block);
    });
    list_senders();
  }

  // Replaces a list of contacts alone by a stored one that includes them.
  void adopt(const Archive& archive, Candidates& listed, PairBlock<Real>& block) const {
    const std::vector<std::uint32_t>& rows = listed.row_start;
    listed.count = static_cast<std::uint32_t>(listed.second.size());
    archive.require(rows.size() == block.end - block.begin + 1 && std::ranges::is_sorted(rows) &&
                    rows.back() == listed.count &&
                    std::ranges::all_of(listed.second, [&](std::uint32_t j) { return j < grains_.size(); }));
    for (std::uint32_t i = block.begin; i < block.end; ++i) listed.first.resize(rows[i - block.begin + 1], i);
    const Candidates touching = std::exchange(block.candidates, {});
    keep(listed, block);
    for (std::uint32_t k = 0; k < touching.count; ++k) {
      const std::uint32_t row = touching.first[k] - block.begin;
      const auto begin = listed.second.begin(), end = begin + rows[row + 1];
      const auto found = std::find(begin + rows[row], end, touching.second[k]);
      archive.require(found != end);
      block.contacts.candidate[k + 1] = static_cast<std::uint32_t>(found - begin);
      block.entry[found - begin] = k + 1;
    }
  }

  void list_senders() {
    for (PairBlock<Real>& block : blocks_) block.senders.clear();
    for (std::uint32_t b = 0; b < blocks_.size(); ++b) {
      for (const std::uint32_t receiver : blocks_[b].receivers) blocks_[receiver].senders.push_back(b);
    }
  }

  void keep(const Candidates& found, PairBlock<Real>& block) const {
    const auto copy = [&](const std::vector<std::uint32_t>& from, std::vector<std::uint32_t>& to) {
      to.resize(0);
      if (to.capacity() < found.count + kSpare) to.reserve(found.count + found.count / 16 + kSpare);
      to.assign(from.begin(), from.begin() + found.count);
      to.resize(found.count + kSpare, block.begin);
    };
    copy(found.first, block.candidates.first);
    copy(found.second, block.candidates.second);
    block.candidates.row_start = found.row_start;
    block.candidates.count = found.count;
    block.entry.reserve(block.candidates.first.capacity());
    block.entry.assign(found.count, 0);

    const std::uint32_t own = cuts_.of(block.begin);
    block.receivers.clear();
    if (own + 1 < blocks_.size())
      block.receivers.push_back(own + 1);  // Nearly always; it saves a branch below.
    for (std::uint32_t k = 0; k < found.count; ++k) {
      const std::uint32_t other = cuts_.of(found.second[k]);
      if (other - own > 1 && std::ranges::find(block.receivers, other) == block.receivers.end())
        block.receivers.push_back(other);
    }
  }

  void point_probes() {
    std::array<std::vector<Quad<Real>>*, 3> columns{};
    if constexpr (kMixed) {
      for (std::size_t k = 0; k < 3; ++k) (columns[k] = &probes_[k])->resize(grains_.size());
    } else {
      columns = {&grains_.position, &grains_.velocity, &grains_.spin};
    }
    mobility_.resize(grains_.clumps.empty() ? 0 : 2 * grains_.size());
    for (std::size_t i = 0; i < grains_.owner.size() && grains_.parts.size() < grains_.size(); ++i) {
      const auto whole = static_cast<Real>(grains_.velocity[i].w);  // A clump overwrites this for its parts.
      mobility_[2 * i] = {{whole, whole, whole}, 0};
      mobility_[2 * i + 1] = {};
    }
    input_.probes = {columns[0]->data(), columns[1]->data(), columns[2]->data(),
                     mobility_.empty() ? nullptr : mobility_.data(), input_.probes.period};
  }

  const Model& model_;
  const Clock& clock_;
  Particles& grains_;
  Blocks& cuts_;
  const std::vector<SurfaceBlock>& surfaces_;
  std::vector<PairBlock<Real>>& blocks_;
  std::vector<ParticleLoad<Real>>& loads_;
  const Workers& workers_;
  const Kernels<Real> kernels_ = choose_kernels<Kernels<Real>>();
  std::vector<Quad<Real>> laws_;
  std::array<std::vector<Quad<Real>>, 3> probes_;  // This and the next are written before each use.
  std::vector<Quad<Real>> mobility_;
  std::vector<Moved> moved_;
  ContactInput<Real> input_;
  HistoryCarrier<Real> carrier_;
  bool is_rebuilt_ = false;
};

}  // namespace

std::unique_ptr<ParticlePairs> ParticlePairs::make(const Model& model, State& state, const Workers& workers) {
  ParticleContacts& contacts = state.particle_contacts;
  if (contacts.is_mixed) return std::make_unique<PairsIn<float>>(model, state, contacts.in_single, workers);
  return std::make_unique<PairsIn<double>>(model, state, contacts.in_double, workers);
}

}  // namespace trundle
