#pragma once

namespace popcheck::lsp {

/// Serves an editor on standard input and output. Returns the exit code, which is 0 only after `shutdown`.
int serve();

}  // namespace popcheck::lsp
