#pragma once

#include <set>

#include "backends/cuda/engine/real_buffer.hpp"
#include "backends/cuda/engine/row_starts.hpp"

namespace trundle::cuda {

/// The columns of the grains on a device.
class GrainStore {
 public:
  GrainStore(Device& device, bool is_mixed) : device_(device), loads_(device, is_mixed) {}

  [[nodiscard]] bool is_mixed() const { return loads_.view().is_mixed; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(id_.size()); }
  [[nodiscard]] GrainColumns columns() const {
    return {position_.data(), velocity_.data(), spin_.data(), mass_.data(), id_.data()};
  }
  /// They keep no value when grains are added or reordered.
  [[nodiscard]] LoadColumns loads() const { return {loads_.view(), size()}; }
  [[nodiscard]] RealBuffer& load_buffer() { return loads_; }
  [[nodiscard]] const RealBuffer& load_buffer() const { return loads_; }
  /// Each grain's index at the last `note_places`, or kNone if it has come since.
  [[nodiscard]] const std::uint32_t* former() const { return former_.data(); }
  /// At least those of the radii.
  [[nodiscard]] const std::set<std::uint64_t>& octaves() const { return octaves_; }

  void note_places() { device_.run(Enumerate{former_.data()}, size()); }

  /// If they are as many as before, each counts as the same grain.
  void assign(const Particles& grains) {
    for (auto* column : {&position_, &velocity_, &spin_}) column->resize(0);
    mass_.resize(0);
    id_.resize(0);
    if (former_.size() != grains.size()) former_.resize(0);
    append(grains);
  }

  void append(const Particles& grains) {
    position_.append(grains.position);
    velocity_.append(grains.velocity);
    spin_.append(grains.spin);
    mass_.append(grains.mass);
    id_.append(grains.id);
    former_.append(std::vector(size() - former_.size(), kNone));
    loads_.resize(3 * std::size_t{size()});
    for (const Quad<double>& sphere : grains.position) {
      if (sphere.w > 0) octaves_.insert(octave(sphere.w));
    }
  }

  /// Grain i becomes the one that had the index `order[i]`. Those that are not listed go.
  void reorder(const Buffer<std::uint32_t>& order) {
    for (auto* column : {&position_, &velocity_, &spin_}) reorder_column(*column, order, spare_quads_);
    reorder_column(mass_, order, spare_masses_);
    reorder_column(id_, order, spare_ids_);
    reorder_column(former_, order, spare_indices_);
    loads_.resize(3 * std::size_t{size()});
  }

  template <class T>
  void reorder_column(Buffer<T>& column, const Buffer<std::uint32_t>& order, Buffer<T>& spare) const {
    device_.run(Reorder<T>{order.data(), column.data(), spare.resize(order.size())}, order.size());
    column.swap(spare);
  }

  [[nodiscard]] Particles fetch() const {
    return {position_.fetch(), velocity_.fetch(), spin_.fetch(), mass_.fetch(), id_.fetch()};
  }
  [[nodiscard]] std::vector<std::uint64_t> fetch_ids() const { return id_.fetch(); }

  [[nodiscard]] Particles fetch(const Buffer<std::uint32_t>& indices) {
    device_.run(FetchGrains{columns(), indices.data(), rows_.resize(indices.size())}, indices.size());
    Particles grains;
    for (const ParticleRow& row : rows_.fetch()) grains.add(row);
    return grains;
  }

  /// Those for which `holds`, whose indices go to `indices`.
  template <class Holds>
  [[nodiscard]] Particles fetch_if(const Holds& holds, Buffer<std::uint32_t>& indices) {
    choose(holds, size(), marks_, indices);
    return fetch(indices);
  }

 private:
  Device& device_;
  Buffer<Quad<double>> position_{device_}, velocity_{device_}, spin_{device_}, spare_quads_{device_};
  Buffer<double> mass_{device_}, spare_masses_{device_};
  Buffer<std::uint64_t> id_{device_}, spare_ids_{device_};
  Buffer<std::uint32_t> former_{device_}, spare_indices_{device_};
  RealBuffer loads_;
  RowStarts marks_{device_};
  Buffer<ParticleRow> rows_{device_};
  std::set<std::uint64_t> octaves_;
};

}  // namespace trundle::cuda
