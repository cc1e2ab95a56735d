#include "capture_format/code_object/counters.h"
#include "capture_format/code_object/metadata.h"
#include "capture_format/code_object/source_lines.h"
#include "core/analysis/instructions/program.h"

// The ELF file, its note, its line table and its instructions; and the same bytes as a note alone.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rollscope;
  code::CodeObject named{.functions = {{.name = "sum"}, {.name = "_amdgpu_ps_main"}}};
  code::readMetadata({data, size}, named);
  auto read = code::readCodeObject({data, size});
  if (!read) {
    return 0;
  }
  const auto object = std::make_shared<const code::CodeObject>(std::move(*read));
  const code::SourceLines sources = code::readSourceLines(*object);
  for (const code::Function& function : object->functions) {
    const isa::Program program(object, function, static_cast<sqtt::Generation>(1 + size % 4));
    for (std::uint32_t line = 0; line < program.lines().size(); ++line) {
      sources.at(program.lines()[line].address);
      code::raisedCounter(program.bytesOf(line), program.lines()[line].type(), program.generation());
      code::waitLimits(program.bytesOf(line), program.generation());
    }
  }
  return 0;
}
