#include "model/scope.hpp"

#include <set>

#include <fmt/format.h>

namespace popcheck {
namespace {

using Declared = syntax::Declaration::Kind;

// A built-in function is known by its bracket, so an enum may use its name.
void reject_built_in(const syntax::Name& name, bool is_enum_name) {
  static const std::set<std::string> kFunctions = {"min", "max", "abs", "now", "next", "meets", "took"};
  if (is_built_in_value(name.text) || (!is_enum_name && kFunctions.contains(name.text))) {
    throw ModelError(name.at, fmt::format("'{}' is built in; choose another name", name.text));
  }
}

}  // namespace

bool is_built_in_value(const std::string& name) {
  static const std::set<std::string> kValues = {"n",     "mobiles", "cv_min", "cv_max",  "true",   "false",
                                                "never", "base",    "any",    "meeting", "changed"};
  return kValues.contains(name);
}

Globals::Globals(Model& model) {
  for (const syntax::Declaration& declared : model.program->declarations) {
    const std::string& name = declared.name.text;
    const Declared kind =
        declared.kind == Declared::Param || declared.kind == Declared::Const ? Declared::Def : declared.kind;
    if (kind == Declared::Def) reject_built_in(declared.name, false);
    const bool quantifier = name == "count" || name == "all" || name == "some" || name == "sum";
    if ((kind == Declared::Type && (name == "bool" || name == "int" || name == "stamp")) ||
        (kind == Declared::Property && name == kNoErrors) ||
        (quantifier && (kind == Declared::Proc || (kind == Declared::Def && !declared.binders.empty())))) {
      throw ModelError(declared.name.at, fmt::format("'{}' is built in; choose another name", name));
    }
    if (kind == Declared::Action) action_numbers_.emplace(name, static_cast<int>(action_numbers_.size()));
    declarations_.emplace(std::pair(kind, name), &declared);
  }
  for (const syntax::Name& name : model.program->enum_names) {
    reject_built_in(name, true);
    if (const syntax::Declaration* other = find(Declared::Def, name.text)) {
      throw ModelError(name.at,
                       fmt::format("the enum name '{}' clashes with a param, const or def", name.text),
                       other->name.at, "which is declared here");
    }
    if (enum_values_.emplace(name.text, static_cast<Value>(enum_values_.size())).second) {
      model.enum_names.push_back(name.text);
    }
  }
}

const syntax::Declaration* Globals::find(Declared kind, const std::string& name) const {
  const auto found = declarations_.find({kind, name});
  return found == declarations_.end() ? nullptr : found->second;
}

std::vector<std::string> Globals::names(Declared kind) const {
  std::vector<std::string> found;
  for (const auto& [key, declared] : declarations_) {
    if (key.first == kind) found.push_back(key.second);
  }
  return found;
}

std::optional<Value> Globals::enum_value(const std::string& name) const {
  const auto found = enum_values_.find(name);
  return found == enum_values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> Globals::action_number(const std::string& name) const {
  const auto found = action_numbers_.find(name);
  return found == action_numbers_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace popcheck
