#include <future>

#include <nlohmann/json.hpp>

#include "apps/cli/signals.hpp"
#include "apps/mpi/messages.hpp"
#include "output/formats/job_json.hpp"
#include "support/budget.hpp"
#include "support/limits.hpp"

namespace popcheck::mpi {
namespace {

template <class T>
std::optional<T> value_of(const nlohmann::json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

class Worker {
 public:
  explicit Worker(Share share) : share_(share) {}

  // Returns false when it is dismissed.
  bool obey(Message message) {
    switch (message.tag) {
      case Tag::Limits: set_limits(nlohmann::json::parse(message.text)); break;
      case Tag::Program:
        program_text_ = std::move(message.text);
        program_ = nullptr;
        break;
      case Tag::Job: send(run_while_listening(message.text)); break;
      default: break;
    }
    return message.tag != Tag::End;
  }

 private:
  void set_limits(const nlohmann::json& json) {
    const int threads = json.at("threads");
    budget_.emplace(Budget::Settings{.threads = threads > 0 ? threads : share_.threads,
                                     .memory = value_of<std::uint64_t>(json.at("memory")),
                                     .seconds = value_of<double>(json.at("seconds")),
                                     .sharers = share_.ranks_here,
                                     .interrupt = &cli::interrupted()});
    case_seconds_ = value_of<double>(json.at("case_seconds"));
    sends_traces_ = json.at("traces");
  }

  Message run(const std::string& text) try {
    if (!program_) program_ = decode_program(program_text_);
    const Job job = decode_job(text, program_);
    std::optional<Finished> finished;
    budget_->spend([&] { limits::attempt([&] { finished = run_job(job, *budget_, case_seconds_); }); });
    if (!finished) return {kFirstRank, Tag::NoResult};
    return {kFirstRank, Tag::Result, encode_finished(*finished, sends_traces_)};
  } catch (const InputError& error) {
    return {kFirstRank, Tag::Error, error.diagnostic().message};
  } catch (const std::exception& error) {
    return {kFirstRank, Tag::Failure, error.what()};
  }

  // Nothing but Stop is sent to a rank that has a job.
  Message run_while_listening(const std::string& text) {
    std::future<Message> answer = std::async(std::launch::async, [&] { return run(text); });
    while (answer.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (poll()) budget_->abandon();
    }
    return answer.get();
  }

  Share share_;
  std::optional<Budget> budget_;
  std::optional<double> case_seconds_;
  bool sends_traces_ = false;
  std::string program_text_;
  std::shared_ptr<const Program> program_;
};

}  // namespace

void work(Share share) {
  Worker worker(share);
  for (bool goes_on = true; goes_on;) {
    std::optional<Message> message;
    for (Backoff backoff(std::chrono::milliseconds(10)); !(message = poll());) backoff.sleep();
    goes_on = worker.obey(std::move(*message));
  }
}

}  // namespace popcheck::mpi
