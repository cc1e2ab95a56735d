#include "core/load/packets/packet_decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "capture_format/pm4/annotation.h"

namespace rollscope {
namespace {

using pm4::Opcode;

constexpr std::uint32_t kMarkerRegisterIndex = 0x342;  // SQ_THREAD_TRACE_USERDATA_2 among the uconfig registers
constexpr char16_t kChangedBit = 0x8000;
constexpr std::size_t kKeyTail = sizeof(StateMask) / sizeof(char16_t);

std::optional<std::uint32_t> vertexCountOf(const pm4::Packet& draw) {
  switch (draw.opcode) {
    case Opcode::kDrawIndexAuto:
      // With USE_OPAQUE, the count is whatever transform feedback wrote.
      return draw.word(0) == 0 && bitsOf(draw.word(1), 6, 6) != 0 ? std::nullopt : std::optional(draw.word(0));
    case Opcode::kDrawIndexImmd:
      return draw.word(0);
    case Opcode::kDrawIndex2:
      return draw.word(3);
    case Opcode::kDrawIndexOffset2:
      return draw.word(2);
    default:
      return std::nullopt;
  }
}

// Cache actions, flushes, queries and predication: no draw may be moved across one.
bool ordersDraws(const pm4::Packet& packet) {
  switch (packet.opcode) {
    case Opcode::kAcquireMem:
    case Opcode::kSurfaceSync:
    case Opcode::kReleaseMem:
    case Opcode::kEventWriteEop:
    case Opcode::kEventWriteZpass:
    case Opcode::kSetPredication:
    case Opcode::kWaitRegMem:
      return true;
    case Opcode::kEventWrite: {
      using enum pm4::EventType;
      constexpr std::array kOrdering{kCsPartialFlush,      kVsPartialFlush,      kPsPartialFlush,
                                     kZpassDone,           kPixelPipeStatDump,   kCacheFlushAndInvEvent,
                                     kDbCacheFlushAndInv,  kFlushAndInvDbDataTs, kFlushAndInvDbMeta,
                                     kFlushAndInvCbDataTs, kFlushAndInvCbMeta};
      return std::find(kOrdering.begin(), kOrdering.end(), pm4::eventTypeOf(packet.word(0))) != kOrdering.end();
    }
    default:
      return false;
  }
}

constexpr std::uint16_t flagIf(bool condition, std::uint16_t flag) { return condition ? flag : 0; }

}  // namespace

PacketDecoder::PacketDecoder(Family family, rscap::TableBuilder& tables)
    : registers_(RegisterTable::of(family)),
      tables_(tables),
      has_pipeline_waits_(family >= Family::kGfx11),
      pass_states_(stateMask("colorAttachments") | stateMask("depthAttachment") | stateMask("renderArea") |
                   stateMask("occlusionQuery") | stateMask("transformFeedback")),
      other_state_(stateMask("other")),
      tracker_(family),
      markers_(tables),
      frame_(family) {}

void PacketDecoder::startFrame() {
  after_idle_ = in_barrier_ = false;
  starts_pass_ = true;
  frame_.startFrame();
}

void PacketDecoder::forgetState() {
  state_ = {};
  frame_.shaders().forget();
  tracker_stale_ = starts_pass_ = true;
}

std::size_t PacketDecoder::decode(const rscap::Batch& batch, Block& block) {
  const SharedWords& packets = batch.packets;
  const SharedWords& checkpoint = batch.checkpoint;
  barrier_spans_ = findBarrierSpans(batch);
  std::reverse(barrier_spans_.begin(), barrier_spans_.end());
  if (!checkpoint.empty()) {
    state_ = {};
    state_.replay(checkpoint);
    tracker_stale_ = true;
  }
  block.rolls = RollColumns{.sets = {ChangeSet()},
                            .checkpoint = checkpoint.empty() ? SharedWords(state_.checkpoint()) : checkpoint,
                            .packets = packets};
  set_ids_.clear();
  frame_.startBlock(block);
  const std::size_t sound = pm4::forEachPacket(packets, [&](const pm4::Packet& packet) {
    if (packet.opcode == Opcode::kSetContextReg) {
      state_.apply(packet);
    } else if (packet.opcode == Opcode::kSetShReg) {
      frame_.shaders().setRun(packet);
    } else {
      takeOther(packet, block);
    }
  });
  markers_.closeBlock(block);
  frame_.closeBlock(block);
  block.rolls->cycles.resize(block.rolls->cycles.empty() ? 0 : block.size());
  return sound;
}

void PacketDecoder::takeOther(const pm4::Packet& packet, Block& block) {
  const pm4::Role role = pm4::roleOf(packet.opcode);
  if (role == pm4::Role::kDraw) {
    addDraw(packet, block);
  } else if (role == pm4::Role::kDispatch) {
    addDispatch(packet, block);
  } else if (packet.opcode == Opcode::kSetUconfigReg && (packet.word(0) & 0xFFFF) == kMarkerRegisterIndex) {
    for (const std::uint32_t word : packet.body.subspan(1)) {
      markers_.feed(word, block);
    }
  } else if (packet.opcode == Opcode::kNop && packet.word(0) == pm4::kAnnotationSignature) {
    const auto kind = static_cast<pm4::Annotation>(packet.word(1));
    annotations_.size_unknown |= kind == pm4::Annotation::kUnknownSize;
    annotations_.cycles = kind == pm4::Annotation::kCycles ? packet.word(2) : annotations_.cycles;
  } else if (packet.opcode == Opcode::kIndirectBuffer) {
    // A chain's target follows it in a dump; a call's does not.
    missing_buffers_ +=
        static_cast<std::uint64_t>(bitsOf(packet.word(2), 19, 0) != 0 && bitsOf(packet.word(2), 20, 20) == 0);
  } else if (ordersDraws(packet)) {
    frame_.takeOrdering(packet);
    starts_pass_ = true;
    takeWait(packet, block);
  } else {
    state_.apply(packet);
    frame_.takeOther(packet);
  }
}

// A barrier of the program's between dispatches waits for those alone, and with no draw to wait for that idles the GPU.
void PacketDecoder::takeWait(const pm4::Packet& packet, Block& block) {
  while (!barrier_spans_.empty() && barrier_spans_.back().end_word <= packet.offset) {
    barrier_spans_.pop_back();
  }
  bool waits = pm4::waitsForIdle(packet, has_pipeline_waits_);
  if (!barrier_spans_.empty() && barrier_spans_.back().first_word <= packet.offset) {
    waits |= packet.opcode == Opcode::kEventWrite && pm4::eventTypeOf(packet.word(0)) == pm4::kCsPartialFlush &&
             block.size() > 0 && !block.isDraw(block.size() - 1);
    // A copy by the command processor is no event, but it is work between two waits.
    in_barrier_ &= !std::exchange(barrier_spans_.back().follows_transfer, false);
  }
  if (waits && !in_barrier_) {
    addEvent(EventKind::kBarrier, 0, packet, {}, block);
  }
  after_idle_ |= waits;
  in_barrier_ |= waits;
}

void PacketDecoder::addDraw(const pm4::Packet& packet, Block& block) {
  // The key of the change set: an entry per register written, then the states that changed.
  std::array<char16_t, pm4::kContextRegisters + kKeyTail + 1> key;
  std::size_t key_size = 0;
  StateMask changed_states = 0;
  bool loads = false;
  const pm4::Gap gap = state_.draw([&](const pm4::RegisterWrite& write) {
    key[key_size++] = write.reg;
    frame_.takeWrite(write);
    if (write.changed()) {
      key[key_size - 1] |= kChangedBit;
      changed_states |= registers_[write.reg].statesOf(write.changedBits());
      loads |= write.after == pm4::kUnknownValue;
      tracker_.change(write);
    }
  });
  const bool unnamed = gap.changes_unnamed || (gap.clears_state && changed_states == 0);
  changed_states |= unnamed ? other_state_ : 0;

  const bool was_less = traits_.nearer_is_less;
  if (gap.clears_state || tracker_stale_) {
    tracker_.reset(state_);
  }
  if (changed_states != 0 || tracker_stale_) {
    traits_ = tracker_.traits(state_);
    tracker_stale_ = false;
  }
  starts_pass_ |= gap.clears_state || unnamed || loads || (changed_states & pass_states_) != 0 ||
                  was_less != traits_.nearer_is_less;

  const auto vertices = annotations_.size_unknown ? std::nullopt : vertexCountOf(packet);
  const std::uint16_t flags = flagIf(gap.rolls(), kRolled) | flagIf(gap.rolls() && changed_states == 0, kRedundant) |
                              flagIf(after_idle_, kAfterIdle) | flagIf(starts_pass_, kStartsPass) |
                              flagIf(traits_.order_dependent, kOrderDependent) | flagIf(!vertices, rscap::kSizeUnknown);
  addEvent(EventKind::kDraw, flags, packet, {vertices.value_or(0), state_.instances(), 1}, block);
  block.events.primitives.back() =
      vertices ? std::uint64_t{primitiveCount(state_.topology(), *vertices)} * state_.instances() : 1;
  frame_.addDraw(state_, gap.clears_state, block);
  RollColumns& rolls = *block.rolls;
  rolls.state_key.back() = traits_.state_key;
  rolls.area.back() = traits_.area;
  if (gap.has_context_packet) {
    std::memcpy(&key[key_size], &changed_states, sizeof(changed_states));
    key[key_size + kKeyTail] = static_cast<char16_t>(unnamed);
    rolls.change_set.back() = internChanges({key.data(), key_size + kKeyTail + 1}, changed_states, unnamed, rolls);
  }
  after_idle_ = in_barrier_ = starts_pass_ = false;
}

std::uint32_t PacketDecoder::internChanges(std::u16string_view key, StateMask changed_states, bool unnamed,
                                           RollColumns& rolls) {
  if (const auto found = set_ids_.find(key); found != set_ids_.end()) {
    return found->second;
  }
  const std::u16string_view entries = key.substr(0, key.size() - kKeyTail - 1);
  ChangeSet set{.written_states = changed_states | (unnamed ? other_state_ : 0), .changed_states = changed_states};
  set.written.reserve(entries.size());
  set.changed.reserve(
      std::count_if(entries.begin(), entries.end(), [](char16_t entry) { return entry >= kChangedBit; }));
  for (const char16_t entry : entries) {
    const RegisterId reg = entry & ~kChangedBit;
    set.written.push_back(reg);
    set.written_states |= registers_[reg].states;
    if ((entry & kChangedBit) != 0) {
      set.changed.push_back(reg);
    }
  }
  rolls.sets.push_back(std::move(set));
  return set_ids_.emplace(key, rolls.sets.size() - 1).first->second;
}

void PacketDecoder::addDispatch(const pm4::Packet& packet, Block& block) {
  const bool direct = packet.opcode == Opcode::kDispatchDirect || packet.opcode == Opcode::kDispatchDirectInterleaved;
  if (direct && !annotations_.size_unknown) {
    std::array<std::uint32_t, 3> groups{packet.word(0), packet.word(1), packet.word(2)};
    addEvent(EventKind::kDispatch, 0, packet, groups, block);
  } else {
    addEvent(EventKind::kDispatch, rscap::kSizeUnknown, packet, {}, block);
  }
  frame_.addDispatch(packet, block);
  in_barrier_ = false;
  starts_pass_ = true;
}

void PacketDecoder::addEvent(EventKind kind, std::uint16_t flags, const pm4::Packet& packet,
                             std::array<std::uint32_t, 3> size, Block& block) {
  StringId& name = packet_names_[static_cast<std::size_t>(packet.opcode)];
  if (name == 0) {
    name = tables_.string(pm4::opcodeName(packet.opcode));
  }
  const Annotations annotations = std::exchange(annotations_, {});
  rscap::Commands& events = block.events;
  events.kind.push_back(kind);
  events.flags.push_back(flags | flagIf(annotations.cycles.has_value(), kCyclesGiven));
  events.name.push_back(name);
  events.size_x.push_back(size[0]);
  events.size_y.push_back(size[1]);
  events.size_z.push_back(size[2]);
  events.first_word.push_back(packet.offset);
  events.primitives.push_back(0);
  RollColumns& rolls = *block.rolls;
  rolls.change_set.push_back(0);
  rolls.state_key.push_back(0);
  rolls.area.push_back(0);
  if (annotations.cycles) {
    rolls.cycles.resize(events.size());
    rolls.cycles.back() = *annotations.cycles;
  }
  markers_.describeLast(block);
}

}  // namespace rollscope
