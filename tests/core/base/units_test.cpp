#include "core/base/units.h"

#include <gtest/gtest.h>

namespace rollscope {
namespace {

TEST(Units, TimesKeepThreeDigits) {
  EXPECT_EQ(formatNs(999), "999 ns");
  EXPECT_EQ(formatNs(25'140), "25.1 µs");
  EXPECT_EQ(formatNs(999'600), "1.00 ms");
  EXPECT_EQ(formatNs(-122'000), "-122 µs");
  EXPECT_EQ(formatCount(1'234'567), "1,234,567");
}

TEST(Units, HoursOfCyclesConvertExactly) {
  EXPECT_EQ(Clock{2'475'000'000}.toNs(2'475'000'000LL * 36'000 + 5), 36'000'000'000'002);
}

}  // namespace
}  // namespace rollscope
