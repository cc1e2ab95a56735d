#include <fmt/format.h>

#include <cstdio>

#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards.h"
#include "capture_format/rscap/reader.h"
#include "tests/fuzz/exercise.h"
#include "tests/support/archives.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/trace/profile_builder.h"
#include "tests/support/trace/stream_builder.h"
#include "tests/support/trace/sum_trace.h"

// fuzz_seeds SOURCE OUT: makes a folder of seeds for each fuzzer from the project's own captures.
namespace rollscope::fuzz {
namespace {

namespace fs = std::filesystem;

// Keeps only the start of each batch, since small inputs mutate best.
struct SmallRecords : rscap::RecordSink {
  void add(rscap::Info info) override { records.info = info; }
  void add(rscap::Tables tables) override { records.tables.push_back(tables); }
  void add(rscap::Extension extension) override { records.extensions.push_back(extension); }
  void add(rscap::Note /*note*/) override {}
  void add(rscap::Batch batch) override {
    const auto shorten = [](auto& column, std::size_t size) { column.resize(std::min(column.size(), size)); };
    batch.packets = batch.packets.slice(0, std::min<std::size_t>(batch.packets.size(), 1500));
    rscap::Commands::fields(batch.commands, [&](int, auto& column, auto...) { shorten(column, 30); });
    shorten(batch.submits, 4);
    shorten(batch.ranges, 4);
    extensions.insert(extensions.end(), batch.extensions.begin(), batch.extensions.end());
    std::erase_if(batch.extensions, [](const rscap::Extension& extension) { return extension.payload.size() > 6000; });
    if (records.batches.size() < 2) {
      records.batches.push_back(batch);
    }
  }

  Records records;
  std::vector<rscap::Extension> extensions;
};

class Seeds {
 public:
  explicit Seeds(fs::path out) : out_(std::move(out)) {}

  void add(const std::string& fuzzer, std::string_view contents) {
    fs::create_directories(out_ / fuzzer);
    test::writeFile(out_ / fuzzer / fmt::format("seed-{}", ++count_), contents.substr(0, 16384));
  }

  void addCapture(const fs::path& path) {
    SmallRecords small;
    const std::string native = test::asRscap(path);
    if (!rscap::Reader::open(asBytes(native)).map([&](rscap::Reader&& reader) { reader.readAll(small); })) {
      return;
    }
    add("records", rscap::encode(small.records));
    add(path.extension() == ".txt" ? "file-text" : "file-binary", test::readFile(path).substr(0, 3000));
    for (const rscap::Extension& extension : small.extensions) {
      if (extension.type == hazards::kExecutionType) {
        add("hazards", asText(extension.payload));
      } else if (extension.type.starts_with("rollscope.annotations.")) {
        add("annotations", asText(extension.payload));
      }
    }
    for (const rscap::Batch& batch : small.records.batches) {
      add("file-binary", asText(asBytes(batch.packets)));
      add("submission", asText(asBytes(batch.packets)));
      std::string dump = "---- GFX begin (dw = 0) ----\n";
      for (const std::uint32_t word : batch.packets.first(std::min<std::size_t>(batch.packets.size(), 100))) {
        dump += fmt::format("{:08x} \x1B[1mNAME\x1B[0m\n", word);
      }
      add("file-text", dump + "---- GFX end (dw = 100) ----\n");
    }
  }

  void addTraces() {
    const std::vector<std::uint32_t> markers{1, 0, 0, 0, 12, 7, 0, 0x2005, 4, 0x41414141, 0, 0, 1, 3, 1, 4, 0};
    add("markers", asText(asBytes(markers)));
    for (const auto generation : {sqtt::Generation::kGfx11, sqtt::Generation::kGfx12}) {
      test::StreamBuilder stream(generation);
      stream.marker(markers).clockSample(10).dispatch();
      for (std::uint64_t draw = 0; draw < 10; ++draw) {
        const test::WaveSlot slot{.slot = draw};
        stream.at(100 + draw * 50)
            .write(0xA200, draw, 1 + draw % 7)
            .draw(1 + draw % 7, draw)
            .waveStart(slot, 0)
            .instruction(draw, draw);
        stream.sync(0, draw).at(400 + draw * 50).waveEnd(slot).clockSample(40 + draw);
      }
      add("sqtt", stream.build());
      add("trace", stream.build());
      add("file-trace", stream.build());
      for (const auto container : {test::Container::kLegacy, test::Container::kRdf, test::Container::kRdfCompressed}) {
        const std::string profile =
            test::buildProfile({.streams = {stream.build()}, .pipelines = {{}}, .queue_events = {{}}}, container);
        add("rgp", profile);
        add("trace", profile);
        add("file-trace", profile);
      }
    }
  }

  void addCode(const std::string& elf) {
    add("code_object", elf);
    add("code_object", elf.substr(std::min(elf.find("amdhsa.kernels") - 2, elf.size())));
    add("trace", test::buildProfile(
                     {.streams = {test::sumTrace().build()}, .code_object = elf, .load_address = test::kSumLoadAddress},
                     test::Container::kLegacy));
  }

 private:
  fs::path out_;
  int count_ = 0;
};

}  // namespace
}  // namespace rollscope::fuzz

int main(int argc, char** argv) try {
  if (argc != 3) {
    return 2;
  }
  rollscope::fuzz::Seeds seeds(argv[2]);
  for (const char* folder : {"resources/samples", "tests/fixtures"}) {
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(argv[1]) / folder)) {
      seeds.addCapture(entry.path());
    }
  }
  seeds.add(
      "file-text",
      "IT_CLEAR_STATE; NUM_INSTANCES 2 // x\r\nCONTEXT_REG_RMW 0x28800 = 1.5 mask=3\nEVENT_WRITE PS_PARTIAL_FLUSH\n"
      "ACQUIRE_MEM pws\nDISPATCH_DIRECT groups=1, 2,3 cycles=4\nPKT3_DRAW_INDEX_AUTO vertices=3 instances=2\n");
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::path(argv[1]) / "tests/fixtures/dumps")) {
    const std::string dump = rollscope::test::readFile(entry.path());
    seeds.add("dump", dump);
    for (const char* packing : {"zip", "tar.gz", "tar.xz"}) {
      seeds.add("file-packed", rollscope::test::packed(packing, {{"logs/a.txt", dump}}));
    }
  }
  seeds.addTraces();
  for (const char* name : {"sum.co", "sum-unlinked.co"}) {
    seeds.addCode(rollscope::test::readFile(std::filesystem::path(argv[1]) / "tests/fixtures/code" / name));
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
