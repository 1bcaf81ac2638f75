#include "support/files.hpp"

#include <array>
#include <chrono>
#include <climits>
#include <filesystem>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "support/errors.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const std::string& path, int code) {
  throw InputError("cannot {} {}: {}", verb, path == "-" ? "standard output" : "'" + path + "'",
                   std::generic_category().message(code));
}

using Status = struct stat;

std::optional<Status> status_of(const std::string& path) {
  Status found{};
  return stat(path.c_str(), &found) == 0 ? std::optional(found) : std::nullopt;
}

bool has_open(int descriptor, const Status& file) {
  Status found{};
  return fstat(descriptor, &found) == 0 && found.st_dev == file.st_dev && found.st_ino == file.st_ino;
}

// A descriptor that the process was given for writing to this file, as by `>> log`.
std::optional<int> inherited_descriptor(const Status& file) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev/fd", ignored)) {
    const int number = std::stoi(entry.path().filename());
    if (has_open(number, file) && (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY) return number;
  }
  return std::nullopt;
}

// After Ctrl-C the results are still written, but not to a reader that takes nothing for this long.
bool is_stuck(const Stopwatch& waiting, const std::atomic<bool>& interrupt) {
  return interrupt && waiting.seconds() > 0.5;
}

bool is_ready(int descriptor, short event) {
  pollfd request{.fd = descriptor, .events = event};
  return poll(&request, 1, 50) > 0;
}

