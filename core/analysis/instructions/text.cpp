#include "core/analysis/instructions/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <map>

#include "capture_format/code_object/source_lines.h"
#include "capture_format/support/text.h"
#include "core/base/process.h"
#include "core/base/safe_text.h"

namespace rollscope::isa {
namespace {

std::string_view processorOf(const Program& program) {
  if (!program.object().processor.empty()) {
    return program.object().processor;
  }
  switch (program.generation()) {
    case sqtt::Generation::kGfx9:
      return "gfx950";
    case sqtt::Generation::kGfx10:
      return "gfx1030";
    case sqtt::Generation::kGfx11:
      return "gfx1100";
    default:
      return "gfx1200";
  }
}

// LLVM prints a branch's distance as a bare number.
std::string finishedText(Place place, std::string_view assembly) {
  const Line& line = place.get();
  if (line.type() == code::Class::kBranch) {
    const std::string_view own = line.instruction.is_conditional ? "s_cbranch" : "s_branch";
    return fmt::format("{} {}", assembly.empty() ? own : takeUntil(assembly, ' '), labelOf(line.targetAddress()));
  }
  return assembly.empty() ? fmt::format("{} ({})", code::className(line.type()), wordsOf(place))
                          : std::string(assembly);
}

}  // namespace

Disassembly disassemble(std::span<const Place> places) {
  constexpr const char* kInstall =
      "so instructions show as classes and hex. Install libllvm22 or libllvm19, or name a libLLVM in ROLLSCOPE_LLVM.";
  Disassembly result;
  if (places.empty()) {
    return result;
  }
  std::string requests;
  for (const auto& [program, line] : places) {
    fmt::format_to(
        std::back_inserter(requests), "{} {} {:02x}\n", processorOf(*program),
        program->entry().resources.wave_size.value_or(program->generation() == sqtt::Generation::kGfx9 ? 64 : 32),
        fmt::join(program->bytesOf(line), ""));
  }
  const auto printed = platform::runFilter(platform::libraryFolder() / "rollscope-disassembler", requests);
  if (!printed) {
    result.remark = fmt::format("Instructions show as classes and hex: {}.", printed.error().message);
  } else if (printed->empty()) {
    result.remark = fmt::format("LLVM's disassembler is missing, {}", kInstall);
  }
  std::string_view rest = printed ? *printed : std::string_view();
  for (const Place& place : places) {
    std::string_view assembly = takeUntil(rest, '\n');
    if (assembly == "?") {
      result.remark = fmt::format("The installed LLVM does not know {}, {}", processorOf(*place.program), kInstall);
      assembly = "";
    }
    result.lines.push_back(finishedText(place, assembly));
  }
  return result;
}

std::string labelOf(std::uint64_t address) { return fmt::format("L{:x}", address); }

std::string wordsOf(Place place) {
  const Bytes bytes = place.program->bytesOf(place.line);
  std::string words;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    words += fmt::format("{}{:08x}", at == 0 ? "" : " ", loadAt<std::uint32_t>(bytes, at));
  }
  return words;
}

std::vector<bool> blockStarts(const Program& program) {
  const std::vector<Line>& lines = program.lines();
  std::vector<bool> starts(lines.size());
  for (std::uint32_t index = 0; index < lines.size(); ++index) {
    if (index == 0 || lines[index - 1].next != index || lines[index - 1].type() == code::Class::kBranch ||
        lines[index - 1].type() == code::Class::kEnd) {
      starts[index] = true;
    }
    if (lines[index].target != kNoLine) {
      starts[lines[index].target] = true;
    }
  }
  return starts;
}

std::string SourcePlace::text() const {
  return line == 0 ? "" : fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
}

std::vector<SourcePlace> sourcesOf(std::span<const Place> places) {
  std::map<const code::CodeObject*, code::SourceLines> tables;
  std::vector<SourcePlace> sources;
  for (const Place& place : places) {
    const auto [entry, is_new] = tables.try_emplace(&place.program->object());
    if (is_new) {
      entry->second = code::readSourceLines(place.program->object());
    }
    const code::SourceLines::Row* const row = entry->second.at(place.get().address);
    sources.push_back(row != nullptr ? SourcePlace{validUtf8(entry->second.files[row->file]), row->line}
                                     : SourcePlace());
  }
  return sources;
}

}  // namespace rollscope::isa
