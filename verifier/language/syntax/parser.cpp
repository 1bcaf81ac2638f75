// Declarations and statements.
#include "language/syntax/parser.hpp"

#include <algorithm>

#include "language/syntax/property_parser.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using syntax::Declaration;
using syntax::Statement;

// In the order of Declaration::Kind.
const std::vector<std::string> kKeywords = {"import",   "param", "const",    "type",  "def",         "proc",
                                            "base",     "agent", "init",     "rule",  "transitions", "action",
                                            "property", "allow", "graph",    "pairs", "ghost",       "assume",
                                            "replace",  "fair",  "strongly", "fault"};

struct Unclosed : ModelError {
  using ModelError::ModelError;
};

class Parser : public PropertyParser {
 public:
  using PropertyParser::PropertyParser;

  syntax::File file() {
    syntax::File parsed;
    for (skip_semicolons(); peek().kind != Token::Kind::End && !findings().is_full(); skip_semicolons()) {
      const std::size_t start = place();
      const std::size_t errors = findings().errors.size();
      // A brace too few or too many leaves statements lying between declarations.
      const bool is_debris = std::exchange(is_damaged_, false) && !has_item(kKeywords, peek().text) &&
                             did_you_mean(peek().text, kKeywords).empty();
      const bool is_import = at("import") || peek(1).kind == Token::Kind::String;
      try {
        Declaration declared = declaration();
        end_of_line();
        parsed.declarations.push_back(std::move(declared));
      } catch (const ModelError& mistake) {
        findings().has_gap |= is_import;
        recover(mistake, start, [&](bool, int) { return begins_declaration(); });
        if (is_debris) findings().errors.resize(errors);
      }
    }
    findings().has_gap |= findings().is_full();
    parsed.enum_names = take_enum_names();
    parsed.names_id = has_word("id");
    return parsed;
  }

 private:
  void skip_semicolons() {
    while (at(";")) take();
  }

  // After a closing brace the next item may stand on the same line.
  void end_of_line() {
    if (!peek().starts_line && !findings().is_full() && !at(";") && !at("}") && previous().text != "}")
      expected("the end of the line");
  }

  // The keywords are not reserved, so this is a guess, for use after a mistake. A word that is nearly a
  // keyword counts at the very start of a line.
  bool begins_declaration() const {
    const Token& first = peek();
    const bool goes_on =
        peek(1).kind == Token::Kind::Word || peek(1).kind == Token::Kind::String || at("{", 1);
    if (!first.starts_line || first.kind != Token::Kind::Word || !goes_on) return false;
    return has_item(kKeywords, first.text) ||
           (first.at.offset > 0 && first.at.source->text[first.at.offset - 1] == '\n' &&
            first.text.size() > 3 && !did_you_mean(first.text, kKeywords).empty());
  }

  bool begins_item() const {
    if (at(";") || at("}")) return true;
    return peek().starts_line && peek().kind == Token::Kind::Word &&
           !is_one_of(peek().text, "else then and or implies where") &&
           (previous().kind == Token::Kind::String ||
            !is_one_of(previous().text, "and or not implies then else , ( [ |"));
  }

  // A mistake in an item costs only that item, unless the braces seem not to be closed.
  template <class Item>
  void braces(const Item& item) {
    const Location open = peek().at;
    expect("{");
    for (skip_semicolons(); !accept("}"); skip_semicolons()) {
      if (findings().is_full() || (is_damaged_ && (peek().kind == Token::Kind::End || begins_declaration())))
        return;
      if (peek().kind == Token::Kind::End) throw Unclosed(open, "this '{' is never closed");
      const std::size_t start = place();
      const Location first = peek().at;
      const bool may_declare = begins_declaration() && has_item(kKeywords, peek().text);
      try {
        item();
        end_of_line();
      } catch (const Unclosed&) {
        throw;
      } catch (const ModelError& mistake) {
        if (may_declare)
          throw Unclosed(open, "this '{' is never closed", first, "the next declaration seems to begin here");
        is_damaged_ = true;
        recover(mistake, start, [&](bool is_past, int braces) {
          return begins_declaration() || (is_past && braces == 0 && begins_item());
        });
      }
    }
  }

