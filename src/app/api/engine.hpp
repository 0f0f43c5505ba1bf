#pragma once

#include <set>

#include "io/document/fingerprint.hpp"
#include "solvers/solver.hpp"
#include "trundle/simulation.hpp"

namespace trundle {

/// A model and its solver. Changes are gathered, and the solver takes them up only when it is next needed, so
/// that a thousand changes cost one search for contacts.
class __attribute__((visibility("hidden"))) Simulation::Engine {
 public:
  Engine(const Document& document, Hardware hardware);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] double time() const { return solver_->time(); }

  /// The solver, with all changes taken up.
  Solver& solver();
  /// Calls `move(solver)`. After a RunError the state is unsound, and every later call throws that error
  /// again.
  bool advance(const std::function<bool(Solver&)>& move);

  bool run(const std::filesystem::path& folder, bool resumes, EarlierResults earlier,
           const ProgressCallback& on_progress);

  Editable& edit();
  /// A checkpoint holds only motion, so a run resumes only after the same additions and removals.
  void note(const std::string& change, const Node& keys = {}) { note_change(change, keys, fingerprint_); }
  Fingerprint& fingerprint() { return fingerprint_; }
  /// Gives it an id.
  BodyId add(Body ball);
  Forces& edit_forces();
  void add_function(ForceFunction function);
  /// As they stand: those of removed bodies are gone.
  const std::vector<Spring>& springs();
  /// As they stand, changes included.
  [[nodiscard]] std::span<const Body> balls() const { return solver_->balls(); }
  [[nodiscard]] std::size_t index_of(BodyId id) const;
  std::uint64_t new_id() { return ++last_id_; }

 private:
  Engine(Setup setup, const Document& document, const Hardware& hardware);
  void take_up_changes();
  /// Calls `work`, and remembers a RunError from it.
  bool guarded(const std::function<bool()>& work);

  Model model_;
  Fingerprint fingerprint_;
  std::unique_ptr<Solver> solver_;
  std::optional<Editable> editing_;
  std::uint64_t last_id_ = 0;
  std::filesystem::path scene_file_;
  std::set<std::filesystem::path> run_folders_;
  std::pair<std::size_t, std::uint64_t>
      bodies_of_springs_;  // Their count and last id when springs were last looked at.
  std::optional<RunError> failure_;
};

}  // namespace trundle
