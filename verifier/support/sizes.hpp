#pragma once

namespace popcheck {

constexpr int kMaxAgents = 1000;
/// For a simulation in which all agents can meet and none has an id, so that no pair need be listed.
constexpr int kMaxAnonymousAgents = 100'000;

}  // namespace popcheck
