# The interface, and the backend for the CPU. The other two come later, as they use the systems.
file(GLOB sources CONFIGURE_DEPENDS *.cpp cpu/*.cpp)
add_library(trundle_backends STATIC ${sources})
target_link_libraries(trundle_backends PUBLIC trundle_contact hwy::hwy)
set_source_files_properties(cpu/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TRUNDLE_SANITIZE)
  # These checks would keep every temporary vector of the flattened kernels in memory, and take many minutes to
  # compile. Reads and writes out of bounds are still caught.
  set_source_files_properties(cpu/kernels.cpp PROPERTIES
    COMPILE_OPTIONS "-O1;-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,pointer-overflow,object-size,vptr")
endif()
