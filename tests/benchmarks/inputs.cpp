#include <cstdio>

#include "capture_format/pm4/context_state.h"
#include "capture_format/rscap/writer.h"
#include "core/base/files.h"
#include "core/load/load.h"
#include "tests/benchmarks/timed_events.h"
#include "tests/support/files.h"
#include "tests/support/trace/profile_builder.h"

// Writes a large capture to standard output.
//   benchmark_inputs timed EVENTS
//   benchmark_inputs frames COUNT PM4_FILE   that file, as each of COUNT frames
//   benchmark_inputs rgp ATT_FILE            that stream, in an .rgp file
namespace rollscope::bench {
namespace {

void writeFrames(std::uint32_t count, const Capture& frame, rscap::RecordSink& sink) {
  sink.add(frame.info);
  pm4::ContextState state;
  for (std::uint32_t number = 0; number < count; ++number) {
    for (const auto& block : frame.blocks) {
      sink.add(rscap::Batch{
          .frame = number, .packets = block->rolls->packets, .checkpoint = SharedWords(state.checkpoint())});
      state.replay(block->rolls->packets);
    }
  }
}

bool writeInput(const std::vector<std::string>& arguments) {
  auto out = platform::OutputFile::create("-").value();
  if (arguments.at(0) == "rgp") {
    const std::string profile =
        test::buildProfile({.streams = {test::readFile(arguments.at(1))}}, test::Container::kRdf);
    return out.write(asBytes(profile)) && out.commit();
  }
  rscap::Writer writer([&](Bytes bytes) { return out.write(bytes); });
  if (arguments.at(0) == "timed") {
    writeTimedEvents(std::stoull(arguments.at(1)), writer);
  } else {
    writeFrames(std::stoul(arguments.at(1)), loadCapture(std::filesystem::path(arguments.at(2))).value(), writer);
  }
  return writer.finish() && out.commit();
}

}  // namespace
}  // namespace rollscope::bench

int main(int argc, char** argv) try {
  return rollscope::bench::writeInput({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
