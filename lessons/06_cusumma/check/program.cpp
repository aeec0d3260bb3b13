// Lesson 06's program also shows what each choice of partition costs.

#include "common/products/out_of_core_program.hpp"
#include "cusumma.hpp"

namespace ladder::kit {
namespace {

double pieces(int64_t length, int64_t piece) {
  const int64_t count = (length + piece - 1) / piece;
  return static_cast<double>(count);
}

void check_fit(Partition partition, Shape shape, int64_t budget_words) {
  const auto [rows, depth] = partition;
  const bool is_inside = 1 <= rows && rows <= shape.m && 1 <= depth && depth <= shape.k;
  require_result(is_inside && rows * shape.n + depth * (rows + shape.n) <= budget_words,
                 fmt::format("Strips of {} rows and panels {} deep do not fit {} in {} words.",
                             rows, depth, label_of(shape), budget_words));
}

std::vector<std::string> sweep_row(Shape shape, int64_t min_depth, Partition partition) {
  const double strips = pieces(shape.m, partition.strip_rows);
  const double products = strips * pieces(shape.k, partition.panel_depth);
  return {std::to_string(min_depth),
          std::to_string(partition.strip_rows),
          std::to_string(partition.panel_depth),
          format_count(strips),
          format_count(2 * products + strips),
          format_bytes(cusumma_upload_bytes(shape, static_cast<int64_t>(strips)))};
}

void show_sweep(Session& session, Shape shape, int64_t budget_bytes) {
  Table table =
      Table::of_figures({"min depth", "strip rows", "panel depth", "strips", "copies", "uploaded"});
  const int64_t budget_words = budget_bytes / int64_t{sizeof(double)};
  for (int64_t min_depth = 1; min_depth <= shape.k; min_depth *= 4) {
    const Partition partition =
        choose_partition(shape.m, shape.n, shape.k, budget_words, min_depth);
    if (partition.strip_rows == 0 && min_depth > 1) break;
    check_fit(partition, shape, budget_words);
    table.add_row(sweep_row(shape, min_depth, partition));
  }
  session.add_section(
      fmt::format("Step 1's partitions of {} in {}. Deeper panels mean fewer copies, "
                  "but more strips, and each strip uploads all of B.",
                  label_of(shape), short_bytes(budget_bytes)),
      table.text());
}

void measure_steps(Session& session) {
  const auto upload_bytes = [](Shape shape, int64_t budget_bytes) {
    return cusumma_upload_bytes(shape, fewest_strips(shape, budget_bytes));
  };
  const OutOfCoreCases cases = choose_cases(session, {cusumma_minimum_bytes}, upload_bytes);
  for (const Shape shape : cases.shapes) {
    for (const int64_t budget_bytes : cases.budgets) {
      session.attempt(1, [&] { show_sweep(session, shape, budget_bytes); });
    }
  }
  measure_cases(session, cases, {{2, {}}, {3, {}}});
}

const Program program({out_of_core_options(), measure_steps});

}  // namespace
}  // namespace ladder::kit
