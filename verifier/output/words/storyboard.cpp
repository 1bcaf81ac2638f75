#include "output/words/storyboard.hpp"

#include "analyses/studies/impossibility.hpp"
#include "output/words/story.hpp"

namespace popcheck {
namespace {

using enum Picture::Tone;

// Only the changes are kept, so a long trace of many agents stays small.
void add_variables(Picture& picture, Viewer& viewer) {
  const Model& model = picture.evidence->model();
  const Trace& trace = picture.evidence->trace();
  std::vector<Picture::Variable> variables;
  for (const Viewer::Item& item : viewer.items()) {
    Picture::Variable& made = variables.emplace_back(Picture::Variable{item.name, item.formula != nullptr});
    const bool is_named = item.type->kind == Type::Kind::Bool || item.type->kind == Type::Kind::Enum;
    for (std::uint64_t i = 0; is_named && i < item.type->size(); ++i)
      made.names.push_back(model.show(item.type->at(i), *item.type));
  }
  Viewer::Values before;
  for (std::size_t taken = 0; taken <= trace.steps.size() && !trace.at(taken).empty(); ++taken) {
    Viewer::Values now = viewer.values(trace.at(taken));
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (taken == 0 || now[i] != before[i]) variables[i].runs.emplace_back(taken, viewer.show(i, now[i]));
    }
    before = std::move(now);
  }
  picture.lanes.resize(model.agents());
  for (std::size_t i = 0; const Viewer::Item& item : viewer.items())
    (item.agent < 0 ? picture.shown : picture.lanes[item.agent].variables)
        .push_back(std::move(variables[i++]));
}

// The last is the one that matters most.
std::vector<Picture::Mark> marks_of(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  const Moral& moral = evidence.moral();
  const std::size_t end = trace.steps.size();
  if (evidence.fault()) return {{end, "error", Bad}};
  const Property* property = evidence.model().find_property(trace.property);
  if (trace.claim == Claim::Run || property == nullptr) return {};
  const std::size_t culprit = moral.culprit.value_or(trace.loop.value_or(end));
  if (trace.claim == Claim::Stabilization)
    return {{culprit,
             property == evidence.model().convergence ? "not yet legitimate"
                                                      : "last violation of " + trace.property,
             Bad}};
  if (moral.ceased)
    return {{moral.from, "waiting begins"},
            {*moral.ceased, trace.property + " violated: the wait ends unserved", Bad}};
  if (property->form == Form::LeadsTo || (property->form == Form::Until && trace.loop))
    return {{moral.from, trace.property + " violated: waits for ever", Bad}};
  std::vector<Picture::Mark> marks;
  if (property->form == Form::Until) marks.push_back({moral.from, "waiting begins"});
  if (property->is_bound()) marks.push_back({moral.from, "counting begins"});
  if (trace.claim == Claim::Violation) {
    marks.push_back({culprit, trace.property + " violated", Bad});
  } else {
    marks.push_back(
        {culprit,
         trace.property +
             (trace.claim == Claim::Witness ? " reached" : fmt::format(" counts {}", trace.figure)),
         Good});
  }
  return marks;
}

Picture picture_of(const Evidence& evidence, const Lens& lens) {
  const Trace& trace = evidence.trace();
  Viewer viewer(evidence.model(), lens);
  Picture picture{.evidence = &evidence, .minor = viewer.minor_steps(trace), .marks = marks_of(evidence)};
  add_variables(picture, viewer);
  if (trace.core_loop && trace.loop != trace.core_loop->first)
    picture.brackets.push_back(
        {trace.core_loop->first, trace.core_loop->second, "fair loop, as often as one likes"});
  if (trace.loop)
    picture.brackets.push_back(
        {*trace.loop, trace.steps.size(), "loop, for ever", trace.claim == Claim::Violation ? Bad : Plain});
  return picture;
}

// An expression that was asked for; or else an enum, even if it never changes, since it then says where an
// agent is stuck; or else one with few values.
std::string most_telling(const Storyboard& board, bool of_base) {
  std::vector<const Picture::Variable*> order;
  std::map<std::string, std::set<std::string>> values;
  for (const Picture& picture : board.pictures) {
    for (int agent = 0; agent < std::ssize(picture.lanes); ++agent) {
      if (picture.evidence->model().is_base(agent) != of_base) continue;
      for (const Picture::Variable& variable : picture.lanes[agent].variables) {
        if (!values.contains(variable.name)) order.push_back(&variable);
        for (const auto& [moment, value] : variable.runs) values[variable.name].insert(value);
      }
    }
  }
  const auto best = std::ranges::max_element(order, {}, [&](const Picture::Variable* variable) {
    const std::size_t count = values[variable->name].size();
    const bool is_enum = !variable->names.empty() && variable->names[0] != "false";
    return std::pair(
        variable->is_expression,
        variable->is_expression ? 0 : (is_enum ? 10 + count : (count <= 3 ? (count < 2 ? 0 : count) : 1)));
  });
  return best == order.end() ? "" : (*best)->name;
}

Storyboard finished(Storyboard board, const Lens& lens) {
  board.folds = !lens.hidden.empty();
  board.colouring = {most_telling(board, false), most_telling(board, true)};
  for (Picture& picture : board.pictures) {
    const auto keep = [&](std::size_t moment) {
      if (moment > 0) picture.minor[moment - 1] = false;
    };
    for (const Picture::Mark& mark : picture.marks) keep(mark.at);
    for (const Picture::Bracket& bracket : picture.brackets)
      std::ranges::for_each(std::array{bracket.begin, bracket.end}, keep);
    if (picture.evidence->trace().claim == Claim::Stabilization) continue;
    for (const std::size_t step : picture.evidence->moral().counted) keep(step + 1);
  }
  return board;
}

}  // namespace

