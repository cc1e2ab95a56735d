#include "capture_format/code_object/metadata.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace rollscope::code {
namespace {

// A MessagePack value that is read only as far as it is asked for. Libraries build the whole tree, of whatever size
// and depth the bytes declare, and the JSON ones refuse the numbers that AMD's drivers use as keys.
class Packed {
 public:
  Packed() = default;
  explicit Packed(Bytes bytes) : bytes_(bytes) {}

  std::optional<std::uint64_t> number() const {
    return head().type == kNumber ? std::optional(head().value) : std::nullopt;
  }
  std::string_view text() const {
    const Head own = head();
    return own.type == kText ? asText(bytes_.subspan(own.size - own.value, own.value)) : "";
  }

  // A list's entries, or a map's keys and values in turn.
  std::vector<Packed> items() const {
    const Head own = head();
    std::vector<Packed> all;
    for (Bytes rest = bytes_.subspan(own.size); own.type == kItems && all.size() < own.value && !rest.empty();) {
      const std::size_t size = Packed(rest).size();
      all.emplace_back(rest.first(size));
      rest = rest.subspan(size);
    }
    return all;
  }
  Packed first() const {
    const std::vector<Packed> all = items();
    return all.empty() ? Packed() : all.front();
  }
  std::map<std::string_view, Packed> fields() const {
    const std::vector<Packed> all = items();
    std::map<std::string_view, Packed> by_key;
    for (std::size_t index = 0; index + 1 < all.size(); index += 2) {
      by_key[all[index].text()] = all[index + 1];
    }
    return by_key;
  }

 private:
  enum Type : std::uint8_t { kOther, kNumber, kText, kItems };
  struct Head {
    Type type = kOther;
    std::uint64_t value = 0;  // the number, the text's bytes or the count of items
    std::uint64_t size = 1;   // of all but the items
  };

  std::uint64_t bigEndian(unsigned width) const {
    std::uint64_t value = 0;
    for (unsigned at = 1; at <= width; ++at) {
      value = value << 8 | loadAt<std::uint8_t>(bytes_, at);
    }
    return value;
  }

  Head uncheckedHead() const {
    const unsigned tag = loadAt<std::uint8_t>(bytes_, 0);
    if (tag < 0xC0) {
      return tag < 0x80   ? Head{kNumber, tag}
             : tag < 0xA0 ? Head{kItems, std::uint64_t{tag & 15} * (tag < 0x90 ? 2 : 1)}
                          : Head{kText, tag & 31, 1 + (tag & 31)};
    }
    // From 0xC0: the bytes that follow each tag and hold its number or its length.
    constexpr std::array<std::uint8_t, 32> kWidths = {0, 0, 0, 0, 1, 2, 4, 1, 2,  4, 4, 8, 1, 2, 4, 8,
                                                      1, 2, 4, 8, 2, 3, 5, 9, 17, 1, 2, 4, 2, 4, 2, 4};
    const unsigned width = tag < 0xE0 ? kWidths[tag - 0xC0] : 0;
    Head own{kOther, bigEndian(width), 1 + width};
    if (tag >= 0xC4 && tag <= 0xC9) {  // bytes, and from 0xC7 a type before them
      own.size += own.value + (tag >= 0xC7 ? 1 : 0);
    } else if (tag >= 0xCC && tag <= 0xCF) {
      own.type = kNumber;
    } else if (tag >= 0xD9 && tag <= 0xDB) {
      own = {kText, own.value, own.size + own.value};
    } else if (tag >= 0xDC && tag <= 0xDF) {
      own = {kItems, own.value * (tag >= 0xDE ? 2 : 1), own.size};
    }
    return own;
  }

  Head head() const {
    const Head own = uncheckedHead();
    return own.size <= bytes_.size() ? own : Head{.size = bytes_.size()};
  }

  std::size_t size() const {
    Bytes rest = bytes_;
    for (std::uint64_t owed = 1; owed > 0 && !rest.empty(); --owed) {
      const Head next = Packed(rest).head();
      owed += next.type == kItems ? next.value : 0;
      rest = rest.subspan(next.size);
    }
    return bytes_.size() - rest.size();
  }

