// Any table as a file for programs. Columns without a key are left out. page.h shows a table to people.
#pragma once

#include <functional>
#include <string_view>

#include "core/model/table.h"

namespace rollscope {

// Takes the output in pieces. It may throw to end the writing.
using WriteOut = std::function<void(std::string_view)>;

// A header, then a line for each row. An empty cell is unknown, or does not apply.
void writeCsv(const Table& table, const WriteOut& write);
void writeCsvRows(const Table& table, const WriteOut& write);
// An object on each line, with null where CSV has an empty cell.
void writeJsonLines(const Table& table, const WriteOut& write);

}  // namespace rollscope