  Declaration declaration() {
    const Location start = peek().at;
    Declaration declared{.replaces = accept("replace"), .strongly = accept("strongly")};
    if (declared.strongly && !at("fair")) expect("fair");
    declared.fair = accept("fair");
    if (declared.fair && at("fault"))
      throw ModelError(peek().at, "a fault cannot be fair, since it need never happen");
    if (declared.fair && !at("action")) expect("action");
    const bool is_fault = at("fault");
    const auto index =
        std::ranges::find_if(kKeywords, [&](const auto& word) { return at(word); }) - kKeywords.begin();
    if (index > static_cast<int>(Declaration::Kind::Assume) && !is_fault)
      expected("a declaration", kKeywords);
    declared.kind = is_fault ? Declaration::Kind::Action : static_cast<Declaration::Kind>(index);
    declared.name.at = take().at;
    declaration_body(declared, is_fault);
    declared.at = since(start);
    return declared;
  }

  void declaration_body(Declaration& declared, bool is_fault) {
    using enum Declaration::Kind;
    const Declaration::Kind kind = declared.kind;
    if (kind != Import && kind != Base && kind != Agent && kind != Init && kind < Allow)
      declared.name = name("a name");
    if (kind == Rule || kind == Action || kind == Graph ||
        ((kind == Def || kind == Proc || kind == Property) && at("("))) {
      list("(", ")", [&] { declared.binders.push_back(binder()); });
    }
    switch (kind) {
      case Import:
        if (peek().kind != Token::Kind::String) expected("a file name in double quotes");
        declared.name = {std::string(peek().text), peek().at};
        take();
        break;
      case Param:
        if (accept(":")) declared.type = type();
        [[fallthrough]];
      case Const:
      case Graph:
      case Def: expect("="); [[fallthrough]];
      case Init: declared.operands.push_back(expression()); break;
      case Type:
        expect("=");
        declared.type = type();
        break;
      case Base:
      case Ghost:
      case Agent: braces([&] { declared.variables.push_back(variable()); }); break;
      case Rule:
        if (accept("both")) {
          expect("ways");
          declared.roles = Roles::BothWays;
        } else if (accept("ordered")) {
          declared.roles = Roles::Ordered;
        }
        if (at("when"))
          throw ModelError(peek().at, "only an action has 'when'; in a rule, use 'if' in the body");
        if (at("weight"))
          throw ModelError(peek().at,
                           "every rule runs at each meeting, so it has no weight; in its body, use 'either "
                           "weight 1 { ... } or weight 9 { }'");
        [[fallthrough]];
      case Proc: declared.body = block(); break;
      case Action:
        declared.weight = weight();
        if (accept("when")) declared.operands.push_back(expression());
        if (!declared.weight) declared.weight = weight();
        if (is_fault && !accept_words("at", "most")) expected("'at most' and how often the fault may happen");
        if (is_fault) declared.most = expression();
        if (!declared.weight) declared.weight = weight();
        if (at("at") && at("most", 1)) throw ModelError(peek().at, "only a 'fault' has 'at most'");
        declared.body = block();
        break;
      case Transitions: braces([&] { declared.transitions.push_back(transition()); }); break;
      case Property:
        expect(":");
        property(declared, [&] {
          return peek().kind == Token::Kind::End || at(";") ||
                 (peek().starts_line && has_item(kKeywords, peek().text));
        });
        break;
      case Assume: declared.operands.push_back(formula()); break;
      case Pairs: expect("ordered"); break;
      case Allow:
        expect("idle");
        do {
          declared.binders.push_back({name("the name of a rule or an action"), {}});
        } while (accept(","));
        break;
    }
  }

  syntax::Variable variable() {
    syntax::Variable declared{.fixed = !at(":", 1) && accept("fixed")};
    declared.binder.name = name("the name of a variable");
    expect(":");
    declared.binder.type = type();
    constexpr const char* kStart = "'=' and an initial value, or '= any'";
    if (peek().starts_line && !at("="))  // the next line is not to blame
      throw ModelError(since(declared.binder.name.at), fmt::format("expected {}, after this", kStart));
    if (!accept("=")) expected(kStart);
    if (accept_words("any", "of")) {
      declared.start = syntax::Variable::Start::AnyOf;
      declared.values = expressions("{", "}");
    } else if (accept("any")) {
      declared.start = syntax::Variable::Start::Any;
    } else {
      declared.values.push_back(expression());
    }
    return declared;
  }

