#include "tests/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace rollscope::test {

namespace fs = std::filesystem;

fs::path sourcePath(std::string_view relative) { return fs::path(SOURCE_DIR) / relative; }
fs::path buildPath(std::string_view relative) { return fs::path(BINARY_DIR) / relative; }
fs::path corpusPath(std::string_view relative) { return fs::path(CORPUS_DIR) / relative; }
bool hasCorpus() { return fs::is_directory(CORPUS_DIR); }

std::vector<fs::path> corpusFiles(std::string_view folder, std::string_view suffix) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(corpusPath(folder))) {
    if (entry.path().string().ends_with(suffix)) {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string readFile(const fs::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) {
    throw std::runtime_error("cannot read " + path.string());
  }
  std::ostringstream contents;
  contents << in.rdbuf();
  return contents.str();
}

void writeFile(const fs::path& path, std::string_view contents) {
  std::ofstream out(path, std::ios::binary);
  if (!out.write(contents.data(), static_cast<std::streamsize>(contents.size())).flush()) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

TempFolder::TempFolder() {
  std::string pattern = (fs::temp_directory_path() / "rollscope-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot create " + pattern);
  }
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(std::string_view name, std::string_view contents) const {
  writeFile(path_ / name, contents);
  return path_ / name;
}

}  // namespace rollscope::test
