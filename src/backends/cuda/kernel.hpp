#pragma once

#include <variant>

#include "backends/cuda/kernels/forces.hpp"
#include "backends/cuda/kernels/listing.hpp"
#include "backends/cuda/kernels/reports.hpp"

namespace trundle::cuda {

/// A kernel is a struct of arguments that is called with each thread's index. It returns nothing, or a sum: a
/// struct that starts empty and can `include` another. No thread reads or writes what another writes.
using Kernel = std::variant<
    // Each step.
    Move, TouchPairs<float, false>, TouchPairs<double, false>, TouchPairs<float, true>,
    TouchPairs<double, true>, AddLoads, TouchSurfaces, WriteFormulaInputs, TakeFormulaOutputs, AddForces,
    ResistSliding, SumServoLoad, ReviewForces,
    // Lists.
    Counting<CountContacts>, PackContacts, Enumerate, WrapIntoCell, MeasureSizeClass, FindCells,
    FindCellStarts, Reorder<Quad<double>>, Reorder<double>, Reorder<std::uint64_t>, Reorder<std::uint32_t>,
    Reorder<Motion>, Counting<Neighbours>, ListNeighbours, UnpackContacts, WriteProbes, Counting<FacesNear>,
    Counting<HasEntries>, ListChosen, ListFaces, Counting<ContactRoom>, CarrySurfaceContacts,
    Counting<IsNearBall>,
    // Changes and reports.
    Counting<IsNearOutlet>, Counting<ReachesRegion>, ListStaying, Synchronise, FetchGrains, FetchMotions,
    SurveyGrains, SumTotals, SumLeavingEnergy, SumSurfaceLoad, Counting<CountSpots>, ListSpots>;

template <class Body>
using SumOf = std::invoke_result_t<const Body&, std::uint32_t>;

}  // namespace trundle::cuda
