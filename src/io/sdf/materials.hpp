#pragma once

#include <list>

#include "io/sdf/link.hpp"

namespace trundle::sdf {

/// The materials of an imported scene: one for each distinct surface and mass, since stiffness is capped by
/// mass.
class MaterialSet {
 public:
  explicit MaterialSet(const std::list<Link>& links);

  [[nodiscard]] const std::string& name_of(const Collision& collision) const {
    return materials_[index_.at(&collision)].name;
  }
  void write_materials(Node& root) const;
  /// A table for each pair that can meet, as Gazebo does not mix two surfaces as Trundle does.
  void write_contacts(Node& root, Report& report) const;

 private:
  struct Material {
    std::string name;
    const Collision* first;
    double least_mass;  // Infinite for a static one.
    std::vector<const Link*> balls;
  };

  void gather(const std::list<Link>& links, bool rounds_masses);
  static void write_contact(const Material& moving, const Material& other, Node& root, Report& report);
  void explain_endless_spin(const Material& moving, Report& report) const;

  std::vector<Material> materials_;
  std::map<const Collision*, std::size_t> index_;
};

}  // namespace trundle::sdf
