// A shader's instructions, with where each leads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "capture_format/code_object/code_object.h"
#include "capture_format/code_object/instruction.h"

namespace rollscope::isa {

inline constexpr std::uint32_t kNoLine = 0xFFFFFFFF;

struct Line {
  std::uint64_t address = 0;  // in its code object
  code::Instruction instruction;
  // kNoLine if there is no such instruction, or its function has not been reached.
  std::uint32_t next = kNoLine;
  std::uint32_t target = kNoLine;
  // For the walk's quick way: the same past the lines that leave no token, and the tokens that call for nothing more.
  std::uint32_t traced_next = kNoLine;
  std::uint32_t traced_target = kNoLine;
  std::uint16_t plain_tokens = 0;

  code::Class type() const { return instruction.type; }
  std::uint64_t nextAddress() const { return address + instruction.size; }
  std::uint64_t targetAddress() const { return nextAddress() + 4 * std::int64_t{instruction.branch_words}; }
};

// Its lines are those of one function, from its entry point, and then of each other that it has reached.
class Program {
 public:
  // `generation` serves if the object does not name its own.
  Program(std::shared_ptr<const code::CodeObject> object, const code::Function& entry, sqtt::Generation generation);

  // Adds the function that holds the address. False if there is none, or if it is here already.
  bool reach(std::uint64_t address);

  const std::vector<Line>& lines() const { return lines_; }
  std::uint32_t lineAt(std::uint64_t address) const;
  Bytes bytesOf(std::uint32_t line) const;

  const code::CodeObject& object() const { return *object_; }
  const code::Function& entry() const { return *entry_; }
  sqtt::Generation generation() const { return generation_; }

 private:
  void add(const code::Function& function);
  void addShortcuts(std::size_t first);

  std::shared_ptr<const code::CodeObject> object_;
  const code::Function* entry_;
  sqtt::Generation generation_;
  std::vector<Line> lines_;
  std::map<const code::Function*, std::pair<std::uint32_t, std::uint32_t>> ranges_;  // of lines
};

// A line of some program.
struct Place {
  const Program* program = nullptr;
  std::uint32_t line = 0;

  const Line& get() const { return program->lines()[line]; }
};

// Appends each of the program's lines.
void addPlaces(const Program& program, std::vector<Place>& places);

}  // namespace rollscope::isa