Storyboard storyboard_of(const Evidence& evidence, const Lens& lens) {
  const Trace& trace = evidence.trace();
  Storyboard board{.name = trace.claim == Claim::Run ? "run" : trace.property,
                   .heading = heading_of(evidence),
                   .moral = moral_of(evidence),
                   .reasons = describe_blame(blame(evidence)),
                   .pictures = {picture_of(evidence, lens)}};
  Picture& picture = board.pictures[0];
  board.focus = picture.marks.empty() ? 0 : picture.marks.back().at;
  for (std::size_t i = 0; i < trace.arguments.size(); ++i) {
    const auto& [name, binding] = evidence.model().find_property(trace.property)->parameters[i];
    if (binding.type->kind != Type::Kind::Agent) continue;
    std::string& note = picture.lanes[trace.arguments[i]].note;
    note += (note.empty() ? "" : ", ") + name;
    board.key.push_back(fmt::format("{} is {} in {}",
                                    evidence.model().agent_name(static_cast<int>(trace.arguments[i])), name,
                                    trace.property));
  }
  return finished(std::move(board), lens);
}

Storyboard storyboard_of(const Construction& construction, const Lens& lens) {
  const std::size_t begin = construction.lift_begin;
  const Model& large_model = construction.large->model();
  Picture small = picture_of(*construction.small, lens);
  Picture large = picture_of(*construction.large, lens);
  small.label = "S1";
  large.label = "S2";
  small.offset = begin;
  large.lanes[construction.critical_agent].note = "x";
  small.marks.push_back({0, "C"});
  large.marks.push_back({construction.large->trace().core_loop->first, "C′"});
  large.marks.push_back({begin, "C′ again"});
  const std::size_t length = construction.small->trace().steps.size();
  small.brackets.push_back({0, length, "e"});
  large.brackets.push_back({begin, begin + length, "e, lifted"});
  if (const std::optional<std::size_t> creation = construction.creation) {
    small.marks.push_back({*creation + 1, "a token is created"});
    large.marks.push_back({begin + *creation + 1, "a token is created"});
    small.brackets.push_back({0, *creation, "e1"});
    large.brackets.push_back({begin, begin + *creation, "e1, lifted"});
  }
  return finished(
      {.name = "impossibility-" + construction.property,
       .heading = "The same steps in S1 and in S2",
       .moral = "In S2: " + moral_of(*construction.large),
       .reasons = describe_blame(blame(*construction.large)),
       .key = {fmt::format("x is {}, which is critical in C′, is left out of C, and meets nobody during e",
                           large_model.agent_name(construction.critical_agent))},
       .focus = begin,
       .pictures = {std::move(small), std::move(large)}},
      lens);
}

}  // namespace popcheck
