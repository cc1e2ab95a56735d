// The environment variables of a program that is about to be started.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rollscope::recorder {

class Environment {
 public:
  // The launcher's own, less those of any recording around it.
  static Environment inherited();

  // Empty if it is not set.
  std::string get(const std::string& name) const;
  // The entries of a list that is separated by colons, or of `fallback` if it is empty.
  std::vector<std::string> list(const std::string& name, std::string_view fallback = {}) const;

  void set(const std::string& name, std::string_view value) { variables_[name] = value; }
  void unset(const std::string& name) { variables_.erase(name); }
  void prepend(const std::string& name, std::string_view entry, std::string_view fallback = {});

  // Each as NAME=VALUE.
  std::vector<std::string> assignments() const;

 private:
  std::map<std::string, std::string> variables_;
};

}  // namespace rollscope::recorder
