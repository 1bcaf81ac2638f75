#include "language/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"

namespace popcheck {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// clang-format off
// What people paste from papers.
constexpr auto kSynonyms = std::to_array<Spelling>({
    {"∧", "and"}, {"∨", "or"}, {"¬", "not"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="}, {"←", "="}, {"→", "->"},
    {"∈", "in"}, {"⇒", "implies"}, {"−", "-"}, {"×", "*"}, {"·", "*"}});

// What people bring from other languages and from logic, and what only looks like a symbol of ours.
constexpr auto kMistakes = std::to_array<Spelling>({
    {"&&", "and"}, {"||", "or"}, {":=", "="}, {"=>", "implies"}, {"++", "+= 1"}, {"!", "not"}, {"&", "and"},
    {"#", "//"}, {"“", "\""}, {"∣", "|"}, {"–", "-"}, {"∀", "all(x | ...)"}, {"∃", "some(x | ...)"},
    {"□", "always"}, {"◇", "eventually"}, {"'", "\""}});
// clang-format on

constexpr auto kSpaces = std::to_array<std::string_view>({" ", "\t", "\f", "\u00A0", "\u2009", "\u202F"});
constexpr auto kDigraphs = std::to_array<std::string_view>({"==", "!=", "<=", ">=", "+=", "-=", "->", ".."});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
 public:
  Lexer(const Source& source, Findings& findings)
      : source_(source), rest_(source.text), findings_(findings) {}

  std::vector<Token> run() {
    while (!rest_.empty() && !findings_.is_full()) {
      if (!skip_blank()) read_token();
    }
    // An error at the end of the file is shown after the last token, where there is a line to show.
    const std::uint32_t end = tokens_.empty() ? 0 : tokens_.back().at.offset + tokens_.back().at.length;
    tokens_.push_back({Token::Kind::End, "", {&source_, end, 0}, true});
    return std::move(tokens_);
  }

 private:
  Location here(std::size_t length) const {
    return {&source_, static_cast<std::uint32_t>(source_.text.size() - rest_.size()),
            static_cast<std::uint32_t>(length)};
  }

  bool skip(std::size_t length) {
    starts_line_ |= rest_.substr(0, length).find('\n') != std::string_view::npos;
    rest_.remove_prefix(std::min(length, rest_.size()));
    return true;
  }

  bool skip_blank() {
    if (rest_[0] == '\n') return skip(1);
    if (rest_.starts_with("//")) {
      const std::size_t length = std::min(rest_.find('\n'), rest_.size());
      try {
        reject_hidden_code(here(length));
      } catch (const ModelError& mistake) {
        findings_.add(mistake);
        findings_.has_gap = true;
      }
      return skip(length);
    }
    if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) {
        reject(2, "this comment is never closed with '*/'");
        findings_.has_gap = true;
        return skip(rest_.size());
      }
      if (const std::size_t inner = rest_.substr(0, end).find("/*", 2); inner != std::string_view::npos) {
        findings_.warnings.push_back(
            {here(2),
             "this comment has another '/*' in it, and hides all that lies between; is a '*/' missing?"});
      }
      return skip(end + 2);
    }
    const auto* space =
        std::ranges::find_if(kSpaces, [&](std::string_view s) { return rest_.starts_with(s); });
    return space != kSpaces.end() && skip(space->size());
  }

  void emit(Token::Kind kind, std::size_t length, std::string_view text) {
    tokens_.push_back({kind, text, here(length), std::exchange(starts_line_, false)});
    rest_.remove_prefix(length);
  }

  // What is left of its line would mostly repeat the mistake, as a closing quote would.
  void reject(std::size_t length, const std::string& message) {
    if (last_mistake_line_ != here(0).line()) findings_.add(ModelError(here(length), message));
    last_mistake_line_ = here(0).line();
    emit(Token::Kind::Mistake, length, "");
  }

  void read_token() {
    if (is_letter(rest_[0]) || is_digit(rest_[0])) {
      std::size_t length = 1;
      while (length < rest_.size() && (is_letter(rest_[length]) || is_digit(rest_[length]))) ++length;
      return emit(is_digit(rest_[0]) ? Token::Kind::Number : Token::Kind::Word, length,
                  rest_.substr(0, length));
    }
    if (rest_[0] == '"') {
      const std::size_t end = rest_.find_first_of("\"\n", 1);
      if (end == std::string_view::npos || rest_[end] != '"')
        return reject(1, "this string is not closed on its line");
      return emit(Token::Kind::String, end + 1, rest_.substr(1, end - 1));
    }
    read_symbol();
  }

  void read_symbol() {
    for (const std::string_view digraph : kDigraphs) {
      if (rest_.starts_with(digraph)) return emit(Token::Kind::Symbol, 2, digraph);
    }
    for (const auto& [written, meant] : kSynonyms) {
      if (!rest_.starts_with(written)) continue;
      return emit(is_letter(meant[0]) ? Token::Kind::Word : Token::Kind::Symbol, written.size(), meant);
    }
    for (const auto& [written, meant] : kMistakes) {
      if (!rest_.starts_with(written)) continue;
      return reject(written.size(), fmt::format("unexpected '{}'; did you mean '{}'?", written, meant));
    }
    if (std::string_view("+-*/%^<>=(){}[],;:.|").find(rest_[0]) != std::string_view::npos)
      return emit(Token::Kind::Symbol, 1, rest_.substr(0, 1));
    const std::optional<Character> found = first_character(rest_);
    if (!found) return reject(1, "this byte is not UTF-8; save the file as UTF-8");
    reject(found->bytes, "unexpected character " + name_character(rest_));
  }

  const Source& source_;
  std::string_view rest_;
  Findings& findings_;
  std::vector<Token> tokens_;
  bool starts_line_ = true;
  int last_mistake_line_ = 0;
};

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

std::vector<Token> tokenize(const Source& source, Findings& findings) {
  return Lexer(source, findings).run();
}

}  // namespace popcheck
