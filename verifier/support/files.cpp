#include "support/files.hpp"

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const std::string& path, int code) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, path == "-" ? "standard output" : "'" + path + "'",
                               std::generic_category().message(code)));
}

// Returns an errno, or 0.
int write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

// A device or a pipe cannot be replaced by renaming.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

// The file that a link leads to, so that the link survives.
std::string destination(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path : real.string();
}

std::string temporary_for(const std::string& target) {
  return (fs::path(target).parent_path() / fmt::format(".popcheck-{}.tmp", getpid())).string();
}

int create(const std::string& file, const std::string& shown) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail("write", shown, errno);
  return descriptor;
}

}  // namespace

std::string normalize_text(std::string_view raw, const std::string& name) {
  const std::size_t nul = raw.find('\0');
  if (raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF") || nul < 2) {
    throw InputError(fmt::format("'{}' is UTF-16 or binary; save it as UTF-8", name));
  }
  if (nul != std::string_view::npos) {
    throw InputError(fmt::format("'{}' is not a text file: byte {} is zero", name, nul + 1));
  }
  if (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);
  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] != '\r') {
      text += raw[i];
    } else if (i + 1 == raw.size() || raw[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail("read", path, errno);
  std::string raw;
  std::array<char, 65536> block{};
  ssize_t length = 0;
  while (raw.size() <= max_bytes && (length = read(file, block.data(), block.size())) > 0) {
    raw.append(block.data(), static_cast<std::size_t>(length));
  }
  const int code = errno;
  close(file);
  if (length < 0) fail("read", path, code);
  if (raw.size() > max_bytes) {
    throw InputError(fmt::format("'{}' is larger than the limit of {}", path,
                                 format_bytes(static_cast<double>(max_bytes))));
  }
  return normalize_text(raw, path);
}

void write_file(const std::string& path, std::string_view text) {
  if (path == "-") {
    if (const int code = write_all(STDOUT_FILENO, text)) fail("write", path, code);
    return;
  }
  const bool stream = is_stream(path);
  const std::string target = destination(path);
  const std::string written = stream ? path : temporary_for(target);
  const int file = create(written, path);
  if (struct stat old{}; !stream && stat(target.c_str(), &old) == 0) fchmod(file, old.st_mode & 0777U);
  int code = write_all(file, text);
  if (close(file) != 0 && code == 0) code = errno;
  if (!stream && code == 0 && rename(written.c_str(), target.c_str()) != 0) code = errno;
  if (code == 0) return;
  if (!stream) unlink(written.c_str());
  fail("write", path, code);
}

void check_writable(const std::string& path) {
  if (path == "-") return;
  std::error_code ignored;
  if (path.empty()) fail("write", path, ENOENT);
  if (fs::is_directory(path, ignored)) fail("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail("write", path, errno);
  if (is_stream(path)) return;
  const std::string probe = temporary_for(destination(path));
  close(create(probe, path));
  unlink(probe.c_str());
}

void prepare_directory(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("make the directory", path, error.value());
  const std::string probe = temporary_for(path + "/any");
  close(create(probe, path));
  unlink(probe.c_str());
}

}  // namespace popcheck
