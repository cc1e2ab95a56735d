#include "core/load/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/cores.h"
#include "core/base/memory.h"
#include "core/load/read_ahead.h"

namespace rollscope {

extern const Format kRscapFormat, kPm4Format, kPalFormat, kRgpFormat, kAttFormat, kCodeObjectFormat, kListingFormat,
    kWordDumpFormat, kUmrFormat, kRollLogFormat, kDevcoredumpFormat, kBareWordsFormat, kOtherTextFormat;

namespace {

// The first whose sniff matches reads the file, so the less a sniff asks for, the later it comes.
constexpr const Format* kFormats[] = {
    &kRscapFormat,       &kPm4Format,       &kPalFormat,       &kRgpFormat, &kAttFormat,
    &kCodeObjectFormat,  &kListingFormat,   &kWordDumpFormat,  &kUmrFormat, &kRollLogFormat,
    &kDevcoredumpFormat, &kBareWordsFormat, &kOtherTextFormat,
};

// Below this, a second thread costs more than it saves.
constexpr std::size_t kReadAheadFromBytes = std::size_t{1} << 20;

Error unknownFormat() {
  std::vector<std::string_view> titles;
  for (const Format* format : kFormats) {
    if (!format->title.empty()) {
      titles.push_back(format->title);
    }
  }
  return {fmt::format("byte 0: not a capture; Rollscope reads {} and {}",
                      fmt::join(titles.begin(), titles.end() - 1, ", "), titles.back())};
}

Result<const Format*> formatOf(const Input& input, bool among_several) {
  const Format* const format = sniffFormat(input.bytes);
  const bool known = format != nullptr && (among_several ? format->joins : !format->title.empty());
  // The trace's reader says best what is wrong with one. Among its siblings that is damage, and no reason to refuse
  // them.
  if (!known && hasTraceName(input.path) && (among_several || !input.bytes.empty())) {
    return &kAttFormat;
  }
  if (!known && among_several && hasCodeName(input.path)) {
    return &kCodeObjectFormat;
  }
  if (!known && among_several) {
    return fail(fmt::format("only thread traces can be opened together, and {} is none", input.name()));
  }
  if (format == nullptr) {
    return fail(input.bytes.empty() ? Error{"byte 0: the file is empty"} : unknownFormat());
  }
  return format;
}

// Passes records on, and keeps what was read of a long file from piling up in memory.
class ReleasingSink : public LoadSink {
 public:
  ReleasingSink(Bytes file, LoadSink& sink) : size_(static_cast<double>(file.size())), mark_(file), sink_(sink) {}

  void add(rscap::Info info) override { sink_.add(std::move(info)); }
  void add(rscap::Tables tables) override { sink_.add(std::move(tables)); }
  void add(rscap::Batch batch) override { sink_.add(std::move(batch)); }
  void add(rscap::Extension extension) override { sink_.add(std::move(extension)); }
  void add(rscap::Note note) override { sink_.add(std::move(note)); }
  void add(trace::TraceFile file) override { sink_.add(std::move(file)); }
  bool proceed(double fraction_done) override {
    mark_.reach(static_cast<std::size_t>(fraction_done * size_));
    return sink_.proceed(fraction_done);
  }

 private:
  double size_;
  platform::ReadMark mark_;
  LoadSink& sink_;
};

Status readAs(const Format& format, const Input& input, const LoadOptions& options, LoadSink& sink) {
  ReleasingSink releasing(input.bytes, sink);
  if (input.bytes.size() < kReadAheadFromBytes || platform::usableCores() == 1) {
    return format.read(input, options, releasing);
  }
  Status status;
  readAhead([&](LoadSink& queue) { status = format.read(input, options, queue); }, releasing);
  return status;
}

}  // namespace

const Format* sniffFormat(Bytes bytes) {
  const auto* const found = std::find_if(std::begin(kFormats), std::end(kFormats),
                                         [&](const Format* format) { return format->sniff(bytes); });
  return found == std::end(kFormats) ? nullptr : *found;
}

Result<std::string> readInputs(std::span<const Input> inputs, const LoadOptions& options, LoadSink& sink) {
  const bool several = inputs.size() > 1;
  std::string name;
  for (const Input& input : inputs) {
    const Status status = formatOf(input, several).and_then([&](const Format* format) {
      name = name.empty() ? format->name : name;
      return readAs(*format, input, options, sink);
    });
    if (!status) {
      return fail(input.damage.empty() || several ? status.error().message : input.damage);
    }
    if (!input.damage.empty()) {
      sink.add(rscap::Note{true, several ? fmt::format("{}: {}", input.name(), input.damage) : input.damage});
    }
  }
  return name;
}

}  // namespace rollscope
