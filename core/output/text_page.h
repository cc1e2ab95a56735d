// Pages and tables as text.
#pragma once

#include <string>

#include "core/output/page.h"

namespace rollscope {

// Lays a page out for a terminal.
std::string pageText(const Page& page, bool colour);
std::string tableLines(const Table& table, bool colour);

}  // namespace rollscope
