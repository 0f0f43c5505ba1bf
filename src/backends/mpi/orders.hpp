// Rank 0 gives an order by calling a function of its Share. The other ranks then call the same one of theirs.
#pragma once

#include "backends/mpi/share.hpp"

namespace trundle::mpi {

template <auto... Functions>
class OrderList {
 public:
  /// The message that has the others call `Function`.
  template <auto Function, class... Arguments>
  static Bytes write(const Clock& clock, const std::vector<Steering>& steerings,
                     const Arguments&... arguments) {
    constexpr std::array kMatches{std::is_same_v<Name<Function>, Name<Functions>>...};
    constexpr std::size_t kIndex = std::ranges::find(kMatches, true) - kMatches.begin();
    static_assert(kIndex < kMatches.size() && takes<Arguments...>(Function));
    return pack(kIndex, clock, steerings, arguments...);
  }

  static void obey(Bytes order, Share& share) {
    ChunkReader reader(std::move(order));
    std::size_t index = 0, at = 0;
    Clock clock(1);
    std::vector<Steering> steerings;
    ship(reader, index, clock, steerings);
    share.set_time(clock, steerings);
    ((at++ == index ? call(Functions, reader, share) : void()), ...);
  }

 private:
  template <auto>
  struct Name {};

  template <class... Arguments, class Result, class... Parameters>
  static constexpr bool takes(Result (Share::* /*function*/)(Parameters...)) {
    return std::is_same_v<std::tuple<Arguments...>, std::tuple<std::decay_t<Parameters>...>>;
  }

  template <class Result, class... Parameters>
  static void call(Result (Share::*function)(Parameters...), Archive& reader, Share& share) {
    std::apply(
        [&](auto&&... arguments) {
          ship(reader, arguments...);
          (share.*function)(arguments...);
        },
        std::tuple<std::decay_t<Parameters>...>());
  }
};

using Orders =
    OrderList<&Share::move, &Share::add_forces, &Share::rebuild_neighbours, &Share::holdings, &Share::survey,
              &Share::find_near, &Share::take_in_hand, &Share::gather, &Share::find_passing,
              &Share::scan_outlets, &Share::synchronise, &Share::exchange, &Share::report,
              &Share::visit_by_id, &Share::totals, &Share::sample_loads, &Share::probed_grains,
              &Share::list_contacts, &Share::report_contacts, &Share::find_collapse, &Share::save,
              &Share::restore, &Share::save_exactly, &Share::restore_exactly, &Share::servo_load>;

}  // namespace trundle::mpi
