#include "setup/read_motion.hpp"

#include "setup/read_schedule.hpp"

namespace trundle {
namespace {

Servo read_servo(const Field& field, const lang::Library& library) {
  const Table table = field.table({"axis", "force", "max_speed"});
  return {table.get("axis").direction(),
          read_schedule(table.get("force"), dim::kForce, library, Range::kNotNegative),
          table.get("max_speed").number(dim::kSpeed, Range::kPositive)};
}

}  // namespace

SurfaceMotion read_motion(const Table& table, const lang::Library& library) {
  const auto changing = [&](const char* key, Dimension dimension) {
    const std::optional<Field> field = table.find(key);
    return field ? read_vector_schedule(*field, dimension, library) : Schedule<Vec3>();
  };
  const Vec3 position = table.vector_or("position", dim::kLength);
  SurfaceMotion motion{.start = {position},
                       .arm = position - table.vector_or("pivot", dim::kLength, position),
                       .travel = Travel(changing("velocity", dim::kSpeed)),
                       .turn = Turn(changing("spin", dim::kRate)),
                       .belt = changing("belt", dim::kSpeed)};
  if (const auto rotation = table.find("rotation")) motion.start.rotation = rotation->rotation();
  if (const auto field = table.find("shake")) {
    const Table shake = field->table({"amplitude", "frequency"});
    motion.shake_amplitude = shake.get("amplitude").vector(dim::kLength);
    motion.shake_rate = 2 * kPi * shake.get("frequency").frequency();
  }
  if (const auto servo = table.find("servo")) motion.servo = read_servo(*servo, library);
  return motion;
}

}  // namespace trundle
