#include "app/recorder/injected/instrument/extents.h"
#include "first_bytes.comp.h"

// Notes which bindings' first bytes were read and written. Those are the bytes at which the host is watched, and a
// shader need not touch all that is bound.
namespace rollscope::spirv {
namespace {

void readFirstBytes(Words results, hazards::KernelCheckResult& record) {
  record.first_bytes_read = results[0];
  record.first_bytes_written = results[1];
}

Result<ShaderCheck> instrumentFirstBytes(Rewriter& shader) {
  if ((shader.options.checks & hazards::kCheckHost) == 0) {
    return ShaderCheck();
  }
  const Library library = shader.link(first_bytes_comp);
  const ByteExtents extents(shader);
  library.call(shader.prologue, "beginTouches");
  for (const AccessSite& site : shader.accesses.sites) {
    if (site.space != Space::kBuffer || (site.use & (kRead | kWrite)) == 0) {
      continue;
    }
    Code code = shader.before(*site.instruction);
    const auto address = shader.addresses.addressOf(code, site.pointer);
    const auto runs = address ? extents.bytesTouched(site, address->type) : fail(address.error());
    if (!runs) {
      return fail(runs.error());
    }
    if (!runs->empty() && runs->front().offset == 0) {
      library.call(code, "noteTouch", {code.number(site.use == kWrite ? 1 : 0), address->slot, address->offset_bytes});
    }
  }
  library.call(shader.epilogue, "reportTouches");
  return ShaderCheck{0, [](const DispatchFacts&) { return CheckPlan{.result_words = 2, .read = readFirstBytes}; }};
}

}  // namespace

KernelCheck firstBytes() { return {instrumentFirstBytes}; }

}  // namespace rollscope::spirv
