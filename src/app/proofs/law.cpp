#include "app/proofs/law.hpp"

namespace trundle::proofs {

std::vector<Law> all_laws() {
  std::vector<Law> laws;
  for (const auto family :
       {elastic_laws, damping_laws, elastic_friction_laws, rigid_friction_laws, stiff_body_laws, joint_laws,
        slip_damping_laws, wear_laws, cohesion_laws, spring_laws, drag_laws, formula_laws, walking_laws}) {
    for (Law& law : family()) laws.push_back(std::move(law));
  }
  return laws;
}

}  // namespace trundle::proofs
