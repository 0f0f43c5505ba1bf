#pragma once

#include "backends/particle_backend.hpp"

namespace trundle {

/// Collects the grains that reach into a model's probes, and sums their contacts.
class Probing {
 public:
  static constexpr std::uint32_t kNowhere = UINT32_MAX;

  /// `velocity_of(i)` is that of the grain which particle `i` stands for, or nothing if it is to be left out.
  Probing(const Model& model, const Particles& particles,
          const std::function<std::optional<Vec3>(std::uint32_t)>& velocity_of);

  /// Of the particle's grain among those that are collected.
  [[nodiscard]] std::uint32_t place_of(std::uint32_t particle) const { return places_[particle]; }
  [[nodiscard]] bool has_either(std::uint32_t first, std::uint32_t second) const {
    return places_[first] != kNowhere || places_[second] != kNowhere;
  }

  /// Does nothing for a grain that is not collected.
  void add_contact(std::uint32_t particle, const Vec3& point, const Vec3& force) {
    if (places_[particle] != kNowhere)
      grains_[places_[particle]].add_contact(model_.world.cell, point, force);
  }
  void add_contacts(std::uint32_t particle, std::span<const SurfaceContact> contacts);

  std::vector<ProbedGrain> take() { return std::move(grains_); }

 private:
  const Model& model_;
  const Particles& particles_;
  std::vector<std::uint32_t> places_;
  std::vector<ProbedGrain> grains_;
};

}  // namespace trundle
