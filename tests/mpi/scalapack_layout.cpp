/// @file
/// Proves that lesson 10's layout is ScaLAPACK's. Each rank hands its share of A and B to `pdgemm`,
/// and what comes back must pass the check that a student's C gets.

#include <fmt/core.h>

#include <vector>

#include "lessons/10_distributed_summa/check/distributed_product.hpp"
#include "lessons/10_distributed_summa/check/job.hpp"
#include "lessons/10_distributed_summa/check/launch.hpp"
#include "lessons/10_distributed_summa/check/orders.hpp"

// ScaLAPACK installs no header.
extern "C" {
int Csys2blacs_handle(MPI_Comm communicator);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridexit(int context);
void pdgemm_(const char* a_op, const char* b_op, const int* m, const int* n, const int* k,
             const double* alpha, const double* a, const int* a_row, const int* a_col,
             const int* a_layout, const double* b, const int* b_row, const int* b_col,
             const int* b_layout, const double* beta, double* c, const int* c_row, const int* c_col,
             const int* c_layout);
}

namespace {

using namespace ladder;
using mpi::DistributedCase;

/// One rank's part of a matrix, as ScaLAPACK wants it: on the host, column by column.
struct FortranMatrix {
  FortranMatrix(ConstView local, int context, int rows, int cols, int block)
      : stride(std::max(static_cast<int>(local.rows), 1)),
        layout{/*dense*/ 1,           context, rows,  cols, block, block,
               /*from the corner*/ 0, 0,       stride},
        words(stride * local.cols + 1) {}

  void load(ConstView local) {
    for (int64_t i = 0; i < local.rows * local.cols; ++i) {
      device::copy_bytes(&words[i % local.cols * stride + i / local.cols], local.data + i,
                         sizeof(double));
    }
  }

  void store(View local) const {
    for (int64_t i = 0; i < local.rows * local.cols; ++i) {
      device::copy_bytes(local.data + i, &words[i % local.cols * stride + i / local.cols],
                         sizeof(double));
    }
  }

  int stride;
  int layout[9];
  std::vector<double> words;
};

void multiply_and_check(const DistributedCase& problem) {
  int context = Csys2blacs_handle(mpi::first_ranks(problem.grid.ranks()));
  Cblacs_gridinit(&context, "Row-major", problem.grid.rows, problem.grid.cols);
  const int m = static_cast<int>(problem.shape.m);
  const int n = static_cast<int>(problem.shape.n);
  const int k = static_cast<int>(problem.shape.k);
  const int block = static_cast<int>(problem.block);

  mpi::Share share(problem, mpi::job_rank());
  const LocalProduct local = share.product();
  FortranMatrix a(local.a, context, m, k, block);
  FortranMatrix b(local.b, context, k, n, block);
  FortranMatrix c(local.c, context, m, n, block);
  a.load(local.a);
  b.load(local.b);

  const int first = 1;
  const double alpha = 1;
  const double beta = 0;
  pdgemm_("N", "N", &m, &n, &k, &alpha, a.words.data(), &first, &first, a.layout, b.words.data(),
          &first, &first, b.layout, &beta, c.words.data(), &first, &first, c.layout);
  Cblacs_gridexit(context);
  c.store(local.c);
  const auto fetch = [&](int64_t from, int64_t count) { return share.result().read(from, count); };
  verify::require(mpi::Portion(problem, mpi::job_rank()).check(fetch));
}

int check_every_grid() try {
  for (const mpi::GridShape grid : {mpi::GridShape{1, 1}, {2, 2}, {2, 3}, {3, 1}}) {
    for (const verify::Shape shape : {verify::Shape{13, 17, 23}, {2, 7, 5}}) {
      const DistributedCase problem = {grid, shape, 3};
      mpi::ask_ranks(grid.ranks(), multiply_and_check, problem);
      fmt::print("pdgemm agrees at {}\n", label_of(problem));
    }
  }
  return 0;
} catch (const verify::FaultFound& fault) {
  emit(fault.finding());
  return 1;
}

}  // namespace

int main(int /*argc*/, char** argv) { return mpi::run_as_job(6, argv, check_every_grid); }
