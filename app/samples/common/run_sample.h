// A sample's command line and exit status.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

namespace rollscope::samples {

// A sample's main(): `describe` declares the options, and `run` gives the exit status. Wrong usage and
// Vulkan failures give 2.
template <typename Options>
int runSample(int argc, char** argv, void (*describe)(CLI::App&, Options&), int (*run)(const Options&)) noexcept {
  try {
    CLI::App app;
    Options options;
    describe(app, options);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    return run(options);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 2;
  }
}

}  // namespace rollscope::samples
