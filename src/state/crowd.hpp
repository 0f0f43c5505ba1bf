#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collision/bounds.hpp"
#include "laws/walking_keys.hpp"

namespace trundle {

namespace walking {
struct Charts;
}

/// The first straight stretch of a walker's way to its goal, or to the next point of its route.
struct Way {
  static constexpr std::uint32_t kStraight = UINT32_MAX;

  Vec3 point{};
  double after = 0;                ///< The length of the rest.
  std::uint32_t node = kStraight;  ///< Of the roadmap, unless the stretch is the last.
};

struct Walker {
  std::uint64_t id = 0;
  std::optional<Vec3> goal;      ///< Where it was last seen.
  std::uint32_t next_point = 0;  ///< Of its route.
  bool has_arrived = false;
  Vec3 facing{};
  double pace = 0;  ///< The speed that it strives for.
  Way way;
  laws::Outlook outlook;
  double least_way = kInfinity;  ///< That it had left, at `gained_at`.
  double gained_at = 0;          ///< When it, or the queue ahead of it, last made progress.
};

/// A surface or a fixed body, where walkers believe it to be.
struct Landmark {
  bool is_body = false;
  std::uint64_t which = 0;  ///< A surface's index or a body's id.
  bool lasts = false;       ///< It will neither move nor vanish.
  std::array<double, 7> pose{};

  bool operator==(const Landmark&) const = default;
};

struct Departure {
  std::uint64_t id = 0;
  std::uint32_t outlet = 0;
  double time = 0;
};

/// The people who were counted on one square metre: in all censuses together, and the most in one.
struct Occupancy {
  std::uint64_t sum = 0;
  std::uint32_t peak = 0;
};

struct Crowd {
  std::vector<Walker> walkers;             ///< By ascending id.
  std::map<std::string, double> arrivals;  ///< When each first reached its goal, by name.
  std::vector<Departure> departures;       ///< In the order of time.
  std::vector<Landmark> landmarks;
  /// The ways found so far. They only save time, so checkpoints leave them out.
  std::shared_ptr<const walking::Charts> charts;
  std::uint64_t looks = 0;
  double next_look = 0;
  bool warned_of_stall = false;
  /// By the square's lowest x and y, in metres.
  std::map<std::pair<std::int64_t, std::int64_t>, Occupancy> occupancy;
  std::uint64_t censuses = 0;
  double next_census = 0;
};

}  // namespace trundle