// Returns an errno, or 0. A pipe that is ready takes PIPE_BUF bytes without blocking.
int write_all(int file, std::string_view text, const std::atomic<bool>& interrupt) {
  const bool is_disk = lseek(file, 0, SEEK_CUR) >= 0;
  for (Stopwatch waiting; !text.empty();) {
    if (!is_ready(file, POLLOUT)) {
      if (is_stuck(waiting, interrupt)) return EINTR;
      continue;
    }
    const ssize_t written =
        write(file, text.data(), std::min<std::size_t>(text.size(), is_disk ? INT_MAX : PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return errno;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    waiting = {};
  }
  return 0;
}

int write_in_place(const std::string& path, const Status& old, std::string_view text,
                   const std::atomic<bool>& interrupt) {
  int number = -1;
  for (const Stopwatch waiting; (number = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0;) {
    if (errno != ENXIO || !S_ISFIFO(old.st_mode)) return errno;  // a FIFO has no reader yet
    if (is_stuck(waiting, interrupt)) return EINTR;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  Descriptor file(number);
  const auto size = static_cast<off_t>(text.size());
  // Room is claimed first, so that a full disk leaves the old text.
  if (const int code = S_ISREG(old.st_mode) && size > 0 ? posix_fallocate(number, 0, size) : 0)
    return ftruncate(number, old.st_size) == 0 ? code : errno;
  if (const int code = write_all(number, text, interrupt)) return code;
  return S_ISREG(old.st_mode) && ftruncate(number, size) != 0 ? errno : file.release();
}

// Where the links of a path end, even if nothing is there yet.
fs::path destination(fs::path path) {
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return path;
}

// A new file beside `target`, which is gone afterwards unless it has been renamed.
struct Temporary {
  explicit Temporary(const fs::path& target)
      : path(target.parent_path() / fmt::format(".popcheck-{}-{:x}.tmp", getpid(),
                                                std::chrono::steady_clock::now().time_since_epoch().count())),
        file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)),
        error(file.get() < 0 ? errno : 0) {}
  ~Temporary() {
    if (error == 0) unlink(path.c_str());
  }

  fs::path path;
  Descriptor file;
  int error;
};

int write_anywhere(const std::string& path, std::string_view text, const std::atomic<bool>& interrupt) {
  if (path == "-") return write_all(STDOUT_FILENO, text, interrupt);
  const std::optional<Status> old = status_of(path);
  if (const std::optional<int> given = old ? inherited_descriptor(*old) : std::nullopt)
    return write_all(*given, text, interrupt);
  if (old && (!S_ISREG(old->st_mode) || old->st_nlink > 1))
    return write_in_place(path, *old, text, interrupt);

  const fs::path target = destination(path);
  Temporary fresh(target);
  if (old && (fresh.error != 0 || fchown(fresh.file.get(), old->st_uid, old->st_gid) != 0 ||
              fchmod(fresh.file.get(), old->st_mode & 0777U) != 0))
    return write_in_place(path, *old, text, interrupt);
  if (fresh.error != 0) return fresh.error;
  if (const int code = write_all(fresh.file.get(), text, interrupt)) return code;
  if (const int code = fresh.file.release()) return code;
  if (rename(fresh.path.c_str(), target.c_str()) == 0) return 0;
  return old && errno == EBUSY ? write_in_place(path, *old, text, interrupt) : errno;  // it is mounted there
}

}  // namespace

std::string normalize_text(std::string_view raw, const std::string& name) {
  const std::size_t nul = raw.find('\0');
  if (raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF") || nul < 2)
    throw InputError("'{}' is UTF-16 or binary; save it as UTF-8", name);
  if (nul != std::string_view::npos)
    throw InputError("'{}' is not a text file: byte {} is zero", name, nul + 1);
  if (raw.starts_with("\xEF\xBB\xBF")) raw.remove_prefix(3);
  return raw.find('\r') == std::string_view::npos ? std::string(raw)
                                                  : replaced(replaced(raw, "\r\n", "\n"), "\r", "\n");
}

void require_at_most(std::size_t bytes, std::size_t max_bytes, const std::string& path) {
  if (bytes > max_bytes)
    throw InputError("'{}' is larger than the limit of {}", path,
                     format_bytes(static_cast<double>(max_bytes)));
}

std::string read_bytes(const std::string& path, std::size_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0) fail("read", path, errno);
  require_at_most(status_of(path).value_or(Status{}).st_size, max_bytes, path);
  std::string raw;
  std::array<char, 65536> block{};
  for (ssize_t length = -1; length != 0; limits::check()) {
    if (!is_ready(file.get(), POLLIN)) continue;
    length = read(file.get(), block.data(), block.size());
    if (length < 0 && errno != EINTR && errno != EAGAIN) fail("read", path, errno);
    if (length > 0)
      require_at_most(raw.append(block.data(), static_cast<std::size_t>(length)).size(), max_bytes, path);
  }
  return raw;
}

std::string read_head(const std::string& path, std::size_t bytes) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return "";
  std::string head(bytes, '\0');
  head.resize(std::max<ssize_t>(
      read(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).get(), head.data(), bytes), 0));
  return head;
}

void write_file(const std::string& path, std::string_view text, const std::atomic<bool>& interrupt) {
  if (const int code = write_anywhere(path, text, interrupt)) fail("write", path, code);
}

void check_writable(const std::string& path) {
  if (path == "-") return;
  const std::optional<Status> old = status_of(path);
  if (!old && errno != ENOENT) fail("write", path, errno);
  if (!old) {
    if (const int code = Temporary(destination(path)).error) fail("write", path, code);
  } else if (S_ISDIR(old->st_mode)) {
    fail("write", path, EISDIR);
  } else if (!inherited_descriptor(*old) && access(path.c_str(), W_OK) != 0) {
    fail("write", path, errno);
  }
}

void prepare_directory(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("make the directory", path, error.value());
  if (const int code = Temporary(path + "/any").error) fail("write", path, code);
}

