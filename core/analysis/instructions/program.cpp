#include "core/analysis/instructions/program.h"

#include <algorithm>
#include <utility>

namespace rollscope::isa {

Program::Program(std::shared_ptr<const code::CodeObject> object, const code::Function& entry,
                 sqtt::Generation generation)
    : object_(std::move(object)),
      entry_(&entry),
      generation_(object_->generation != sqtt::Generation::kUnknown ? object_->generation : generation) {
  add(entry);
}

bool Program::reach(std::uint64_t address) {
  constexpr std::size_t kMostFunctions = 1024;
  const code::Function* const function = object_->functionAt(address);
  if (function == nullptr || ranges_.contains(function) || ranges_.size() == kMostFunctions) {
    return false;
  }
  add(*function);
  return true;
}

void Program::add(const code::Function& function) {
  const std::size_t first = lines_.size();
  // gfx8 has encodings of its own.
  for (std::size_t at = 0; at + 4 <= function.code.size() && generation_ != sqtt::Generation::kGfx8;
       at += lines_.back().instruction.size) {
    lines_.push_back({function.address + at, code::decodeInstruction(function.code.subspan(at), generation_)});
    // A graphics driver puts a shader's constants after its padding.
    if (lines_.back().type() == code::Class::kPadding && !function.hardware_stage.empty()) {
      break;
    }
  }
  while (lines_.size() > first && lines_.back().type() == code::Class::kPadding) {
    lines_.pop_back();
  }
  ranges_[&function] = {first, lines_.size()};
  for (std::uint32_t index = 0; index < lines_.size(); ++index) {
    Line& line = lines_[index];
    if (line.next == kNoLine) {
      const bool follows = index + 1 < lines_.size() && lines_[index + 1].address == line.nextAddress();
      line.next = follows ? index + 1 : lineAt(line.nextAddress());
    }
    if (line.type() == code::Class::kBranch && line.target == kNoLine) {
      line.target = lineAt(line.targetAddress());
    }
  }
  addShortcuts(first);
}

void Program::addShortcuts(std::size_t first) {
  const auto traced_from = [&](std::uint32_t line) {
    return line != kNoLine && lines_[line].instruction.traced == code::Traced::kNever ? lines_[line].traced_next : line;
  };
  for (std::size_t index = lines_.size(); index-- > first;) {
    lines_[index].traced_next = traced_from(lines_[index].next);
  }
  for (std::size_t index = first; index < lines_.size(); ++index) {
    Line& line = lines_[index];
    line.traced_target = traced_from(line.target);
    if (line.instruction.traced == code::Traced::kAlways && line.type() != code::Class::kBarrier) {
      line.plain_tokens = line.instruction.tokens & ~(1U << sqtt::Step::kIndirectJump);
    }
  }
}

std::uint32_t Program::lineAt(std::uint64_t address) const {
  const auto range = ranges_.find(object_->functionAt(address));
  if (range == ranges_.end()) {
    return kNoLine;
  }
  const auto end = lines_.begin() + range->second.second;
  const auto found = std::partition_point(lines_.begin() + range->second.first, end,
                                          [&](const Line& line) { return line.address < address; });
  return found != end && found->address == address ? static_cast<std::uint32_t>(found - lines_.begin()) : kNoLine;
}

Bytes Program::bytesOf(std::uint32_t line) const {
  const std::uint64_t address = lines_[line].address;
  const code::Function* const function = object_->functionAt(address);
  return function != nullptr ? function->code.subspan(address - function->address, lines_[line].instruction.size)
                             : Bytes();
}

void addPlaces(const Program& program, std::vector<Place>& places) {
  for (std::uint32_t line = 0; line < program.lines().size(); ++line) {
    places.push_back({&program, line});
  }
}

}  // namespace rollscope::isa
