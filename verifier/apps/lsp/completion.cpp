// What is being typed has seldom been parsed, so this reads the tokens before the cursor.
#include "apps/lsp/completion.hpp"

#include <nlohmann/json.hpp>

#include "language/syntax/lexer.hpp"
#include "language/syntax/parser.hpp"
#include "language/typed/resolver.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace popcheck::lsp {
namespace {

// As the protocol numbers them.
enum class Item {
  Function = 3,
  Field = 5,
  Variable = 6,
  Class = 7,
  Keyword = 14,
  EnumMember = 20,
  Constant = 21
};

constexpr std::string_view kInnerWords =
    "always and any array assert bool both bounded choose count all some sum either else eventually every "
    "fixed for "
    "idle if iff implies in int leadsto least let most at not of or ordered reachable record return stamp "
    "step "
    "steps then until ways weight when where while";

class Offer {
 public:
  Offer(const Program& program, const Names& names) : program_(program), names_(names) {}

  // Both take tokens of one declaration.

  void members(std::span<const Token> owner) {
    if (!owner.empty() && owner.back().text == "base") return variables(Declared::Base);
    if (!owner.empty() && owner.back().text == "ghost" && program_.has(Declared::Ghost))
      return variables(Declared::Ghost);
    const Type* type = type_of(owner);
    if (type == nullptr || type->kind == Type::Kind::Agent) return variables(Declared::Agent);
    for (std::size_t i = 0; i < type->fields.size(); ++i)
      add(type->fields[i], Item::Field, show_type(*type->parts[i], program_.enum_names));
  }

  void everything(std::span<const Token> before) {
    for (const auto& [key, declared] : program_.by_name) {
      const bool is_value = declared->kind == Declared::Param || declared->kind == Declared::Const;
      add(declared->name,
          is_value ? Item::Constant : (key.first == Declared::Type ? Item::Class : Item::Function));
    }
    for (const auto& [word, symbol] : program_.enum_symbols) add(*symbol.name, Item::EnumMember);
    variables(Declared::Ghost);
    const std::string_view keyword = before.empty() ? "" : before[0].text;
    if (keyword == "agent" || keyword == "transitions" || keyword == "allow") variables(Declared::Agent);
    if (keyword == "base") variables(Declared::Base);
    for (const std::string& word : built_in_names()) add(word, Item::Function, "built-in");
    for (const std::string& word : declaration_keywords()) add(word, Item::Keyword);
    for (const std::string& word : split(kInnerWords, ' ')) add(word, Item::Keyword);
    // Any other word of the declaration in hand is one of its own names.
    for (std::size_t i = 1; i < before.size(); ++i) {
      if (before[i].kind == Token::Kind::Word && before[i - 1].text != ".")
        add(std::string(before[i].text), Item::Variable);
    }
  }

  Json items = Json::array();

 private:
  // By the last name in it, as this declaration has it; or else as any does. Null may well be an agent.
  const Type* type_of(std::span<const Token> owner, int brackets = 0) const {
    constexpr int kMostBrackets = 32;
    if (owner.empty() || brackets > kMostBrackets) return nullptr;
    if (const std::string_view closing = owner.back().text; closing == "]" || closing == ")") {
      std::size_t opening = owner.size() - 1;
      for (int depth = 1; depth > 0 && opening > 0;) {
        const std::string_view text = owner[--opening].text;
        depth += (text == "]" || text == ")" ? 1 : 0) - (text == "[" || text == "(" ? 1 : 0);
      }
      const Type* whole = type_of(owner.first(opening), brackets + 1);
      return closing == "]" && whole != nullptr && whole->kind == Type::Kind::Array ? whole->parts[1] : whole;
    }
    const Token& name = owner.back();
    const bool is_member = owner.size() > 1 && owner.end()[-2].text == ".";
    for (std::size_t i = 0; !is_member && i + 2 < owner.size(); ++i) {
      const syntax::Declaration* stated = program_.find(Declared::Type, std::string(owner[i + 2].text));
      if (owner[i].text == name.text && owner[i + 1].text == ":" && stated != nullptr)
        return stated->resolved;
    }
    const syntax::Declaration* top =
        is_member ? nullptr : program_.find(Declared::Def, std::string(name.text));
    const Type* found = top != nullptr ? top->resolved : nullptr;
    for (const Mention& one : names_.mentions()) {
      if (one.type == nullptr || one.at.text() != name.text) continue;
      const bool is_near = one.at.source == name.at.source && owner[0].at.offset <= one.at.offset &&
                           one.at.offset <= name.at.offset;
      if (is_near || (found == nullptr &&
                      (is_member || program_.find_variable(Declared::Ghost, std::string(name.text)))))
        found = one.type;
    }
    return found;
  }