std::string file_identity(const std::string& path) {
  if (path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1") return "-";
  std::error_code ignored;
  const std::optional<Status> file = status_of(path);
  if (!file) return fs::weakly_canonical(fs::absolute(destination(path), ignored), ignored);
  if (S_ISCHR(file->st_mode)) return "";
  if (has_open(STDOUT_FILENO, *file) && !has_open(STDERR_FILENO, *file)) return "-";
  return fmt::format("{}:{}", file->st_dev, file->st_ino);
}

// It waits only a moment.
void LineReader::read_more() {
  if (!is_ready(STDIN_FILENO, POLLIN)) return;
  std::array<char, 4096> block{};
  const ssize_t length = read(STDIN_FILENO, block.data(), block.size());
  if (length < 0 && (errno == EINTR || errno == EAGAIN)) return;
  has_ended_ = length <= 0;
  if (length < 0) throw InputError("cannot read standard input: " + std::generic_category().message(errno));
  pending_.append(block.data(), static_cast<std::size_t>(length));
}

std::optional<std::string> LineReader::next() {
  constexpr std::size_t kMaxLine = std::size_t{1} << 16U;
  for (;; read_more()) {
    if (interrupt_) throw GaveUp(Cause::Interrupt, "interrupted");
    if (has_ended_ && pending_.empty()) return std::nullopt;
    limits::check();
    const std::size_t length = std::min(pending_.find('\n'), pending_.size());
    if (length == pending_.size() && length < kMaxLine && !has_ended_) continue;
    const std::string line = pending_.substr(0, length);
    pending_.erase(0, length + 1);
    if (length >= kMaxLine) throw InputError("the line is too long");
    return normalize_text(line, "standard input");
  }
}

LogFile::LogFile(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) {
  Status status{};
  if (file_.get() < 0 || fstat(file_.get(), &status) != 0) fail("open", path_, errno);
  if (!S_ISREG(status.st_mode)) throw InputError("'{}' is not a regular file", path_);
  is_locked_ = flock(file_.get(), LOCK_EX | LOCK_NB) == 0;
  // Some file systems of clusters have only the other kind of lock, and some have none.
  if (struct flock whole{.l_type = F_WRLCK}; !is_locked_ && errno != EWOULDBLOCK)
    is_locked_ = fcntl(file_.get(), F_OFD_SETLK, &whole) == 0;
  if (!is_locked_ && (errno == EWOULDBLOCK || errno == EACCES))
    throw InputError("another run is using '{}'", path_);
}

// Or a crash could lose the name of a new file, and with it every line. Not every folder can be synced.
void LogFile::sync_folder() const {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::canonical(path_, ignored).parent_path();
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened.get() >= 0 && fsync(opened.get()) != 0 && (errno == EIO || errno == ENOSPC))
    fail("write", path_, errno);
}

std::string LogFile::read(Place place) const {
  std::string text(place.length, '\0');
  std::size_t got = 0;
  for (ssize_t more = 1; got < text.size() && more > 0; got += more) {
    more = pread(file_.get(), &text[got], text.size() - got, static_cast<off_t>(place.offset + got));
    if (more < 0) fail("read", path_, errno);
  }
  text.resize(got);
  return text;
}

void LogFile::for_each_line(FunctionRef<void(const std::string&, std::uint64_t)> visit) {
  std::string line;
  for (std::string block; !(block = read({size_ + line.size(), 1U << 20U})).empty();) {
    std::size_t begin = 0;
    for (std::size_t end = 0; (end = block.find('\n', begin)) != std::string::npos; begin = end + 1) {
      visit(line.append(block, begin, end - begin), size_);
      size_ += std::exchange(line, "").size() + 1;
    }
    line.append(block, begin);
  }
  if (!line.empty() && ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) fail("write", path_, errno);
}

void LogFile::append(std::string_view lines) {
  const off_t end = lseek(file_.get(), 0, SEEK_END);
  std::size_t written = 0;
  for (ssize_t more = 0; written < lines.size() && more >= 0; written += std::max<ssize_t>(more, 0))
    more = write(file_.get(), &lines[written], lines.size() - written);
  if (written < lines.size() || fdatasync(file_.get()) != 0) {
    const int code = errno;
    fail("write", path_, ftruncate(file_.get(), end) == 0 ? code : errno);
  }
  if (end == 0) sync_folder();
}

}  // namespace popcheck
