// The system headers that most sources use, for builds with ROLLSCOPE_PRECOMPILE.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <tl/expected.hpp>
#include <unordered_map>
#include <vector>

#ifdef QT_WIDGETS_LIB
#include <QtWidgets>
#endif
