// Reading and writing whole files. Every failure is an InputError that names the path and the cause.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>

namespace popcheck {

/// Throws InputError if it cannot be read, or is larger. normalize_text() makes text of it.
std::string read_bytes(const std::string& path, std::size_t max_bytes);
std::string normalize_text(std::string_view raw, const std::string& name);

/// The first bytes of a regular file. Empty for anything else, a link included.
std::string read_head(const std::string& path, std::size_t bytes);

/// "-" is standard output. A file is replaced whole or left as it was, and keeps its links and its owner.
/// What is no regular file, or is already open, is written in place; once `interrupt` is set, a write there
/// that is stuck fails.
void write_file(const std::string& path, std::string_view text, const std::atomic<bool>& interrupt);

/// Fails now if write_file(path) is bound to fail later.
void check_writable(const std::string& path);

/// Makes the directory if need be, and checks that files can be written there.
void prepare_directory(const std::string& path);

/// Equal for two paths if writing to one would spoil what the other has, or will have. "-" for standard
/// output, under any name; empty for a device that keeps nothing, such as /dev/null or a terminal.
std::string file_identity(const std::string& path);

}  // namespace popcheck
