#pragma once

#include <numeric>

#include "backends/cuda/engine/grain_store.hpp"
#include "backends/cuda/engine/model_copy.hpp"
#include "backends/cuda/engine/stored_rows.hpp"
#include "state/pair_settings.hpp"

namespace trundle::cuda {

/// The grains' neighbours, and the contacts among them.
class PairLists {
 public:
  struct Contact {
    std::uint32_t first, second;
    laws::History<double> history;
  };

  PairLists(const Model& model, const PairSettings& settings, GrainStore& grains, ModelCopy& copy)
      : model_(model),
        settings_(settings),
        grains_(grains),
        whole_laws_(copy.whole_laws()),
        single_laws_(copy.coefficients<float>()),
        double_laws_(copy.coefficients<double>()) {}

  [[nodiscard]] LawTable<FlatLaw> whole_laws() const { return whole_laws_; }
  [[nodiscard]] PairRows rows() const { return view(list_); }
  /// Null in double precision.
  [[nodiscard]] Probes<float> probes() const {
    const Vec3& period = settings_.phase_period;
    return {phases_.data(),
            velocities_.data(),
            spins_.data(),
            {1 / period.x, 1 / period.y, 1 / period.z},
            vector_cast<float>(0x1p-32 * period)};
  }

  /// Puts the contacts aside, under the indices that the grains have now.
  void pack() {
    packed_.resize(packed_.starts.count(CountContacts{rows()}, grains_.size()), quads());
    device_.run(PackContacts{rows(), view(packed_)}, grains_.size());
  }

  /// Lists the neighbours, and takes up the contacts that were put aside.
  void rebuild_neighbours(const GridView& grid, double skin) {
    const GrainColumns columns = grains_.columns();
    const Neighbours neighbours{columns, {grid, columns.position, model_.world.cell, skin}};
    list_.resize(list_.starts.count(neighbours, grains_.size()), quads());
    device_.run(ListNeighbours{neighbours, rows()}, grains_.size());
    unpack();
    write_probes();
  }

  StiffnessRate add_forces(double elapsed) {
    const bool is_rare = settings_.features.formula || settings_.features.cohesion;
    if (is_mixed())
      return is_rare ? add_forces<float, true>(probes(), single_laws_, elapsed)
                     : add_forces<float, false>(probes(), single_laws_, elapsed);
    const GrainColumns columns = grains_.columns();
    const Probes<double> own{columns.position, columns.velocity, columns.spin, model_.world.cell};
    return is_rare ? add_forces<double, true>(own, double_laws_, elapsed)
                   : add_forces<double, false>(own, double_laws_, elapsed);
  }

  /// Brings the contacts to the host, and calls `visit(contact)` for each.
  template <class Visit>
  void for_each_contact(const Visit& visit) {
    pack();
    const std::vector<std::uint32_t> starts = packed_.starts.fetch();
    std::vector<std::uint32_t> others = packed_.others.fetch();
    packed_.histories.fetch([&](RealQuads histories) {
      const PairRows on_host{{starts.data()}, others.data(), {histories, quads()}};
      for (std::uint32_t i = 0; i < grains_.size(); ++i) {
        on_host.for_each_contact(i, [&](std::uint32_t j, std::uint32_t entry) {
          visit(Contact{i, j, on_host.histories.get(entry)});
        });
      }
    });
  }

  /// Makes a list of these contacts alone, which serves for reports until there is a whole one.
  void assign(std::span<const Contact> contacts) {
    std::vector<std::uint32_t> starts(grains_.size() + 2), others(contacts.size());
    for (const Contact& contact : contacts) ++starts[std::min(contact.first, contact.second) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    list_.histories.assign(contacts.size() * quads(), [&](RealQuads histories) {
      for (const auto& [first, second, history] : contacts) {
        const std::uint32_t entry = starts[std::min(first, second) + 1]++;
        others[entry] = std::max(first, second) | PairRows::kTouches;
        Histories{histories, quads()}.set(entry, history, second < first);
      }
    });
    starts.pop_back();
    list_.starts.assign(starts);
    list_.others.assign(others);
    write_probes();
  }

  /// A reader must have called `assign`, and noted the grains' places.
  void serialise(Archive& archive) {
    if (archive.is_reading()) pack();
    serialise_rows(archive, grains_.size(), list_.starts, list_.others,
                   [&](std::uint32_t other) { return (other & ~PairRows::kTouches) < grains_.size(); });
    if (!archive.is_reading()) return;
    list_.histories.resize(list_.others.size() * quads());
    unpack();
  }

 private:
  struct List {
    RowStarts starts;
    Buffer<std::uint32_t> others;
    RealBuffer histories;

    List(Device& device, bool is_mixed) : starts(device), others(device), histories(device, is_mixed) {}
    void resize(std::size_t entries, std::size_t quads) {
      others.resize(entries);
      histories.resize(entries * quads);
    }
  };

  [[nodiscard]] bool is_mixed() const { return grains_.is_mixed(); }
  [[nodiscard]] std::uint32_t quads() const { return static_cast<std::uint32_t>(settings_.history_quads); }
  [[nodiscard]] PairRows view(const List& list) const {
    return {list.starts.rows(), list.others.data(), {list.histories.view(), quads()}};
  }

  void unpack() { device_.run(UnpackContacts{rows(), view(packed_), grains_.former()}, grains_.size()); }

  void write_probes() {
    if (!is_mixed()) return;
    phases_.resize(grains_.size());
    velocities_.resize(grains_.size());
    spins_.resize(grains_.size());
    device_.run(WriteProbes{grains_.columns(), probes()}, grains_.size());
  }

  template <class Real, bool Rare>
  StiffnessRate add_forces(const Probes<Real>& seen, LawTable<laws::ContactLaw<Real>> coefficients,
                           double elapsed) {
    return device_.run(TouchPairs<Real, Rare>{seen, rows(), grains_.loads(), coefficients, whole_laws_,
                                              settings_.features, static_cast<Real>(elapsed)},
                       grains_.size());
  }

  const Model& model_;
  const PairSettings settings_;
  GrainStore& grains_;
  Device& device_ = grains_.device();
  LawTable<FlatLaw> whole_laws_;
  LawTable<laws::ContactLaw<float>> single_laws_;
  LawTable<laws::ContactLaw<double>> double_laws_;
  List list_{device_, is_mixed()}, packed_{device_, is_mixed()};
  Buffer<Phases> phases_{device_};
  Buffer<Quad<float>> velocities_{device_}, spins_{device_};
};

}  // namespace trundle::cuda
