#include "core/analysis/kernels/index_comparison.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace rollscope::races {
namespace {

using spirv::AccessSite;
using spirv::Id;
using spirv::Instruction;
using spirv::Op;

// Calls are followed as if inlined, which can take exponential time. What lies beyond goes unhinted.
constexpr std::size_t kWalkSteps = 400'000;
constexpr int kDeepestCall = 32;
constexpr std::size_t kMostTerms = 8;
constexpr std::size_t kLongestPath = 32;
constexpr std::size_t kMostFormsOfABuffer = 256;

std::uint64_t mixHash(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t product = (std::rotl(seed, 23) ^ value ^ 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93;
  return product ^ (product >> 32);
}

// A constant plus multiples of unknowns, modulo 2^32. An unknown is a hash of how it was computed.
struct Sum {
  std::uint32_t constant = 0;
  std::map<std::uint64_t, std::uint32_t> terms;

  static Sum unknown(std::uint64_t hash) { return {0, {{hash, 1}}}; }
  bool operator==(const Sum&) const = default;

  std::uint64_t hash() const {
    std::uint64_t result = mixHash(0, constant);
    for (const auto& [term, factor] : terms) {
      result = mixHash(mixHash(result, term), factor);
    }
    return result;
  }

  Sum plus(const Sum& other, std::uint32_t times) const {
    Sum result = *this;
    result.constant += other.constant * times;
    for (const auto& [term, factor] : other.terms) {
      if ((result.terms[term] += factor * times) == 0) {
        result.terms.erase(term);
      }
    }
    return result.terms.size() > kMostTerms ? unknown(result.hash()) : result;
  }

  Sum element(const Sum& index) const { return unknown(mixHash(hash(), index.hash())); }
};

std::uint32_t magnitude(std::uint32_t value) { return std::min(value, 0U - value); }

// True if no values of the unknowns make the two equal, as with 2i and 2j + 1.
bool neverEqual(const Sum& a, const Sum& b) {
  std::uint32_t step = 0;
  for (const Sum* sum : {&a, &b}) {
    for (const auto& [term, factor] : sum->terms) {
      step = std::gcd(step, magnitude(factor));
    }
  }
  const std::uint32_t distance = magnitude(a.constant - b.constant);
  return step == 0 ? distance != 0 : distance % step != 0;
}

// Paths name one index for each level of the type. One may be a prefix of the other.
bool mayBelongToAnother(const std::vector<Sum>& a, const std::vector<Sum>& b) {
  bool differs = false;
  for (std::size_t level = 0; level < std::min(a.size(), b.size()); ++level) {
    if (neverEqual(a[level], b[level])) {
      return false;
    }
    differs |= a[level] != b[level];
  }
  return differs;
}

struct IndexedPlace {
  Id variable = 0;
  std::vector<Sum> path;
};

class IndexComparison {
 public:
  IndexComparison(const spirv::Module& module, const spirv::ShaderAccesses& accesses)
      : module_(module), accesses_(accesses) {}

  ComparedIndices run() {
    for (const AccessSite& site : accesses_.sites) {
      if (site.space == spirv::Space::kBuffer) {
        sites_[site.instruction].push_back(&site);
      }
    }
    for (const Id function : module_.functionsCalledFrom(accesses_.entry.function)) {
      countStores(function);
    }
    walk(accesses_.entry.function, 0);
    for (const auto& [variable, forms] : forms_) {
      compare(forms);
    }
    for (std::size_t index = 0; index < accesses_.variables.size(); ++index) {
      compared_.buffers[index].index_signature = signature(forms_[accesses_.variables[index]]);
    }
    return std::move(compared_);
  }

 private:
  struct Form {
    const AccessSite* site;
    std::vector<Sum> path;

    bool operator==(const Form&) const = default;
  };

  void countStores(Id function) {
    for (const Instruction& instruction : module_.function(function)) {
      if (instruction.op() == Op::OpStore) {
        const Instruction& target = module_.definition(instruction[1]);
        store_counts_[target.isAccessChain() ? target[3] : target.result] += target.isAccessChain() ? 2 : 1;
      }
    }
  }

  Sum walk(Id function, int depth) {
    std::optional<Sum> returned;
    for (const Instruction& instruction : module_.function(function)) {
      if (++steps_ > kWalkSteps) {
        break;
      }
      noteSites(instruction);
      if (instruction.op() == Op::OpReturnValue) {
        returned = returned ? returned->element(value(instruction[1])) : value(instruction[1]);
      } else if (instruction.op() == Op::OpFunctionCall && depth < kDeepestCall) {
        passArguments(instruction);
        Sum result = walk(instruction[3], depth + 1);
        values_[instruction.result] = std::move(result);
      } else {
        execute(instruction);
      }
    }
    return returned.value_or(Sum{});
  }

  void passArguments(const Instruction& call) {
    const std::vector<Id> parameters = module_.parametersFor(call);
    steps_ += parameters.size();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      values_[parameters[index]] = value(call[4 + index]);
      places_[parameters[index]] = place(call[4 + index]);
    }
  }

  void execute(const Instruction& instruction) {
    if (instruction.op() == Op::OpVariable) {
      contents_.erase(instruction.result);
    } else if (instruction.op() == Op::OpStore) {
      store(place(instruction[1]), value(instruction[2]));
    } else if (instruction.isAccessChain()) {
      IndexedPlace chain = place(instruction[3]);
      for (std::size_t at = 4; at < instruction.words.size() && chain.path.size() < kLongestPath; ++at) {
        chain.path.push_back(value(instruction[at]));
      }
      places_[instruction.result] = std::move(chain);
    } else if (instruction.op() == Op::OpCopyObject) {
      places_[instruction.result] = place(instruction[3]);
      values_[instruction.result] = value(instruction[3]);
    } else if (instruction.type != 0 && instruction.op() != Op::OpFunctionParameter) {
      values_[instruction.result] = evaluate(instruction);
    }
  }

  // A variable that is stored once stands for that value. Any other, such as a loop counter, is an unknown
  // named after its first value, so that two loops over the same elements compare equal.
  void store(const IndexedPlace& target, const Sum& stored) {
    if (!spirv::isTracedPointer(module_, target.variable) && target.path.empty()) {
      contents_.emplace(target.variable, store_counts_[target.variable] == 1 ? stored : Sum::unknown(stored.hash()));
    }
  }

  Sum load(const IndexedPlace& source) const {
    const auto found = contents_.find(source.variable);
    Sum loaded = found == contents_.end() ? Sum::unknown(source.variable) : found->second;
    for (const Sum& index : source.path) {
      loaded = loaded.element(index);
    }
    return loaded;
  }

  Sum evaluate(const Instruction& instruction) {
    if (instruction.op() == Op::OpLoad) {
      return load(place(instruction[3]));
    }
    Sum left = value(instruction[3]);
    const Sum right = value(instruction[4]);
    switch (instruction.op()) {
      case Op::OpBitcast:
      case Op::OpUConvert:
      case Op::OpSConvert:
        return left;
      case Op::OpIAdd:
        return left.plus(right, 1);
      case Op::OpISub:
        return left.plus(right, ~0U);
      case Op::OpIMul:
        if (left.terms.empty() || right.terms.empty()) {
          return left.terms.empty() ? Sum{}.plus(right, left.constant) : Sum{}.plus(left, right.constant);
        }
        break;
      case Op::OpShiftLeftLogical:
        if (right.terms.empty() && right.constant < 32) {
          return Sum{}.plus(left, 1U << right.constant);
        }
        break;
      case Op::OpCompositeExtract:
        if (instruction.words.size() == 5) {
          return left.element({instruction[4]});
        }
        break;
      default:
        break;
    }
    auto hash = static_cast<std::uint64_t>(instruction.op());
    for (const Id operand : instruction.from(3)) {
      hash = mixHash(hash, value(operand).hash());
      ++steps_;
    }
    return Sum::unknown(hash);
  }

  Sum value(Id id) const {
    if (const auto found = values_.find(id); found != values_.end()) {
      return found->second;
    }
    const auto constant = module_.constant(id);
    return constant ? Sum{*constant} : Sum::unknown(id);
  }

  IndexedPlace place(Id pointer) const {
    const auto found = places_.find(pointer);
    return found == places_.end() ? IndexedPlace{pointer} : found->second;
  }

  void noteSites(const Instruction& instruction) {
    const auto found = sites_.find(&instruction);
    if (found == sites_.end()) {
      return;
    }
    for (const AccessSite* site : found->second) {
      IndexedPlace target = place(site->pointer);
      std::vector<Form>& forms = forms_[target.variable];
      Form form{site, std::move(target.path)};
      if (forms.size() < kMostFormsOfABuffer && std::find(forms.begin(), forms.end(), form) == forms.end()) {
        forms.push_back(std::move(form));
      }
    }
  }

  void compare(const std::vector<Form>& forms) {
    for (const Form& stored : forms) {
      for (const Form& other : forms) {
        if (stored.site->use == spirv::kWrite && mayBelongToAnother(stored.path, other.path)) {
          suspect(*stored.site);
          suspect(*other.site);
        }
      }
    }
  }

  void suspect(const AccessSite& site) {
    if (!suspects_.insert(&site).second) {
      return;
    }
    const std::uint32_t bit = 1U << ((suspects_.size() - 1) % 32);
    compared_.suspect_bits[module_.offsetOf(*site.instruction)] |= bit;
    for (const std::uint32_t buffer : site.buffers) {
      compared_.buffers[buffer].suspect_sites |= bit;
    }
  }

  // Constant indices are left out, so that a[i].x and a[i] agree.
  static std::uint64_t signature(const std::vector<Form>& forms) {
    std::set<std::uint64_t> indices;
    for (const Form& form : forms) {
      for (const Sum& index : form.path) {
        if (!index.terms.empty()) {
          indices.insert(index.hash());
        }
      }
    }
    return std::accumulate(indices.begin(), indices.end(), std::uint64_t{0}, mixHash);
  }

  const spirv::Module& module_;
  const spirv::ShaderAccesses& accesses_;
  std::unordered_map<const Instruction*, std::vector<const AccessSite*>> sites_;
  std::unordered_map<Id, std::uint32_t> store_counts_;
  std::unordered_map<Id, Sum> values_;
  std::unordered_map<Id, Sum> contents_;
  std::unordered_map<Id, IndexedPlace> places_;
  std::map<Id, std::vector<Form>> forms_;
  std::size_t steps_ = 0;
  std::set<const AccessSite*> suspects_;
  ComparedIndices compared_{accesses_.summary.buffers};
};

}  // namespace

ComparedIndices compareIndices(const spirv::Module& module, const spirv::ShaderAccesses& accesses) {
  return IndexComparison(module, accesses).run();
}

}  // namespace rollscope::races
