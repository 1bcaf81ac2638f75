// With p for the chances, the times satisfy  sum over j of p(i, j) * (t(i) - t(j)) = 1.  Components are
// solved one by one, those that others lead to first, so a chain with no cycle needs no matrix at all.
#include <cmath>
#include <numeric>

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>

#include "engines/chain/meeting_chain.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kMostFactored = 9e6;  // entries

using Matrix = Eigen::SparseMatrix<double>;

// About how many entries the factors have. With the states in breadth-first order, they lie in a band that is
// as wide as the widest level.
double likely_fill(const Matrix& matrix) {
  const Matrix both_ways = matrix + Matrix(matrix.transpose());
  const Digraph graph{{both_ways.outerIndexPtr(), both_ways.outerIndexPtr() + both_ways.outerSize() + 1},
                      {both_ways.innerIndexPtr(), both_ways.innerIndexPtr() + both_ways.nonZeros()}};
  std::vector<std::uint32_t> widths(graph.size());
  for (const std::uint32_t level : distances_from(graph, 0)) ++widths.at(level);  // it is one component
  return static_cast<double>(std::ranges::max(widths)) * graph.size();
}

class Solver {
 public:
  explicit Solver(const Chain& chain)
      : chain_(chain), component_(strong_components(chain.moves)), times_(component_.size()) {}

  std::vector<double> run() {
    std::vector<std::uint32_t> order(component_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t state) { return component_[state]; });
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
      limits::check();
      while (end < order.size() && component_[order[end]] == component_[order[begin]]) ++end;
      if (!chain_.stops[order[begin]]) solve(std::span(order).subspan(begin, end - begin));
    }
    return {times_.begin(), times_.end()};
  }

 private:
  template <class Visit>
  void for_each_move(std::uint32_t from, const Visit& visit) const {
    for (std::uint32_t i = chain_.moves.first[from]; i < chain_.moves.first[from + 1]; ++i)
      visit(chain_.moves.targets[i], chain_.chances[i]);
  }

  bool surely_stops(std::span<const std::uint32_t> states) const {
    bool leaves = false;
    bool may_be_stuck = false;
    for (const std::uint32_t from : states) {
      for_each_move(from, [&](std::uint32_t to, double) {
        leaves |= component_[to] != component_[from];
        may_be_stuck |= std::isinf(times_[to]);
      });
    }
    return leaves && !may_be_stuck;
  }

  long double residual(std::uint32_t from) const {
    long double left = 1;
    for_each_move(from,
                  [&](std::uint32_t to, double chance) { left -= chance * (times_[from] - times_[to]); });
    return left;
  }

  void solve(std::span<const std::uint32_t> states) {
    if (!surely_stops(states)) {
      for (const std::uint32_t state : states) times_[state] = kNever;
    } else if (states.size() == 1) {
      long double leaving = 0;
      for_each_move(states[0], [&](std::uint32_t, double chance) { leaving += chance; });
      times_[states[0]] = residual(states[0]) / leaving;
    } else {
      const Matrix matrix = matrix_of(states);
      if (likely_fill(matrix) <= kMostFactored) return refine(states, Eigen::SparseLU<Matrix>(matrix), 30);
      // Eigen polls no limit, so it gets short turns.
      const Eigen::SparseMatrix<double, Eigen::RowMajor> by_rows = matrix;
      Eigen::BiCGSTAB<Eigen::SparseMatrix<double, Eigen::RowMajor>> iteration(by_rows);
      refine(states, iteration.setMaxIterations(500).setTolerance(1e-7), 200);
    }
  }

  Matrix matrix_of(std::span<const std::uint32_t> states) const {
    const auto size = static_cast<int>(states.size());
    std::vector<Eigen::Triplet<double>> entries;
    for (int row = 0; row < size; ++row) {
      for_each_move(states[row], [&](std::uint32_t to, double chance) {
        entries.emplace_back(row, row, chance);
        if (component_[to] == component_[states[row]])
          entries.emplace_back(row, std::ranges::lower_bound(states, to) - states.begin(), -chance);
      });
    }
    Matrix matrix(size, size);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

  // From zero, each round solves for what is still missing. The matrix's inverse has no negative entry and
  // takes all ones to the times, so the greatest residual bounds the relative error.
  template <class Method>
  void refine(std::span<const std::uint32_t> states, const Method& method, int rounds) {
    Eigen::VectorXd missing(states.size());
    for (bool can_solve = method.info() == Eigen::Success; can_solve && rounds > 0; --rounds) {
      limits::check();
      for (int row = 0; row < missing.size(); ++row)
        missing[row] = static_cast<double>(residual(states[row]));
      if (missing.lpNorm<Eigen::Infinity>() < 1e-11) return;
      const Eigen::VectorXd change = method.solve(missing);
      for (int row = 0; row < missing.size(); ++row) times_[states[row]] += change[row];
      can_solve = change.allFinite();
    }
    throw GaveUp(Cause::TooLarge,
                 "its equations could not be solved to nine digits, as happens when it is very long");
  }

  const Chain& chain_;
  std::vector<std::uint32_t> component_;
  std::vector<long double> times_;
};

}  // namespace

std::vector<double> hitting_times(const Chain& chain) {
  limits::begin_phase("solving the equations");
  return Solver(chain).run();
}

}  // namespace popcheck
