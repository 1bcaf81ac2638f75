// Reading JSON that a user may have edited.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "check/words.hpp"
#include "support/lists.hpp"

namespace popcheck {

/// In linear time, and within the limits. `name` stands for the text in errors.
nlohmann::json parse_json(const std::string& text, const std::string& name);

/// A value in a document. What is not as expected is an InputError that says where it stands.
class Item {
 public:
  /// Both must outlive it, and its parts.
  Item(const nlohmann::json& document, const std::string& name)
      : json_(&document), document_(&document), name_(&name) {}

  const nlohmann::json& json() const { return *json_; }
  std::string path() const;
  [[noreturn]] void fail(std::string_view problem) const;

  /// Nothing for null too.
  std::optional<Item> find(const std::string& key) const;
  Item operator[](const std::string& key) const;
  std::vector<Item> list(std::optional<std::size_t> size = std::nullopt) const;

  bool is_value() const;
  int integer(int low = 0, int high = std::numeric_limits<int>::max()) const;
  std::string text() const;
  bool flag() const;
  std::vector<std::string> texts() const { return mapped(list(), &Item::text); }

  template <class Enum>
  Enum choice() const {
    return parse_word<Enum>(text(), has_item(words_for(Enum()), text()) ? "" : path());
  }

 private:
  Item part(const nlohmann::json& json) const;

  const nlohmann::json* json_;
  const nlohmann::json* document_;
  const std::string* name_;
};

/// The inverse of add_system(), for a document of a version that is known.
System read_system(const Item& root);

}  // namespace popcheck