  Bytes bytes_;
};

using PackedFields = std::map<std::string_view, Packed>;
using FunctionsByName = std::map<std::string_view, Function*>;

// No real figure comes near the limit, and what is worked out from one cannot overflow.
std::optional<std::uint64_t> figureOf(const Packed& value) {
  const auto number = value.number();
  return number && *number < std::uint64_t{1} << 31 ? number : std::nullopt;
}

std::optional<std::uint64_t> threadsIn(const Packed& sides) {
  constexpr std::uint64_t kMostThreads = 1024;
  std::uint64_t threads = sides.items().size() == 3 ? 1 : 0;
  for (const Packed& side : sides.items()) {
    threads *= std::min(side.number().value_or(0), kMostThreads + 1);
  }
  return threads > 0 && threads <= kMostThreads ? std::optional(threads) : std::nullopt;
}

Resources resourcesOf(PackedFields& fields, const char* lds, const char* scratch, const char* threads) {
  return {.wave_size = figureOf(fields[".wavefront_size"]),
          .vgprs = figureOf(fields[".vgpr_count"]),
          .sgprs = figureOf(fields[".sgpr_count"]),
          .spilled_vgprs = figureOf(fields[".vgpr_spill_count"]),
          .spilled_sgprs = figureOf(fields[".sgpr_spill_count"]),
          .lds_bytes = figureOf(fields[lds]),
          .scratch_bytes = figureOf(fields[scratch]),
          .threads = threadsIn(fields[threads])};
}

Function* describe(FunctionsByName& functions, std::string_view name, const Resources& resources) {
  const auto found = functions.find(name);
  if (found == functions.end()) {
    return nullptr;
  }
  found->second->described = true;
  found->second->resources = resources;
  return found->second;
}

// Of the API's stages that are merged into one of the hardware's, the last.
std::string_view apiStageOf(PackedFields shaders, std::string_view hardware_stage) {
  for (const std::string_view stage :
       {".compute", ".pixel", ".mesh", ".task", ".geometry", ".domain", ".hull", ".vertex"}) {
    const std::vector<Packed> mapping = shaders[stage].fields()[".hardware_mapping"].items();
    if (std::any_of(mapping.begin(), mapping.end(),
                    [&](const Packed& each) { return each.text() == hardware_stage; })) {
      return stage.substr(1);
    }
  }
  return "";
}

void readPipeline(PackedFields pipeline, FunctionsByName& functions, CodeObject& object) {
  object.hash = pipeline[".internal_pipeline_hash"].first().number().value_or(0);
  PackedFields stages = pipeline[".hardware_stages"].fields();
  for (const std::string_view stage : {".ls", ".hs", ".es", ".gs", ".vs", ".ps", ".cs"}) {
    PackedFields fields = stages[stage].fields();
    if (fields.empty()) {
      continue;
    }
    const std::string usual = "_amdgpu_" + std::string(stage.substr(1)) + "_main";
    const std::string_view stated = fields[".entry_point"].text();
    if (Function* const function =
            describe(functions, functions.contains(stated) ? stated : usual,
                     resourcesOf(fields, ".lds_size", ".scratch_memory_size", ".threadgroup_dimensions"))) {
      function->hardware_stage = stage.substr(1);
      function->api_stage = apiStageOf(pipeline[".shaders"].fields(), stage);
    }
  }
}

}  // namespace

void readMetadata(Bytes message_pack, CodeObject& object) {
  FunctionsByName functions;
  for (Function& function : object.functions) {
    functions.emplace(function.name, &function);
  }
  PackedFields note = Packed(message_pack).fields();
  for (const Packed& kernel : note["amdhsa.kernels"].items()) {
    PackedFields fields = kernel.fields();
    // The symbol is that of the kernel's descriptor.
    const std::string_view symbol = fields[".symbol"].text();
    describe(functions, symbol.ends_with(".kd") ? symbol.substr(0, symbol.size() - 3) : fields[".name"].text(),
             resourcesOf(fields, ".group_segment_fixed_size", ".private_segment_fixed_size", ".reqd_workgroup_size"));
  }
  readPipeline(note["amdpal.pipelines"].first().fields(), functions, object);
}

}  // namespace rollscope::code
