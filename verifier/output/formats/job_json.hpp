// Jobs and their results as JSON on one line, for the journal and for other processes.
#pragma once

#include <string>

#include "analyses/studies/job.hpp"

namespace popcheck {

/// The text of the model and its imports, and which build of popcheck this is.
std::string encode_program(const Program& program);
/// Throws InputError if it is from another build.
std::shared_ptr<const Program> decode_program(const std::string& text);

/// All but its program. Jobs that may have different results have different texts.
std::string encode_job(const Job& job);
Job decode_job(const std::string& text, std::shared_ptr<const Program> program);

/// Members of an object. A tab comes before the traces, so that they are parsed only if wanted.
std::string encode_finished(const Finished& finished, bool with_traces);
/// Traces are replayed. Throws InputError or Rejection if the text is damaged.
Finished decode_finished(std::string text, const Job& job, bool with_traces);

}  // namespace popcheck
