#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/recorder/host/launcher/gpus.h"

namespace rollscope::cli {

int listGpus() {
  const auto table = recorder::describeVirtualGpus();
  return table ? printResult(*table) : printError(table.error());
}

}  // namespace rollscope::cli
