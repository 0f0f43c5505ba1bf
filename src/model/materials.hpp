#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/normal_formula.hpp"

namespace trundle {

using MaterialIndex = std::uint16_t;

enum class NormalLaw { kHertz, kLinear, kFormula };
enum class DampingLaw { kConstant, kClassic, kHuntCrossley, kHuntCrossley1975 };

/// The keys of a contact, each set or not.
struct ContactKeys {
  struct Rolling {
    double value;
    bool is_resistance;
  };
  struct Patch {
    double radius;
    bool is_fixed;  ///< `patch_radius`, not `surface_radius`.
  };

  std::optional<NormalLaw> normal;
  std::optional<NormalFormula> normal_force;
  std::optional<DampingLaw> damping;
  std::optional<double> stiffness, restitution, friction, tangential_damping, slip_damping, twisting_friction;
  std::optional<double> cohesion, bounce_threshold;
  std::optional<double> softened_stiffness;  ///< The most `stiffness` that springs get.
  std::optional<Rolling> rolling;
  std::optional<Patch> patch;
  std::optional<bool> separate_twisting;  ///< Twisting has a limit of its own, whatever slides.
};

struct Material {
  std::string name;
  Origin origin;
  double density = 1000;
  std::optional<double> young, poisson;
  ContactKeys contact;
};

/// How two materials behave against each other.
struct PairLaw {
  laws::ContactLaw<double> law{};  ///< Its rolling friction is for solid spheres.
  laws::Features features;
  ContactKeys keys;          ///< What the scene set; the rest are defaults.
  double modulus = 0;        ///< E*.
  double damping_ratio = 0;  ///< Of the strongest dashpot; Hunt and Crossley's counts as 0.
  std::string fault;         ///< If not empty, why these two cannot touch.

  [[nodiscard]] laws::NormalSpring<double> spring(double radius, double depth,
                                                  double closing_speed = 0) const {
    if (features.formula) [[unlikely]] {
      return keys.normal_force->spring(depth, closing_speed, radius, modulus);
    }
    return laws::normal_spring(law, features, radius, depth);
  }
  [[nodiscard]] double energy(double radius, double depth) const {
    if (features.formula) return keys.normal_force->energy(depth, radius, modulus);
    return laws::spring_energy(law, spring(radius, depth), depth);
  }
  /// As given or by default. A user's law that has damping of its own gets no more by default.
  [[nodiscard]] double restitution() const;
  /// The depth at which the contact carries `load`, or has stored `energy`; at most `most`.
  [[nodiscard]] double depth_under(double radius, double load, double most) const;
  [[nodiscard]] double depth_storing(double radius, double stored, double most) const;
};

/// The index that a scene's named material has. Refuses, at `origin`, any other name.
MaterialIndex index_of_material(std::span<const Material> named, const std::string& name,
                                const Origin& origin);

/// A scene's materials, and the law for every pair of them.
class Materials {
 public:
  static constexpr MaterialIndex kRigid = 0;  ///< Of a surface that names none.
  static constexpr MaterialIndex kPlain = 1;  ///< Of a sphere that names none.
  static constexpr std::size_t kMost = 256;   ///< That a scene may name.

  /// The keys of [contact] tables, by the two materials' indices, the lower first.
  using PairKeys = std::map<std::pair<MaterialIndex, MaterialIndex>, ContactKeys>;

  /// The named materials get the indices from kPlain + 1 on.
  Materials(std::vector<Material> named, PairKeys own_keys);

  [[nodiscard]] MaterialIndex size() const { return static_cast<MaterialIndex>(materials_.size()); }
  [[nodiscard]] const Material& operator[](MaterialIndex index) const { return materials_[index]; }
  [[nodiscard]] const PairLaw& pair(MaterialIndex a, MaterialIndex b) const { return pairs_[a * size() + b]; }

  /// The same, but never softened.
  [[nodiscard]] const PairLaw& true_pair(MaterialIndex a, MaterialIndex b) const {
    return (true_pairs_.empty() ? pairs_ : true_pairs_)[a * size() + b];
  }

  /// Of a walker that names none.
  [[nodiscard]] MaterialIndex of_walkers() const { return static_cast<MaterialIndex>(size() - 1); }

  [[nodiscard]] bool have_cohesion() const;

  /// Refuses, at `origin`, a name that is not a material's.
  [[nodiscard]] MaterialIndex named(const std::string& name, const Origin& origin) const;

 private:
  std::vector<Material> materials_;
  std::vector<PairLaw> pairs_, true_pairs_;  // The second is empty if none is softened.
};

}  // namespace trundle
