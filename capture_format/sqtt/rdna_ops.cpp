#include <initializer_list>

#include "capture_format/sqtt/rdna_tables.h"
#include "capture_format/support/bytes.h"

namespace rollscope::sqtt {
namespace {

using enum Category;

// Ops that are not listed here stay uncounted: exports, and the memory traffic of the neighbouring SIMD.
class OpTable {
 public:
  // Consecutive ops from `first`, with the cycles that each takes to issue.
  void list(Category category, unsigned first, std::initializer_list<std::uint32_t> cycles) {
    for (const std::uint32_t each : cycles) {
      ops[first++] = {.uncounted = 0, .category = category, .cycles = each};
    }
  }

  // Ops from `first` to `last`, each a cycle longer than the one before.
  void rising(Category category, unsigned first, unsigned last, std::uint32_t first_cycles) {
    for (unsigned op = first; op <= last; ++op) {
      list(category, op, {first_cycles + op - first});
    }
  }

  void single(Category category, std::initializer_list<unsigned> one_cycle_ops) {
    for (const unsigned op : one_cycle_ops) {
      list(category, op, {1});
    }
  }

  RdnaOps ops;
};

void addCommonOps(OpTable& table) {
  table.single(kSalu, {0, 5, 7});
  table.single(kSmem, {1, 2});
  table.single(kJump, {3});
  table.single(kNext, {4});
  table.single(kTrap, {6});
  table.single(kMessage, {9});
  table.single(kImmediate, {19, kOpImmediate});  // 19 is a barrier
  table.single(kValu, {18, kOpValu});
  table.list(kValu, 10, {1, 4, 1, 2, 4, 16});
  table.single(kLds, {41, 110, 111});
  table.rising(kLds, 42, 46, 1);
  table.rising(kVmem, 47, 48, 1);
  table.rising(kVmem, 49, 54, 1);
  table.rising(kVmem, 55, 66, 1);
  table.rising(kVmem, 68, 71, 1);
  table.rising(kVmem, 72, 78, 2);
  table.list(kBvh, 103, {8, 9, 11, 12});
  table.ops[5].effect = RdnaOp::Effect::kRedirects;
  table.ops[6].effect = RdnaOp::Effect::kEntersTrap;
  table.ops[117].effect = RdnaOp::Effect::kLeavesTrap;
}

void addGfx10Ops(OpTable& table, std::uint32_t fp64) {
  table.single(kSalu, {112, 113});
  table.list(kValu, 12, {fp64, 2 * fp64, 4 * fp64, 16 * fp64, fp64, fp64});
  table.rising(kFlat, 30, 34, 1);
  table.single(kVmem, {35});
  table.rising(kVmem, 36, 40, 1);
}

void addOpsSinceGfx11(OpTable& table) {
  table.single(kSalu, {114});
  table.list(kValu, 115, {1, 2});
  table.rising(kFlat, 28, 32, 2);
  table.rising(kVmem, 33, 34, 1);
  table.rising(kVmem, 35, 40, 1);
}

void addGfx11Ops(OpTable& table) {
  table.single(kSalu, {112, 113});
  table.single(kValu, {16, 17});
  table.list(kLds, 118, {6});
}

void addGfx12Ops(OpTable& table, std::uint32_t fp64, std::uint32_t derate) {
  table.single(kSalu, {135, 136, 137});
  table.list(kSalu, 152, {3});
  table.list(kSalu, 155, {2, 5});
  table.single(kSmem, {150, 151});
  table.single(kMessage, {122, 138});
  table.list(kValu, 140, {8, 16, 32, 64});
  table.list(kValu, 146, {fp64, fp64 * derate});
  table.single(kValu, {153});
  table.rising(kVmem, 222, 255, 1);
  table.list(kBvh, 118, {6});
  table.list(kBvh, 121, {10});
}

}  // namespace

RdnaOps rdnaOps(Generation generation, std::uint64_t header) {
  const std::uint64_t rate = bitsOf(header, generation == Generation::kGfx10 ? 31 : 30, 28);
  const std::uint32_t fp64 = rate == 0 ? 1 : 1U << (rate - 1);
  OpTable table;
  addCommonOps(table);
  if (generation == Generation::kGfx10) {
    addGfx10Ops(table, fp64);
    return table.ops;
  }
  addOpsSinceGfx11(table);
  if (generation == Generation::kGfx11) {
    addGfx11Ops(table);
  } else {
    addGfx12Ops(table, fp64, 1U << bitsOf(header, 35, 33));
  }
  return table.ops;
}

}  // namespace rollscope::sqtt
