#pragma once

#include "backends/mpi/team.hpp"
#include "io/document/document.hpp"
#include "state/start.hpp"

namespace trundle::mpi {

/// How rank 0 tells the others what to run.
struct Job {
  Document document;
  unsigned threads = 0;

  void serialise(Archive& archive);
};

bool has_clumps(const Document& document);

/// Every rank calls this, and gets the model and a share of the grains. What cannot run on several ranks is
/// refused.
Setup read_together(Team& team, const Document& document);

}  // namespace trundle::mpi
