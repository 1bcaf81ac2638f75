// Reading and writing whole files. Every failure is an InputError that names the path and the cause.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace popcheck {

/// The text of a file, however an editor saved it: without a byte order mark, and with \n for line ends.
std::string read_text(const std::string& path, std::size_t max_bytes);
std::string normalize_text(std::string_view raw, const std::string& name);

/// Writes all of `text` or leaves the file as it was. "-" is standard output.
void write_file(const std::string& path, std::string_view text);

/// Fails now if write_file(path) is bound to fail later.
void check_writable(const std::string& path);

/// Makes the directory if need be, and checks that files can be written there.
void prepare_directory(const std::string& path);

}  // namespace popcheck
