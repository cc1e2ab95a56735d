// How a function that can fail returns its value or its error.
#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace rollscope {

// A failure, as a sentence for the user: the place, the cause and what can still be done. The
// caller that knows the file's name puts it in front.
struct Error {
  std::string message;
};

template <typename T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

inline tl::unexpected<Error> fail(std::string message) { return tl::unexpected(Error{std::move(message)}); }

inline tl::unexpected<Error> fail(Error error) { return tl::unexpected(std::move(error)); }

}  // namespace rollscope
