#pragma once

#include "state/bodies.hpp"

namespace trundle {

/// How loads pass through bodies that are squeezed between others, as the last step's contacts show it.
///
/// A light slab under a heavy box only hands the load on. Its two contacts are springs in series, on which
/// the box swings, and their dashpots must suit that swing for the box to rebound as it should.
class LoadPaths {
 public:
  static constexpr std::uint32_t kSurfaces = UINT32_MAX;

  /// All that one other body does to a body, or the surfaces that push it one way.
  struct Support {
    std::uint32_t body = 0, partner = kSurfaces;
    Wrench<double> push;  ///< Elastic, and about the body's centre.
    double stiffness = 0;
    Vec3 normal{}, foot{};  ///< These three are of the deepest point. The foot is on the partner.
    double depth = 0;

    /// What the push meets: the body's own mobility, its mobility with what is behind it, and the compliance
    /// of the springs between them.
    double bare = 0, backed = 0, compliance = 0;
    double heaviness = 1;
  };

  void clear() { supports_.clear(); }
  void trace(const Model& model, const Bodies& bodies);

  [[nodiscard]] std::span<const Support> supports_of(std::uint32_t body) const;
  /// The factor on the mass that a contact's dashpots are made for. The normal points to `body`.
  [[nodiscard]] double heaviness(std::uint32_t body, std::uint32_t partner, const Vec3& normal) const;

 private:
  void gather(const Model& model, const Bodies& bodies);
  /// The partner's side of the same contact; that of a surface gives no way.
  [[nodiscard]] const Support& other_side(const Support& support) const;
  void back(Support& support, const RigidBody& body) const;

  std::vector<Support> supports_;  // By body, and then by partner.
};

}  // namespace trundle
