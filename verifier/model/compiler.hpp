// From a program's declarations to a model. The checker does what is inside each.
#pragma once

#include <array>

#include "model/checker.hpp"
#include "model/graph.hpp"

namespace popcheck {

class Compiler {
 public:
  Compiler(Model& model, const Extras& extras)
      : model_(model), extras_(extras), build_(model), globals_(model), check_(model, build_, globals_) {}

  void run();

 private:
  const std::vector<syntax::Declaration>& declarations() const { return model_.program->declarations; }
  void check_parameter_names() const;
  void add(const syntax::Declaration& declared);
  void note_usage();

  // In compile_variables.cpp.
  std::vector<const syntax::Variable*> variables(bool of_base) const;
  void add_slots(Role& role, const std::string& name, const Type* type, const syntax::Variable& variable);
  void lay_out(bool of_base);
  const Node* any_value(const Operand& target, const Location& at);
  void initial_values(bool of_base);

  // In compile_steps.cpp.
  void add_graph(const syntax::Declaration& declared);
  bool participant(const syntax::Binder& binder, int slot);
  Rule rule(const syntax::Declaration& declared);
  void add_rule(Rule made);
  void add_transitions(const syntax::Declaration& declared);
  std::vector<Parameter> parameters(const std::vector<syntax::Binder>& binders);
  void add_action(const syntax::Declaration& declared);
  void allow_idle(const syntax::Declaration& declared);

  // In compile_properties.cpp.
  void add_init(const syntax::Expression& written);
  void add_convergence();
  Property given_condition(const std::string& option, const std::string& text, Form form);
  Property property(const syntax::Declaration& declared);
  Formula formula(const Source& text);
  void find_premises();

  Model& model_;
  const Extras& extras_;
  Builder build_;
  Globals globals_;
  Checker check_;
  std::map<std::string, Node*> tables_;
  std::array<GraphCondition, 2> graph_;
};

}  // namespace popcheck
