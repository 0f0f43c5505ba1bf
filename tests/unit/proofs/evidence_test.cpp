#include "app/proofs/evidence.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace trundle::proofs {
namespace {

TEST(Evidence, ReportsTheWorstPoint) {
  const auto read = [](double x) { return Reading{x == 2 ? 1.5 : x, x}; };
  const Evidence evidence = equal(cases(4), {"y"}, 0.4, read);
  EXPECT_EQ(evidence.points.size(), 4);
  EXPECT_EQ(evidence.measured, 1.5);
  EXPECT_EQ(evidence.expected, 2);
  EXPECT_FALSE(evidence.holds());
  EXPECT_TRUE(equal(cases(4), {"y"}, 0.5, read).holds());
}

TEST(Evidence, ABoundIsOneSided) {
  EXPECT_TRUE(at_most(cases(3), {"y"}, 0, [](double x) { return Reading{x, 2}; }).holds());
  EXPECT_FALSE(at_most(cases(4), {"y"}, 0.5, [](double x) { return Reading{x, 2}; }).holds());
}

TEST(Evidence, ANanAnywhereFails) {
  for (const double place : {0, 1, 2}) {
    const auto read = [&](double x) { return Reading{x == place ? NAN : 0.0, 0}; };
    EXPECT_FALSE(equal(cases(3), {"y"}, 1, read).holds()) << place;
    EXPECT_FALSE(at_most(cases(3), {"y"}, 1, read).holds()) << place;
  }
}

TEST(Evidence, NoPointsProveNothing) {
  EXPECT_FALSE(equal(cases(0), {"y"}, 1, [](double) { return Reading{}; }).holds());
}

TEST(Evidence, MeasuresTheOrder) {
  const Evidence evidence = converges(2, 0.1, {"error"}, [](double step) { return -3 * step * step; });
  EXPECT_NEAR(evidence.measured, 2, 1e-12);
  EXPECT_TRUE(evidence.holds());
  for (const Point& point : evidence.points) EXPECT_NEAR(point.expected, 3 * point.x * point.x, 1e-15);
}

TEST(Evidence, AnotherOrderFails) {
  EXPECT_FALSE(converges(2, 0.1, {"error"}, [](double step) { return step; }).holds());
  EXPECT_FALSE(converges(1, 0.1, {"error"}, [](double step) { return step * step; }).holds());
  EXPECT_FALSE(converges(2, 0.1, {"error"}, [](double step) { return step * step + 1e-3; }).holds());
  EXPECT_FALSE(converges(2, 0.1, {"error"}, [](double) { return 0.0; }).holds());
}

}  // namespace
}  // namespace trundle::proofs
