// Runs proofs, and reports on them.
#pragma once

#include <filesystem>
#include <span>

#include "app/proofs/law.hpp"

namespace trundle::proofs {

struct Outcome {
  std::string law, kind, claim;
  Evidence evidence;
  std::string failure;  ///< The engine's message, if a run blew up and left no evidence.

  [[nodiscard]] bool holds() const { return failure.empty() && evidence.holds(); }
};

/// The laws with those names, or all for none. Throws InputError for an unknown name.
std::vector<Law> laws_named(std::span<const std::string> names);

/// Runs a law's four proofs. `settings` are KEY=VALUE assignments that alter every scene; if they leave one
/// invalid, this throws InputError.
std::vector<Outcome> prove(const Law& law, const std::vector<std::string>& settings = {});

/// Two lines: the claim with its verdict, and measured against expected.
std::string describe(const Outcome& outcome);

/// Writes proofs.json and proofs.html in `folder`. Throws InputError if another kind of file has either name.
void write_report(const std::filesystem::path& folder, std::span<const Outcome> outcomes,
                  const std::vector<std::string>& settings);

}  // namespace trundle::proofs
