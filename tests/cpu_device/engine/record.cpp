// Runs the generated kernels on a GPU, and prints h100.txt. From the top folder:
//
//   cd tests/cpu_device/engine
//   nvcc -std=c++20 -I../../.. record.cpp test_kernels.cpp operand_values.cpp random_programs.cpp
//   ./a.out forms.txt outputs.bin > h100.txt
//
// outputs.bin gets every result in full, for when a digest differs.
#include <cuda_runtime.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "common/cuda/buffers.hpp"
#include "tests/cpu_device/engine/test_kernels.hpp"

using ladder::cpu_device::TestKernel;

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ostringstream forms;
  forms << std::ifstream(argv[1]).rdbuf();
  std::ofstream in_full(argv[2], std::ios::binary);
  const std::vector<TestKernel> kernels = ladder::cpu_device::all_test_kernels(forms.str());
  const std::string module = module_of(kernels);

  cudaLibrary_t library = nullptr;
  // The driver's optimiser changes the results of a few of the random programs.
  cudaJitOption option = cudaJitOptimizationLevel;
  void* level = nullptr;
  CUDA_CHECK(cudaLibraryLoadData(&library, module.c_str(), &option, &level, 1, {}, {}, 0));
  std::vector<std::uint64_t> results(size_t{TestKernel::output_rows} * TestKernel::threads);
  const size_t result_bytes = results.size() * sizeof results[0];
  const DeviceBuffer<std::uint64_t> inputs(size_t{TestKernel::input_rows} * TestKernel::threads);
  const DeviceBuffer<std::uint64_t> outputs(results.size());
  for (size_t i = 0; i < kernels.size(); ++i) {
    cudaKernel_t kernel = nullptr;
    CUDA_CHECK(cudaLibraryGetKernel(&kernel, library, ("k" + std::to_string(i)).c_str()));
    std::uint64_t* tables[] = {inputs.data(), outputs.data()};
    void* arguments[] = {&tables[0], &tables[1]};
    const std::vector<std::uint64_t>& values = kernels[i].inputs;
    CUDA_CHECK(cudaMemcpy(tables[0], values.data(), values.size() * 8, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(tables[1], 0, result_bytes));
    CUDA_CHECK(cudaLaunchKernel(kernel, 1, TestKernel::threads, arguments, 0, nullptr));
    CUDA_CHECK(cudaMemcpy(results.data(), tables[1], result_bytes, cudaMemcpyDeviceToHost));
    std::cout << kernels[i].name << '\t' << summary_of(kernels[i], results) << std::endl;
    in_full.write(reinterpret_cast<const char*>(results.data()), result_bytes);
  }
}
