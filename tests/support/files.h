// Paths into the source, the build and the corpus, and temporary files.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace rollscope::test {

std::filesystem::path sourcePath(std::string_view relative);
std::filesystem::path buildPath(std::string_view relative);
std::filesystem::path corpusPath(std::string_view relative);
bool hasCorpus();

// The files under a corpus folder whose names end in `suffix`, sorted.
std::vector<std::filesystem::path> corpusFiles(std::string_view folder, std::string_view suffix);

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view contents);

// A fresh folder, removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace rollscope::test

#define REQUIRE_CORPUS()                   \
  if (!::rollscope::test::hasCorpus()) {   \
    GTEST_SKIP() << "no corpus was found"; \
  }
