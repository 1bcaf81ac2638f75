#include "support/log_file.hpp"

#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "support/errors.hpp"

namespace popcheck {

LogFile::LogFile(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) {
  struct stat status {};
  if (file_.get() < 0 || fstat(file_.get(), &status) != 0) fail("open", errno);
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
    fail("write", errno);
}

void LogFile::fail(std::string_view verb, int code) const {
  throw InputError("cannot {} '{}': {}", verb, path_, std::generic_category().message(code));
}

std::string LogFile::read(Place place) const {
  std::string text(place.length, '\0');
  std::size_t got = 0;
  for (ssize_t more = 1; got < text.size() && more > 0; got += more) {
    more = pread(file_.get(), &text[got], text.size() - got, static_cast<off_t>(place.offset + got));
    if (more < 0) fail("read", errno);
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
  if (!line.empty() && ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) fail("write", errno);
}

void LogFile::append(std::string_view lines) {
  const off_t end = lseek(file_.get(), 0, SEEK_END);
  std::size_t written = 0;
  for (ssize_t more = 0; written < lines.size() && more >= 0; written += std::max<ssize_t>(more, 0))
    more = write(file_.get(), &lines[written], lines.size() - written);
  if (written < lines.size() || fdatasync(file_.get()) != 0) {
    const int code = errno;
    fail("write", ftruncate(file_.get(), end) == 0 ? code : errno);
  }
  if (end == 0) sync_folder();
}

}  // namespace popcheck
