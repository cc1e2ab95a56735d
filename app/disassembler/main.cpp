// rollscope-disassembler: LLVM's disassembler in a process of its own, since bad bytes and unknown processors end it.
//
// Each line of input is "PROCESSOR WAVE_SIZE HEX_BYTES", for one instruction. Each line of output is its text; empty
// if LLVM refuses it or dies on it; or "?" if LLVM does not know the processor. Without LLVM there is no output.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

constexpr int kNewestLlvm = 32;
constexpr int kOldestLlvm = 12;
constexpr int kMostDeaths = 200;
constexpr unsigned kPatienceSeconds = 10;

struct Llvm {
  void* (*create)(const char* triple, const char* processor, const char* features, void*, int, void*, void*) = nullptr;
  std::size_t (*disassemble)(void* context, std::uint8_t* bytes, std::uint64_t size, std::uint64_t address, char* text,
                             std::size_t room) = nullptr;
};

struct Request {
  void* context = nullptr;  // null for an unknown processor
  std::vector<std::uint8_t> bytes;
};

std::vector<std::string> libraryNames() {
  if (const char* const chosen = std::getenv("ROLLSCOPE_LLVM")) {
    return {chosen};
  }
  std::vector<std::string> names;
  for (int number = kNewestLlvm; number >= kOldestLlvm; --number) {
    const std::string version = std::to_string(number);
    names.insert(names.end(),
                 {"libLLVM.so." + version + ".1", "libLLVM-" + version + ".so.1", "libLLVM-" + version + ".so"});
  }
  return names;
}

Llvm loadLlvm() {
  for (const std::string& name : libraryNames()) {
    void* const library = dlopen(name.c_str(), RTLD_LAZY);
    if (library == nullptr || dlsym(library, "LLVMInitializeAMDGPUDisassembler") == nullptr) {
      continue;
    }
    for (const char* const step :
         {"LLVMInitializeAMDGPUTargetInfo", "LLVMInitializeAMDGPUTargetMC", "LLVMInitializeAMDGPUDisassembler"}) {
      reinterpret_cast<void (*)()>(dlsym(library, step))();
    }
    return {reinterpret_cast<decltype(Llvm::create)>(dlsym(library, "LLVMCreateDisasmCPUFeatures")),
            reinterpret_cast<decltype(Llvm::disassemble)>(dlsym(library, "LLVMDisasmInstruction"))};
  }
  return {};
}

// Runs `work` in a copy of this process.
bool survives(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// An older relative lacks only the newer chip's own instructions.
std::vector<std::string> withStandIns(const std::string& processor) {
  if (processor.starts_with("gfx94") || processor.starts_with("gfx95")) {
    return {processor, "gfx942", "gfx940"};
  }
  return {processor, processor.starts_with("gfx103") ? "gfx1030" : processor.substr(0, 5) + "00"};
}

void* makeContext(const Llvm& llvm, const std::string& processor, bool wave64) {
  for (const std::string& name : withStandIns(processor)) {
    const auto create = [&] {
      return llvm.create("amdgcn-amd-amdhsa", name.c_str(), wave64 ? "+wavefrontsize64" : "", nullptr, 0, nullptr,
                         nullptr);
    };
    if (survives(create)) {
      return create();
    }
  }
  return nullptr;
}

std::vector<Request> readRequests(const Llvm& llvm) {
  std::vector<Request> requests;
  std::map<std::pair<std::string, std::string>, void*> contexts;
  for (std::string processor, wave_size, hex; std::cin >> processor >> wave_size >> hex;) {
    const auto [entry, is_new] = contexts.try_emplace({processor, wave_size});
    if (is_new) {
      entry->second = makeContext(llvm, processor, wave_size == "64");
    }
    Request& request = requests.emplace_back(Request{entry->second});
    for (std::size_t at = 0; at + 1 < hex.size(); at += 2) {
      request.bytes.push_back(parseInteger<std::uint8_t>(hex.substr(at, 2), 16).value_or(0));
    }
  }
  return requests;
}

void printLine(std::string line) {
  for (char& c : line) {
    c = c >= ' ' && c <= '~' ? c : ' ';
  }
  line.erase(0, line.find_first_not_of(' '));
  line.erase(line.find_last_not_of(' ') + 1);
  std::puts(line.c_str());
  std::fflush(stdout);
}

std::string textOf(const Llvm& llvm, Request& request) {
  if (request.context == nullptr) {
    return "?";
  }
  std::array<char, 512> text{};
  alarm(kPatienceSeconds);
  const std::size_t used =
      llvm.disassemble(request.context, request.bytes.data(), request.bytes.size(), 0, text.data(), text.size());
  return used == request.bytes.size() ? text.data() : "";
}

int disassembleAll() {
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  std::signal(SIGCHLD, SIG_DFL);
  const Llvm llvm = loadLlvm();
  void* const shared = mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (llvm.create == nullptr || llvm.disassemble == nullptr || shared == MAP_FAILED) {
    return 1;
  }
  std::vector<Request> requests = readRequests(llvm);
  std::size_t& done = *static_cast<std::size_t*>(shared);
  const auto print_the_rest = [&] {
    for (; done < requests.size(); ++done) {
      printLine(textOf(llvm, requests[done]));
    }
  };
  for (int deaths = 0; done < requests.size() && (deaths == kMostDeaths || !survives(print_the_rest)); ++done) {
    deaths += deaths < kMostDeaths ? 1 : 0;
    printLine("");
  }
  return 0;
}

}  // namespace
}  // namespace rollscope

int main() try { return rollscope::disassembleAll(); } catch (const std::exception&) {
  return 1;
}
