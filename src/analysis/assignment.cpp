#include "analysis/assignment.h"

#include <numeric>

#include "runtime/parallel.h"

// Shortest augmenting paths (Jonker and Volgenant, 1987): O(k^3) at worst.
namespace loadstone {
namespace {

// Gives each agent (a column of `cost`) its own job (a row) at the least total
// cost. Returns each job's agent. There must be at least as many jobs as agents.
std::vector<Index> assign_jobs(const arma::mat& cost) {
  const Index jobs = cost.n_rows;
  std::vector<Index> owner(jobs, kUnmatched);
  std::vector<Index> job_of(cost.n_cols, kUnmatched);
  std::vector<double> price(jobs, 0.0);
  std::vector<Index> reached_from(jobs);
  std::vector<Index> open(jobs);
  for (Index newcomer = 0; newcomer < cost.n_cols; ++newcomer) {
    checkpoint();
    // Dijkstra's search, on costs net of prices, for the nearest free job.
    std::vector<double> distance(jobs, HUGE_VAL);
    std::iota(open.begin(), open.end(), Index{0});
    Index settled = 0;
    Index job = kUnmatched;
    double base = 0.0;
    for (Index agent = newcomer; agent != kUnmatched; agent = owner[job]) {
      if (job != kUnmatched) base = distance[job] - (cost.at(job, agent) - price[job]);
      Index nearest = settled;
      for (Index i = settled; i < jobs; ++i) {
        const Index candidate = open[i];
        const double through = base + cost.at(candidate, agent) - price[candidate];
        if (through < distance[candidate]) {
          distance[candidate] = through;
          reached_from[candidate] = agent;
        }
        const double best = distance[open[nearest]];
        const bool free_tie = distance[candidate] == best && owner[candidate] == kUnmatched &&
                              owner[open[nearest]] != kUnmatched;
        if (distance[candidate] < best || free_tie) nearest = i;
      }
      std::swap(open[settled], open[nearest]);
      job = open[settled++];
    }
    for (Index i = 0; i + 1 < settled; ++i) price[open[i]] += distance[open[i]] - distance[job];
    while (job != kUnmatched) {
      owner[job] = reached_from[job];
      const Index agent = owner[job];
      std::swap(job, job_of[agent]);
    }
  }
  return owner;
}

}  // namespace

std::vector<Index> best_matching(const arma::mat& similarity) {
  const arma::mat cost = -arma::abs(similarity);
  if (cost.n_rows > cost.n_cols) return assign_jobs(cost);
  const std::vector<Index> row_of = assign_jobs(cost.t());
  std::vector<Index> column_of(cost.n_rows);
  for (Index j = 0; j < row_of.size(); ++j) {
    if (row_of[j] != kUnmatched) column_of[row_of[j]] = j;
  }
  return column_of;
}

}  // namespace loadstone
