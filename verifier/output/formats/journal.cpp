// An entry is found by the whole text of its model and its options, and by no digest of them, so a stale one
// cannot be taken for a fresh one.
#include "output/formats/journal.hpp"

#include <charconv>

#include <boost/crc.hpp>

#include "output/formats/job_json.hpp"

namespace popcheck {
namespace {

constexpr std::string_view kHeader = R"({"popcheck_journal":1})";

// A line is {"model":NUMBER,<tab>BODY,<tab>"crc":"CHECKSUM"}, and its body is "text":PROGRAM, or "tried":JOB,
// or "case":JOB,<tab>"memory":BYTES,RESULT.
constexpr std::string_view kModel = R"({"model":)";
constexpr std::string_view kText = R"("text":)";
constexpr std::string_view kTried = R"("tried":)";
constexpr std::string_view kCase = R"("case":)";
constexpr std::string_view kMemory = ",\t\"memory\":";
constexpr std::string_view kThen = ",\t";

// That of a case goes on from that of its model, so it is wrong under any other model.
std::uint32_t checksum(std::string_view body, std::uint32_t from = 0) {
  boost::crc_32_type crc(from);
  crc.process_bytes(body.data(), body.size());
  return crc.checksum();
}

std::string line_end(std::uint32_t sum) { return fmt::format(",\t\"crc\":\"{:08x}\"}}", sum); }

std::string line_of(std::uint64_t number, std::string_view body, std::uint32_t from = 0) {
  return fmt::format("{}{}{}{}{}\n", kModel, number, kThen, body, line_end(checksum(body, from)));
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(rest - text.data());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

// Each has its own counterexample, just replayed, unless its form or the memory limit left it none.
bool shows_its_violations(const CheckResult& result, const Job& job) {
  return std::ranges::all_of(result.properties, [&](const PropertyResult& property) {
    if (property.verdict != Verdict::Violated || property.form == Form::Reachable) return true;
    if (!property.evidence) return !result.limits.empty() || job.is_impossibility;
    const Trace& trace = property.evidence->trace();
    return trace.claim == Claim::Violation && (job.is_impossibility || trace.property == property.name);
  });
}

}  // namespace

Journal::Journal(const std::string& path) : file_(path) {
  const std::string head = file_.read({0, kHeader.size() + 1});
  // Its first line may itself have been cut off.
  if (!(std::string(kHeader) + '\n').starts_with(head) && head != std::string(kHeader) + '\r') {
    throw InputError(
        head.starts_with(kJournalMark)
            ? fmt::format("'{}' is a journal of a later format than version 1, which this popcheck reads",
                          path)
            : fmt::format("'{}' is no journal of popcheck, so it is left as it is", path));
  }
  read_lines();
  if (file_.was_empty()) file_.append(fmt::format("{}\n", kHeader));
}

void Journal::read_lines() {
  // Where journals were joined, a number may come to stand for another model.
  std::map<std::uint64_t, Shelf*> numbered;
  file_.for_each_line([&](const std::string& line, std::uint64_t offset) {
    std::string_view rest = line;
    if (rest.ends_with('\r')) rest.remove_suffix(1);
    if (rest == kHeader) return;
    const std::optional<std::uint64_t> number = take(rest, kModel) ? take_number(rest) : std::nullopt;
    if (!number || !take(rest, kThen)) return void(++damaged_);
    std::string_view body = rest.substr(0, rest.rfind(kThen));
    const std::string_view end = rest.substr(body.size());
    if (body.starts_with(kText)) {
      if (end != line_end(checksum(body))) return void(++damaged_);
      numbered[*number] = &shelf_of(body.substr(kText.size()));
      return;
    }
    const auto found = numbered.find(*number);
    if (found == numbered.end() || end != line_end(checksum(body, found->second->checksum)))
      return void(++damaged_);
    if (take(body, kTried)) return void(++found->second->tries[std::string(body)]);
    const std::string_view job = take(body, kCase) ? body.substr(0, body.find(kThen)) : "";
    const std::optional<std::uint64_t> memory =
        take(body, job) && take(body, kMemory) ? take_number(body) : std::nullopt;
    if (!memory || !take(body, ",")) return void(++damaged_);
    found->second->results[std::string(job)] = {{offset + (body.data() - line.data()), body.size()}, *memory};
    ++entries_;
  });
  for (const auto& [number, shelf] : numbered) {
    shelf->number = number;
    next_number_ = number + 1;
  }
}

Journal::Shelf& Journal::shelf_of(std::string_view text) {
  const auto [place, is_new] = shelves_.try_emplace(std::string(text));
  if (is_new) place->second.checksum = checksum(fmt::format("{}{}", kText, text));
  return place->second;
}

// With the mutex locked.
Journal::Shelf& Journal::shelf_of(const std::shared_ptr<const Program>& program) {
  Shelf*& shelf = known_[program];
  if (shelf == nullptr) shelf = &shelf_of(encode_program(*program));
  return *shelf;
}

Store::Known Journal::find(const Job& job) {
  std::unique_lock lock(mutex_);
  const Shelf& shelf = shelf_of(job.program);
  lock.unlock();
  const std::string key = encode_job(job);
  Known known{.tries = shelf.tries.contains(key) ? shelf.tries.at(key) : 0};
  const auto found = shelf.results.find(key);
  if (found == shelf.results.end()) return known;
  try {
    CheckResult result = decode_finished(file_.read(found->second.place), job, true).result;
    if (shows_its_violations(result, job)) known.result = std::move(result);
    known.memory = found->second.memory;
  } catch (const std::runtime_error&) {  // it is not JSON, or a trace does not replay
    ++damaged_;
  }
  return known;
}

void Journal::add(const Job& job, const Finished& finished, std::uint64_t memory) {
  const std::string result = finished.encoded.empty() ? encode_finished(finished, true) : finished.encoded;
  append(job, fmt::format("{}{}{}{},{}", kCase, encode_job(job), kMemory, memory, result));
}

void Journal::add_try(const Job& job) { append(job, fmt::format("{}{}", kTried, encode_job(job))); }

void Journal::append(const Job& job, const std::string& body) {
  const std::scoped_lock lock(mutex_);
  Shelf& shelf = shelf_of(job.program);
  const std::uint64_t number = shelf.number ? *shelf.number : next_number_++;
  const std::string first =
      shelf.number ? "" : line_of(number, fmt::format("{}{}", kText, encode_program(*job.program)));
  file_.append(first + line_of(number, body, shelf.checksum));
  shelf.number = number;
}

}  // namespace popcheck
