// A fixture for running `rollscope record`.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace rollscope::test {

using Arguments = std::vector<std::string>;
using testing::HasSubstr;

inline Arguments operator+(Arguments left, const Arguments& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline Arguments scene(const std::string& order, const std::string& size = "small") {
  return {buildPath("bin/rollscope-scene"), "--order", order, "--size", size};
}

inline Arguments script(const std::string& text) { return {"sh", "-c", text}; }

// Records with no display, into a file whose name is awkward.
class Recording : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "a sanitized library cannot be loaded into a program that is not";
#endif
  }

  CommandResult record(const Arguments& options, const Arguments& command) const {
    return runCommand(launcher_ + Arguments{"record", "-o", capture_} + options + Arguments{"--"} + command);
  }

  nlohmann::json report(const Arguments& options = {}) const {
    const CommandResult result = runRollscope(Arguments{"report", "--json", capture_} + options);
    EXPECT_EQ(result.status, 0) << result.err;
    return nlohmann::json::parse(result.out);
  }

  nlohmann::json recordAndReport(const Arguments& options, const Arguments& command) const {
    const CommandResult result = record(options, command);
    EXPECT_EQ(result.status, 0) << result.err;
    return report();
  }

  TempFolder folder_;
  std::string capture_ = folder_ / "größe und 形.rscap";
  Arguments launcher_{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", buildPath("bin/rollscope")};
  const Arguments navi21_{"--virtual", "navi21"};
};

}  // namespace rollscope::test
