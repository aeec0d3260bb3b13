# What the lessons on matrix products share.
add_library(ladder_products STATIC
  gemm.cpp large_product.cpp matrices.cpp out_of_core.cpp out_of_core_program.cpp product.cpp
  product_diagnosis.cpp traffic.cpp)
target_link_libraries(ladder_products PUBLIC ladder_program OpenBLAS::OpenBLAS)
set_target_properties(ladder_products PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(large_product.cpp product.cpp product_diagnosis.cpp
  PROPERTIES UNITY_GROUP verification)
set_source_files_properties(gemm.cpp out_of_core.cpp out_of_core_program.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
# A baseline that the compiler had not done its best for would flatter the GPU.
set_source_files_properties(matrices.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(LADDER_HAVE_GPU)
  file(GLOB answers CONFIGURE_DEPENDS answers/*.cu)
  add_library(ladder_product_rivals STATIC)
  ladder_add_gpu_sources(ladder_product_rivals cublasxt.cu ${answers})
endif()
