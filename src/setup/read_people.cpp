#include "setup/read_people.hpp"

#include <algorithm>

namespace trundle {
namespace {

// Even between its ends or, with a deviation, normal and cut off at them.
struct Spread {
  double low, high, mean = 0, deviation = 0;

  double draw(Random& random) const {
    for (;;) {
      const double value = random.between(low, high);
      if (deviation == 0 || random.between(0, 1) < std::exp(-0.5 * square((value - mean) / deviation)))
        return value;
    }
  }
};

struct Trait {
  const char* key;
  double Gait::Person::* member;
  Dimension dimension;
  Range range;
  double usual;
  double least_share;  // Of the mean, for a normal spread.
};

Spread read_spread(const Table& walker, const Trait& trait, bool is_crowd) {
  constexpr double kMostDeviations = 3;
  const std::optional<Field> field = walker.find(trait.key);
  if (!field || !field->is_table()) {
    const double value = field ? field->number(trait.dimension, trait.range) : trait.usual;
    return {value, value};
  }
  if (!is_crowd) field->refuse("only a [crowd] takes a distribution; give one value");
  const Table table = field->table({"mean", "deviation", "min", "max"});
  const auto number = [&](const char* key) { return table.get(key).number(trait.dimension, trait.range); };
  if (!table.find("mean") && !table.find("deviation")) {
    if (number("max") < number("min")) table.refuse("'max' must not be below 'min'");
    return {number("min"), number("max")};
  }
  table.forbid({"min", "max"}, "give either 'mean' and 'deviation', or 'min' and 'max'");
  const double mean = number("mean"),
               deviation = table.get("deviation").number(trait.dimension, Range::kNotNegative);
  return {max(trait.least_share * mean, mean - kMostDeviations * deviation),
          mean + kMostDeviations * deviation, mean, deviation};
}

}  // namespace

std::vector<Gait::Person> read_people(const Table& table, std::optional<std::size_t> crowd_size,
                                      Random random) {
  const std::array traits{
      Trait{"speed", &Gait::Person::speed, dim::kSpeed, Range::kNotNegative, laws::WalkingLaw{}.speed, 0.2},
      Trait{"radius", &Gait::Person::radius, dim::kLength, Range::kPositive, 0.2, 0.2},
      Trait{"from", &Gait::Person::from, dim::kTime, Range::kNotNegative, 0, 0}};
  std::vector<Gait::Person> people(crowd_size.value_or(1));
  for (const Trait& trait : traits) {
    const Spread spread = read_spread(table, trait, crowd_size.has_value());
    // A stream for each, so that changing one leaves the others as they were.
    Random own(random.state, static_cast<std::uint64_t>(&trait - traits.data()));
    for (Gait::Person& person : people) person.*trait.member = spread.draw(own);
  }
  std::ranges::stable_sort(people, std::greater<>(), &Gait::Person::radius);
  return people;
}

}  // namespace trundle
