#pragma once

#include <functional>
#include <span>

#include "trundle/force_function.hpp"
#include "trundle/scene.hpp"

namespace trundle {

/// A handle to a named body. Once the body is removed, using it throws InputError.
enum class BodyId : std::uint64_t {};

/// A handle to a spring, which goes stale in the same way, also when one of its bodies is removed.
enum class SpringId : std::uint64_t {};

/// A handle to a surface.
enum class SurfaceId : std::uint32_t {};

/// Each that is given takes the place of the scene's key of that name.
struct SurfaceDrive {
  std::optional<Vector> velocity{}, spin{}, belt{};
};

/// Stands for the world at the end of a spring.
inline constexpr BodyId kWorldId{0};

/// A handle to a joint, which goes stale when one of its bodies is removed.
enum class JointId : std::uint32_t {};

/// A joint at one time. A slider is measured in metres and newtons, and all else in radians and N m.
struct JointState {
  std::string name;
  std::string type;   ///< As in the scene.
  std::string motor;  ///< What its motor's target is: "speed", "position" or "effort". Empty if it has none.
  double position = 0, speed = 0;
  double effort = 0;  ///< The motor's torque or force.
  Vector force{};     ///< The reaction, on its second side.
  Vector torque{};    ///< Likewise, about the anchor.
  std::optional<double> target;
};

/// What a program puts on a body, in the world's frame. The force acts at the body's `position`.
struct BodyLoad {
  Vector force{}, torque{};
};

/// One point of contact. Its first side is a body or a grain, with the id of its SphereState.
struct ContactState {
  std::uint64_t id = 0;
  std::uint64_t other_id = 0;  ///< 0 if the other side is a surface.
  std::optional<SurfaceId> surface;
  Vector point{};
  Vector normal{};  ///< Toward the first side.
  Vector force{};   ///< On the first side, friction included.
};

struct SpringState {
  std::string name;
  std::array<BodyId, 2> ends{};
  double length = 0;  ///< The distance between the ends.
  double tension = 0;
  std::optional<double> broken_at;  ///< The time.
};

struct Progress {
  double time = 0;
  double duration = 0;
  std::uint64_t steps = 0;
  std::uint64_t spheres = 0;
};

/// Called about ten times a second. Returning false ends the run early, with its results in order.
using ProgressCallback = std::function<bool(const Progress&)>;

/// What a run does with earlier results in its folder that are unfinished, took over 10 s or came from
/// another scene file. They are kept in a numbered folder beside it, which a line on the standard error
/// names.
enum class EarlierResults { kKeep, kOverwrite };

/// Where the grains are moved.
enum class Device { kCpu, kCuda };

/// All that a simulation held at one moment. It never changes, and its copies share their memory.
class TRUNDLE_API Snapshot {
 public:
  [[nodiscard]] double time() const;

  /// Holds the scene's keys, but not the files that they name, nor any force function.
  [[nodiscard]] std::vector<char> to_bytes() const;
  /// Reads the scene's files again, which must be as they were.
  static Snapshot from_bytes(std::span<const char> bytes, std::vector<ForceFunction> functions = {});

 private:
  friend class Simulation;
  struct Content;
  explicit Snapshot(std::shared_ptr<const Content> content);
  std::shared_ptr<const Content> content_;
};

/// A scene in motion. Bad arguments throw InputError. A run that blows up throws RunError, and then cannot go
/// on. One thread at a time may use a simulation.
class TRUNDLE_API Simulation {
 public:
  /// Checks the scene and loads its files. `threads` is 0 for every core; it changes no result.
  explicit Simulation(const Scene& scene, unsigned threads = 0, Device device = Device::kCpu);
  /// Goes on from there, to the same bits as the simulation that it was taken from.
  explicit Simulation(const Snapshot& snapshot);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // Each of these three stops early if the scene runs until rest, and has come to it.
  /// Each of these steps is `step_size()` long.
  void step(std::uint64_t count = 1);
  /// To the step nearest `time`. Returns false if `on_progress` ended it early.
  bool advance_to(double time, const ProgressCallback& on_progress = {});
  /// To the scene's duration, writing results into `folder`. Returns false if `on_progress` ended it early.
  bool run(const std::filesystem::path& folder, const ProgressCallback& on_progress = {},
           EarlierResults earlier = EarlierResults::kKeep);
  /// The same, but from the checkpoint in `folder`, whose state replaces this one's. A run that was killed
  /// before its first checkpoint starts again. Bodies, springs and functions that a program added must be
  /// added first.
  bool resume(const std::filesystem::path& folder, const ProgressCallback& on_progress = {});

