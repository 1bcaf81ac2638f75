// The file of --resume. docs/formats.md has its format.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "analyses/studies/batch.hpp"
#include "support/files.hpp"

namespace popcheck {

/// How one of any version begins.
constexpr std::string_view kJournalMark = R"({"popcheck_journal":)";

class Journal final : public Store {
 public:
  /// Throws InputError for a file that is no journal, or is in use, and leaves it as it is.
  explicit Journal(const std::string& path);

  Known find(const Job& job) override;
  void add(const Job& job, const Finished& finished, std::uint64_t memory) override;
  void add_try(const Job& job) override;

  bool is_locked() const { return file_.is_locked(); }
  /// Lines that could not be read. Their cases run again.
  std::size_t damaged() const { return damaged_; }
  /// Cases that it had when it was opened, whatever their models and options.
  std::size_t entries() const { return entries_; }

 private:
  struct Entry {
    LogFile::Place place;
    std::uint64_t memory;
  };

  // What is stored for one text of a model and one build of popcheck.
  struct Shelf {
    std::optional<std::uint64_t> number;  // that its lines go by, if it has any
    std::uint32_t checksum = 0;
    std::map<std::string, Entry> results;  // by their jobs
    std::map<std::string, int> tries;
  };

  void read_lines();
  void append(const Job& job, const std::string& body);
  Shelf& shelf_of(std::string_view text);
  Shelf& shelf_of(const std::shared_ptr<const Program>& program);

  LogFile file_;
  std::mutex mutex_;
  std::map<std::string, Shelf> shelves_;  // by their programs
  std::map<std::shared_ptr<const Program>, Shelf*> known_;
  std::uint64_t next_number_ = 1;
  std::size_t entries_ = 0;
  std::atomic<std::size_t> damaged_ = 0;
};

}  // namespace popcheck
