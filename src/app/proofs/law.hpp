// How a law states its four proofs. Each file of laws/ holds one family, and law.cpp lists the families.
//
// A proof works out what to expect by itself, and never with the engine's own src/laws/.
#pragma once

#include "app/proofs/evidence.hpp"
#include "app/proofs/lab.hpp"

namespace trundle::proofs {

struct Proof {
  std::string claim;
  std::function<Evidence(Lab&)> gather;
};

struct Law {
  std::string name;
  Proof curve;      ///< It follows a closed form.
  Proof order;      ///< Its error falls with the step as the scheme promises.
  Proof invariant;  ///< Something holds in random cases.
  Proof limit;      ///< It is right in edge cases.
};

/// A proof that several laws share, each with its own `subject`.
template <class Subject>
Proof shared(std::string claim, Evidence (*gather)(Lab&, const Subject&), const Subject& subject) {
  return {std::move(claim), [gather, subject](Lab& lab) { return gather(lab, subject); }};
}

std::vector<Law> elastic_laws();
std::vector<Law> damping_laws();
std::vector<Law> elastic_friction_laws();
std::vector<Law> rigid_friction_laws();
std::vector<Law> stiff_body_laws();
std::vector<Law> joint_laws();
std::vector<Law> slip_damping_laws();
std::vector<Law> wear_laws();
std::vector<Law> cohesion_laws();
std::vector<Law> spring_laws();
std::vector<Law> drag_laws();
std::vector<Law> formula_laws();
std::vector<Law> walking_laws();

std::vector<Law> all_laws();

}  // namespace trundle::proofs