  syntax::Transition transition() {
    syntax::Transition row;
    if (at("(") && at(",", 2))
      throw ModelError(peek().at, "write a transition without brackets, as in 'a, b -> c, d'");
    for (const std::string_view separator : {",", "->", ",", ""}) {
      row.states.push_back(disjunction());
      if (!separator.empty()) expect(separator);
    }
    if (accept("for")) row.binders = binders();
    if (accept("where")) row.condition = expression();
    // The next row may begin with a constant of that name, but then a comma or an operator follows.
    const bool is_operand =
        peek(1).kind == Token::Kind::Number ||
        (peek(1).kind == Token::Kind::Word && !at("and", 1) && !at("or", 1) && !at("in", 1) && !at("not", 1));
    if (follows("weight") || is_operand) row.weight = weight();
    return row;
  }

  std::optional<syntax::Expression> weight() {
    return accept("weight") ? std::optional(expression()) : std::nullopt;
  }

  Statement way() {
    std::optional<syntax::Expression> share = weight();
    Statement made = block();
    made.weight = std::move(share);
    return made;
  }

  Statement block() {
    Statement made{.at = peek().at};
    braces([&] { made.body.push_back(statement()); });
    return made;
  }

  // A word that is assigned to is a name, whatever else it could mean.
  bool keyword(std::string_view word) {
    const bool named = at("=", 1) || at("+=", 1) || at("-=", 1) || at(".", 1) || at("[", 1);
    return !named && accept(word);
  }

  Statement statement() {
    using enum Statement::Kind;
    const Override nesting = nested();
    Statement made;
    const Location start = peek().at;
    if (keyword("let")) {
      made.kind = Let;
      made.name = name("a name");
      expect("=");
      made.operands.push_back(expression());
    } else if (keyword("if") || keyword("while")) {
      made.kind = previous().text == "if" ? If : While;
      made.operands.push_back(expression());
      made.body.push_back(block());
      if (made.kind == If && accept("else")) made.body.push_back(at("if") ? statement() : block());
    } else if (keyword("for") || keyword("choose")) {
      made.kind = previous().text == "for" ? For : Choose;
      made.binders = binders();
      if (made.kind == Choose && accept("where")) made.operands.push_back(expression());
      made.body.push_back(made.kind == Choose ? way() : block());
    } else if (keyword("either")) {
      made.kind = Either;
      made.body.push_back(way());
      if (!at("or")) expect("or");
      while (accept("or")) made.body.push_back(way());
    } else if (keyword("return")) {
      made.kind = Return;
    } else if (keyword("assert")) {
      made.kind = Assert;
      made.operands.push_back(expression());
    } else {
      made = assignment_or_call();
    }
    made.at = since(start);
    return made;
  }

  Statement assignment_or_call() {
    if (peek().kind != Token::Kind::Word && !at("(")) expected("a statement");
    syntax::Expression first = sum();
    if (follows("=") || follows("+=") || follows("-=")) {
      const Token& sign = take();
      Statement made{.kind = Statement::Kind::Assign, .name = {std::string(sign.text), sign.at}};
      made.operands.push_back(std::move(first));
      made.operands.push_back(expression());
      return made;
    }
    if (first.kind == syntax::Expression::Kind::Call)
      return {.kind = Statement::Kind::Call, .name = first.name, .operands = std::move(first.operands)};
    const std::string hint =
        did_you_mean(first.at.text(), {"let", "if", "while", "for", "choose", "either", "return", "assert"});
    if (!hint.empty()) throw ModelError(first.at, "expected a statement" + hint);
    expected("'=', '+=' or '-='");
  }

  bool is_damaged_ = false;  // an item of the last declaration had a mistake
};

}  // namespace

const std::vector<std::string>& declaration_keywords() { return kKeywords; }

syntax::File parse_file(const Source& source, Findings& findings) { return Parser(source, findings).file(); }

void parse_property(const Source& source, Findings& findings, Declaration& declared) {
  PropertyParser(source, findings).whole_property(declared);
}

syntax::Expression parse_expression(const Source& source, Findings& findings) {
  return ExpressionParser(source, findings).whole_expression();
}

}  // namespace popcheck
