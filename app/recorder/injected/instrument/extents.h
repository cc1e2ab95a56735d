// Works out how much of its memory an access touches.
#pragma once

#include <unordered_map>
#include <vector>

#include "app/recorder/injected/instrument/rewriter.h"

namespace rollscope::spirv {

// The bytes that loads and stores touch, from their pointers on.
class ByteExtents {
 public:
  explicit ByteExtents(const Rewriter& shader);
  Result<std::vector<ByteRun>> bytesTouched(const AccessSite& site, const LaidOutType& type) const;

 private:
  void noteOperands(const Instruction& instruction);

  const Module& module_;
  std::unordered_map<Id, std::uint32_t> components_used_;
};

// Unsigned vectors of three. An axis that the image lacks has the coordinate 0 and the size 1.
struct Texel {
  Id coordinate;
  Id size;
};

// For a site that has a coordinate. The samples of a texel are not told apart.
Texel texelOf(Rewriter& shader, Code& code, const AccessSite& site);

}  // namespace rollscope::spirv