  [[nodiscard]] Snapshot snapshot() const;
  /// Takes the state, bodies, springs and force functions of a snapshot of the same scene, also after a
  /// failure.
  void restore(const Snapshot& snapshot);
  /// It shares nothing with this one but what the force functions refer to.
  [[nodiscard]] Simulation copy() const;

  [[nodiscard]] double time() const;
  /// The shortest: on the way to a given time, the steps of a few balls lengthen between impacts.
  [[nodiscard]] double step_size() const;
  [[nodiscard]] std::uint64_t steps() const;
  [[nodiscard]] bool at_rest() const;
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] std::vector<SurfaceLoad> surface_loads() const;
  [[nodiscard]] std::vector<ContactState> contacts() const;
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Equal for two simulations whose spheres are equal to the last bit.
  [[nodiscard]] std::string hash() const;
  /// The impacts that have ended since the last call.
  std::vector<Impact> take_impacts();

  [[nodiscard]] std::vector<BodyId> bodies() const;
  [[nodiscard]] BodyId find_body(std::string_view name) const;
  [[nodiscard]] BodyState body(BodyId id) const;
  /// Without `surface_force` and `rest_since`, and so without the search for contacts that follows a change.
  [[nodiscard]] BodyState motion(BodyId id) const;
  /// Takes the position, velocity, spin and rotation.
  void set_body(BodyId id, const BodyState& state);
  /// With the keys of a [ball] table.
  BodyId add_ball(const std::string& name, const Keys& keys);
  /// With the keys of a [body] table.
  BodyId add_body(const std::string& name, const Keys& keys);
  void remove(BodyId id);
  [[nodiscard]] BodyLoad load(BodyId id) const;
  /// It acts from now until it is set again.
  void set_load(BodyId id, const BodyLoad& load);

  [[nodiscard]] std::vector<JointId> joints() const;
  [[nodiscard]] JointId find_joint(std::string_view name) const;
  [[nodiscard]] JointState joint(JointId id) const;
  /// Of its motor, from now until it is set again. With no value, the scene's target holds again.
  void set_target(JointId id, std::optional<double> target);

  [[nodiscard]] std::vector<SpringId> springs() const;
  [[nodiscard]] SpringId find_spring(std::string_view name) const;
  [[nodiscard]] SpringState spring(SpringId id) const;
  /// With the keys of a [spring] table.
  SpringId add_spring(const std::string& name, const Keys& keys);
  void remove(SpringId id);

  [[nodiscard]] std::vector<SurfaceId> surfaces() const;
  [[nodiscard]] SurfaceId find_surface(std::string_view name) const;
  [[nodiscard]] SurfaceState surface(SurfaceId id) const;
  [[nodiscard]] SurfaceLoad surface_load(SurfaceId id) const;
  /// The surface goes on from where it stands, and holds what is given until that is changed.
  void steer(SurfaceId id, const SurfaceDrive& drive);

  /// It acts from now on, and has no say in the choice of the step. What it throws is passed on, and ends the
  /// run.
  void add_force(ForceFunction function);

  /// Grains and balls, by ascending id. A body or a clump is given as the sphere that holds it.
  [[nodiscard]] std::vector<SphereState> spheres() const;
  /// Takes the position, velocity and spin of each, for the sphere with its id. Its `radius`, `mass` and
  /// `fixed` must be as they are, or all be left unset.
  void set_spheres(std::span<const SphereState> spheres);

 private:
  friend class studies::Cases;
  class Engine;
  explicit Simulation(std::unique_ptr<Engine> engine);
  std::unique_ptr<Engine> engine_;
};

}  // namespace trundle
