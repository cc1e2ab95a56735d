#include "tests/fuzz/exercise.h"

#include <tuple>

#include "core/analysis/analyzer.h"
#include "core/analysis/tables.h"
#include "core/load/load.h"
#include "core/output/export.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"

namespace rollscope::fuzz {

void writeEveryTable(const Capture& capture) {
  const TableSource source{std::make_shared<const Capture>(capture)};
  for (const TableType& type : tableTypes()) {
    if (const auto table = makeTable(type.id, source)) {
      writeCsv(*table, [](std::string_view) {});
    }
  }
}

void exercise(Bytes file, const std::string& name) {
  const auto capture = loadCapture(SharedBytes(std::vector<std::uint8_t>(file.begin(), file.end())), name);
  if (!capture) {
    return;
  }
  const WriteOut discard = [](std::string_view) {};
  // One way out for each input keeps the fuzzer fast.
  switch (file.size() / 4 % 4) {
    case 0: {
      const Report report = analyze(*capture);
      discard(reportJson(*capture, report));
      discard(pageText(reportPage(*capture, report), false));
      break;
    }
    case 1:
      writeEveryTable(*capture);
      break;
    case 2:
      std::ignore = writePerfetto(asOnePart(*capture), {}, discard);
      break;
    default:
      std::ignore = writeHtml(asOnePart(*capture), {}, discard);
  }
}

}  // namespace rollscope::fuzz