  void variables(Declared role) {
    for (const syntax::Variable* variable : program_.variables(role)) add(variable->binder.name, Item::Field);
    if (role != Declared::Ghost) add("cv", Item::Field, "its cover time");
    if (role == Declared::Agent) add("id", Item::Field, "its number, from 0");
  }

  void add(const syntax::Name& name, Item kind) {
    const Mention mention{name.at, name.at};
    add(name.text, kind, names_.heading(mention), names_.comment(mention));
  }

  void add(const std::string& label, Item kind, const std::string& detail = "",
           const std::string& comment = "") {
    if (!labels_.insert(label).second) return;
    Json& item = items.emplace_back(Json{{"label", label}, {"kind", kind}});
    if (!detail.empty()) item["detail"] = detail;
    if (!comment.empty()) item["documentation"] = comment;
  }

  const Program& program_;
  const Names& names_;
  std::set<std::string> labels_;
};

// The keywords are not reserved, but a name of that spelling has no word or brace after it.
std::span<const Token> last_declaration(std::span<const Token> tokens) {
  for (std::size_t i = tokens.size(); i-- > 0;) {
    const bool goes_on = i + 1 == tokens.size() || tokens[i + 1].kind == Token::Kind::Word ||
                         is_one_of(tokens[i + 1].text, "{ (");
    if (tokens[i].starts_line && goes_on && has_item(declaration_keywords(), tokens[i].text))
      return tokens.subspan(i);
  }
  return tokens;
}

}  // namespace

Json completions(const Program& program, const Names& names, const Source& source, std::uint32_t cursor) {
  Findings ignored;
  const std::vector<Token> tokens = tokenize(source, ignored);
  std::span before(tokens.begin(), std::ranges::partition_point(tokens, [&](const Token& token) {
                     return token.kind != Token::Kind::End && token.at.offset < cursor;
                   }));
  const std::uint32_t end = before.empty() ? 0 : before.back().at.offset + before.back().at.length;
  const std::string_view gap = std::string_view(source.text).substr(end, cursor - std::min(end, cursor));
  const bool is_in_comment = gap.substr(gap.rfind('\n') + 1).find("//") != std::string_view::npos ||
                             gap.rfind("/*") + 1 > gap.rfind("*/") + 1 ||
                             (!before.empty() && before.back().at.text() == "/*");  // which is never closed
  if (!before.empty() && end >= cursor && before.back().kind == Token::Kind::Word)
    before = before.first(before.size() - 1);
  const bool is_in_range = !before.empty() && before.back().text == ".." && end == cursor;
  const bool is_in_path = std::ranges::any_of(before, [&](const Token& one) {
    return one.at.text().starts_with('"') && one.at.line() == Location{&source, cursor}.line();
  });
  if (is_in_comment || is_in_range || is_in_path) return Json::array();
  before = last_declaration(before);
  Offer offer(program, names);
  if (before.empty() || before.back().text != ".") {
    offer.everything(before);
  } else if (before.size() == 1 || before.end()[-2].kind != Token::Kind::Number) {
    offer.members(before.first(before.size() - 1));
  }
  return std::move(offer.items);
}

}  // namespace popcheck::lsp
