#include "apps/lsp/outline.hpp"

#include <nlohmann/json.hpp>

#include "apps/lsp/places.hpp"
#include "language/syntax/parser.hpp"

namespace popcheck::lsp {
namespace {

// As the protocol numbers them.
enum class Shown {
  Module = 2,
  Class = 5,
  Method = 6,
  Property = 7,
  Field = 8,
  Function = 12,
  Constant = 14,
  Boolean = 17,
  Struct = 23,
  Event = 24
};

Shown shown_as(syntax::Declaration::Kind kind) {
  using enum syntax::Declaration::Kind;
  switch (kind) {
    case Import: return Shown::Module;
    case Param:
    case Const: return Shown::Constant;
    case Type: return Shown::Class;
    case Def:
    case Proc: return Shown::Function;
    case Base:
    case Agent:
    case Ghost: return Shown::Struct;
    case Rule:
    case Transitions: return Shown::Method;
    case Action: return Shown::Event;
    case Property: return Shown::Property;
    default: return Shown::Boolean;
  }
}

Json symbol(std::string_view name, std::string_view detail, Shown kind, const Location& whole,
            const Location& at) {
  return {{"name", name},
          {"detail", detail},
          {"kind", kind},
          {"range", range_of(whole)},
          {"selectionRange", range_of(at)}};
}

}  // namespace

Json outline_of(const Source& source) {
  Findings ignored;
  Json all = Json::array();
  for (const syntax::Declaration& declared : parse_file(source, ignored).declarations) {
    const std::string_view keyword = declared.most ? "fault" : keyword_of(declared.kind);
    const bool has_name = declared.name.text.find_first_not_of(" \t") != std::string::npos;
    Json& one = all.emplace_back(symbol(has_name ? declared.name.text : keyword, has_name ? keyword : "",
                                        shown_as(declared.kind), declared.at, declared.name.at));
    for (const syntax::Variable& variable : declared.variables) {
      const auto& [name, type] = variable.binder;
      one["children"].push_back(
          symbol(name.text, type.at.text(), Shown::Field, name.at.through(type.at), name.at));
    }
  }
  return all;
}

Json flat_outline(const Json& outline, const std::string& uri) {
  Json all = Json::array();
  const auto add = [&](const Json& one) -> Json& {
    return all.emplace_back(Json{
        {"name", one["name"]}, {"kind", one["kind"]}, {"location", {{"uri", uri}, {"range", one["range"]}}}});
  };
  for (const Json& one : outline) {
    add(one);
    for (const Json& child : one.value("children", Json::array())) add(child)["containerName"] = one["name"];
  }
  return all;
}

}  // namespace popcheck::lsp
