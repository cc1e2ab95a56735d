#pragma once

#include "app/recorder/injected/instrument/builder.h"

namespace rollscope::spirv {

struct ShadowOptions {
  std::uint64_t control_address = 0;
  bool device_clock = false;
  bool checks_threads = true;
  bool has_barriers = false;
  bool has_weak_barriers = false;  // some order execution but not buffer memory
  bool vulkan_memory_model = false;
};

// Generates the code that keeps the shadow memory of shadow_layout.h. The calls that go into the
// program's own functions are straight-line code, so its blocks and their phis stay as they are.
class ShadowCode {
 public:
  ShadowCode(const Module& module, const EntryPoint& entry, Declarations& declarations, const ShadowOptions& options);

  Id loadSlot(Code& code, Id slot_index) const;
  void touch(Code& code, Id slot, Id cell, std::uint32_t flags) const;
  void touchInLoop(Code& code, Id slot, Id first_cell, std::uint32_t cell_count, std::uint32_t flags) const;
  void noteSite(Code& code, std::uint32_t bit) const;
  void passBarrier(Code& code, bool orders_buffers) const;

  // The new entry point, which calls the old one, and the input variables that it needs.
  Id entryFunction() const { return entry_function_; }
  std::vector<Id> inputs() const { return {group_id_, group_count_, local_index_}; }
  WordList functions() const;

 private:
  struct Access;

  Id findOrAddBuiltIn(spv::BuiltIn built_in, Id type) const;
  Id loadBuiltIn(Code& code, Id variable, Id type) const;
  Id loadRow(Code& code, Id rows, Id index) const;
  Id addressIn(Code& code, Id row, Id pointer_type) const;
  Id wordPointer(Code& code, Id array, const WordList& indices) const;
  Id atomic(Code& code, Op op, Id pointer, const WordList& values) const;
  Id readClock(Code& code) const;

  void writeEntry(Code& code) const;
  void writeResults(Code& code, Id dispatch, Id group, Id group_count, Id thread, Id start_time) const;
  void claimForGroup(Code& code, const Access& access) const;
  void claimForThread(Code& code, const Access& access) const;
  void checkLastWriter(Code& code, const Access& access) const;

  const Module& module_;
  const EntryPoint& entry_;
  Declarations& declare_;
  ShadowOptions options_;

  Id row_type_;
  Id rows_pointer_type_;
  Id words_pointer_type_;
  Id control_address_;
  Id group_id_;
  Id group_count_;
  Id local_index_;
  Id entry_function_;
  Id touch_function_;
  Id touch_many_function_;

  // Private variables.
  Id group_claim_;
  Id thread_claim_;
  Id barriers_;
  Id buffer_barriers_;
  Id sites_run_;
};

}  // namespace rollscope::spirv
