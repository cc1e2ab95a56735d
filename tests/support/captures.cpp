#include "tests/support/captures.h"

#include <fmt/format.h>

#include <stdexcept>

#include "capture_format/rscap/writer.h"
#include "core/output/export_formats.h"

namespace rollscope::test {

SharedBytes bytesOf(std::string_view contents) {
  return SharedBytes(std::vector<std::uint8_t>(contents.begin(), contents.end()));
}

Capture loadContents(std::string_view contents, const std::string& name, const LoadOptions& options) {
  auto capture = loadCapture(bytesOf(contents), name, options);
  if (!capture) {
    throw std::runtime_error(capture.error().message);
  }
  return std::move(*capture);
}

Report reportOn(std::string_view contents, const ModelSettings& settings) {
  return analyze(loadContents(contents), settings);
}

std::string loadError(std::string_view contents, const std::string& name) {
  const auto capture = loadCapture(bytesOf(contents), name);
  return capture ? "loaded" : capture.error().message;
}

std::string repeated(std::string_view text, int times) {
  std::string out;
  for (int i = 0; i < times; ++i) {
    out += text;
  }
  return out;
}

std::string nativeFile(const std::function<void(rscap::RecordSink&)>& write) {
  std::string file;
  rscap::Writer writer([&](Bytes bytes) {
    file += asText(bytes);
    return Status();
  });
  write(writer);
  if (const Status status = writer.finish(); !status) {
    throw std::runtime_error(status.error().message);
  }
  return file;
}

std::string asRscap(const std::filesystem::path& path) {
  std::string file;
  const auto copied = copyCapture(Paths(&path, 1), {}, [&](Bytes bytes) {
    file += asText(bytes);
    return Status();
  });
  return copied ? file : "";
}

std::string exported(const Capture& capture, std::string_view format, std::string_view table) {
  std::string out;
  writeExport({format, table}, asOnePart(capture), [&](std::string_view piece) {
    out += piece;
  }).or_else([](const Error& error) { throw std::runtime_error(error.message); });
  return out;
}

SharedWords packetsOf(std::string_view listing) { return loadContents(listing).blocks.at(0)->rolls->packets; }

std::string randomListing(std::mt19937& random) {
  const auto below = [&](unsigned limit) { return random() % limit; };
  const unsigned most_cycles = 1 + below(3000);
  std::string listing = "SET_CONTEXT_REG DB_DEPTH_CONTROL=0x16\nDRAW_INDEX_AUTO\n";
  for (unsigned lines = 50 + below(400); lines > 0; --lines) {
    const unsigned choice = below(100);
    if (choice < 35) {
      listing += fmt::format("SET_CONTEXT_REG PA_SU_SC_MODE_CNTL={}\n", below(3));
    } else if (choice < 45) {
      listing += fmt::format("SET_CONTEXT_REG CB_BLEND0_CONTROL={}\n", below(4) == 0 ? 1U << 30 : 0);
    } else if (choice < 75) {
      listing += fmt::format("DRAW_INDEX_2 cycles={}\n", below(most_cycles));
    } else if (choice < 94) {
      listing += fmt::format("DRAW_INDEX_AUTO vertices={} instances={}\n", below(9000), 1 + below(3));
    } else {
      constexpr const char* kRare[] = {"WAIT_REG_MEM",
                                       "DISPATCH_DIRECT groups=40,2",
                                       "SET_CONTEXT_REG",
                                       "SET_CONTEXT_REG DB_DEPTH_CLEAR",
                                       "CLEAR_STATE; SET_CONTEXT_REG DB_DEPTH_CONTROL=0x16",
                                       "ACQUIRE_MEM"};
      listing += fmt::format("{}\n", kRare[choice - 94]);
    }
  }
  return listing;
}

}  // namespace rollscope::test
