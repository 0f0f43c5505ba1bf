#pragma once

#include "io/document/document.hpp"

namespace trundle {

/// All that decides how a scene moves, by what a message would call it: each key's value as text, and a
/// checksum of each file that it reads. What may change when a run is resumed is left out: when it ends, and
/// what it writes. Checkpoints store the names, so their wording is part of the format.
using Fingerprint = std::map<std::string, std::string>;

/// The entry for the motions, forces and targets that a program has set. It is empty until it sets any.
inline constexpr const char* kGivenMotion = "the checksum of the motion that a program set";

Fingerprint fingerprint_of(const Document& document, std::span<const std::filesystem::path> input_files);

/// Enters a table that a program has added to a simulation, or with an empty node, something else it did.
void note_change(const std::string& name, const Node& table, Fingerprint& print);

/// The first thing that differs, in words; empty if there is none.
std::string first_difference(Fingerprint before, Fingerprint now);

}  // namespace trundle
