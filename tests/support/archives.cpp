#include "tests/support/archives.h"

#include <archive.h>
#include <archive_entry.h>

namespace rollscope::test {

std::string packed(const std::string& kind, const std::vector<std::pair<std::string, std::string>>& files) {
  archive* const writer = archive_write_new();
  if (kind == "zip") {
    archive_write_set_format_zip(writer);
  } else if (kind == "7z") {
    archive_write_set_format_7zip(writer);
  } else if (kind.starts_with("tar")) {
    archive_write_set_format_ustar(writer);
  } else {
    archive_write_set_format_raw(writer);
  }
  if (kind.ends_with("gz")) {
    archive_write_add_filter_gzip(writer);
  } else if (kind.ends_with("xz")) {
    archive_write_add_filter_xz(writer);
  } else if (kind.ends_with("bz2")) {
    archive_write_add_filter_bzip2(writer);
  }
  std::string out;
  const auto append = [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return size;
  };
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open(writer, &out, nullptr, append, nullptr);
  for (const auto& [name, contents] : files) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (name.ends_with('/') ? AE_IFDIR : AE_IFREG) | 0644);
    archive_entry_set_size(entry, contents.size());
    archive_write_header(writer, entry);
    archive_write_data(writer, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return out;
}

}  // namespace rollscope::test
