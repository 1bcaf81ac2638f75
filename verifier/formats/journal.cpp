// An entry is found by the whole text of its model and its options, and by no digest of them, so a stale one
// cannot be taken for a fresh one.
#include "formats/journal.hpp"

#include <charconv>

#include <fmt/format.h>

#include "formats/job_json.hpp"

namespace popcheck {
namespace {

constexpr std::string_view kMark = R"({"popcheck_journal":)";
constexpr std::string_view kHeader = R"({"popcheck_journal":1})";

// A line is {"model":NUMBER,<tab>"text":PROGRAM} or {"model":NUMBER,<tab>"case":JOB,<tab>RESULT}.
constexpr std::string_view kModel = R"({"model":)";
constexpr std::string_view kText = ",\t\"text\":";
constexpr std::string_view kCase = ",\t\"case\":";
constexpr std::string_view kThen = ",\t";

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint32_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(rest - text.data());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace

Journal::Journal(const std::string& path) : file_(path) {
  const std::string head = file_.read({0, kHeader.size() + 1});
  // Its first line may itself have been cut off.
  if (!(std::string(kHeader) + '\n').starts_with(head) && head != std::string(kHeader) + '\r') {
    throw InputError(
        head.starts_with(kMark)
            ? fmt::format("'{}' is a journal of a later format than version 1, which this popcheck reads",
                          path)
            : fmt::format("'{}' is no journal of popcheck, so it is left as it is", path));
  }
  read_lines();
  if (file_.is_empty()) file_.append(fmt::format("{}\n", kHeader));
}

void Journal::read_lines() {
  std::map<std::uint64_t, Shelf*> numbered;
  file_.for_each_line([&](const std::string& line, std::uint64_t offset) {
    std::string_view rest = line;
    if (rest.ends_with('\r')) rest.remove_suffix(1);
    if (rest == kHeader) {  // of another journal, if two were joined
      for (const auto& [number, shelf] : std::exchange(numbered, {})) shelf->number.reset();
      return;
    }
    const std::optional<std::uint64_t> number =
        rest.ends_with('}') && take(rest, kModel) ? take_number(rest) : std::nullopt;
    next_number_ = std::max(next_number_, number.value_or(0) + 1);
    if (number && take(rest, kText)) {
      (numbered[*number] = &shelves_[std::string(rest.substr(0, rest.size() - 1))])->number = number;
    } else if (number && numbered.contains(*number) && take(rest, kCase) &&
               rest.find(kThen) != std::string_view::npos) {
      const std::string_view job = rest.substr(0, rest.find(kThen));
      rest.remove_prefix(job.size() + kThen.size());
      numbered[*number]->results[std::string(job)] = {offset + (rest.data() - line.data()), rest.size() - 1};
      ++entries_;
    } else {
      ++damaged_;
    }
  });
}

// With the mutex locked.
Journal::Shelf& Journal::shelf_of(const std::shared_ptr<const Program>& program) {
  Shelf*& shelf = known_[program];
  if (shelf == nullptr) shelf = &shelves_[encode_program(*program)];
  return *shelf;
}

std::optional<CheckResult> Journal::find(const Job& job, bool with_traces) {
  std::unique_lock lock(mutex_);
  const auto& results = shelf_of(job.program).results;
  lock.unlock();
  const auto found = results.find(encode_job(job));
  if (found == results.end()) return std::nullopt;
  try {
    Finished stored = decode_finished(file_.read(found->second), job, with_traces);
    if (!stored.mistake) return std::move(stored.result);
  } catch (const std::runtime_error&) {  // it is not JSON, or a trace does not replay
  }
  ++damaged_;
  return std::nullopt;
}

void Journal::add(const Job& job, const Finished& finished) {
  const std::string result = finished.encoded.empty() ? encode_finished(finished, true) : finished.encoded;
  const std::scoped_lock lock(mutex_);
  Shelf& shelf = shelf_of(job.program);
  const std::uint64_t number = shelf.number ? *shelf.number : next_number_++;
  const std::string first =
      shelf.number ? "" : fmt::format("{}{}{}{}}}\n", kModel, number, kText, encode_program(*job.program));
  file_.append(
      fmt::format("{}{}{}{}{}{}{}}}\n", first, kModel, number, kCase, encode_job(job), kThen, result));
  shelf.number = number;
}

}  // namespace popcheck
