title: Tensor-core GEMM
builds_on: [4]
ceiling: fp64-tensor
steps:
  - title: the matrix instruction
    function: gemm_mma
    points: 3
    hints:
      - The table in common/cuda/mma.hpp says which elements each lane holds. Add the fragment's corner to them.
      - A lane loads row lane_group() of A, but stores rows 2 * lane_member() and the next of C.
      - All 32 lanes must call mma(), so none may return early. pair_or_zero and store_pair deal with the edges.
  - title: asynchronous copies
    function: gemm_pipelined
    points: 4
    technique_points: 1
    speed_points: 1
    hints:
      - Begin with one stage. Copy a slice with copy_share(..., 0, 1), commit, wait, pass a barrier, multiply, and pass another.
      - Load fragments as in step 1, but with slice.a.pair(0, 0, row, col), counting rows and columns from the slice's corner. A slice holds two steps of k.
      - A Width of 2 needs aligned rows. Product::rows_aligned() says when to use it.
      - With several stages, commit one group for each slice, even past the end of k. How many groups are then outstanding at the top of a turn, and how many may stay so?
      - The wait covers only this thread's copies. The barrier after it covers everyone else's, and also frees the stage that was read last.
    habit_hints:
      coalesced loads:
        - Which bytes of a slice do threads 0, 1 and 2 copy at the same moment?
        - Is anything still read from global memory in a fragment's pattern, and not by the slice's copy?
      few bank conflicts:
        - For one fragment, write down the row and column that each lane reads. Which banks do those fall in?
        - How does the page lay out a slice so that its rows start in different banks? Do your reads go through that layout?
  - title: choosing the tile
    function: gemm_tuned
    points: 3
    technique_points: 1
    speed_points: 2
    hints:
      - How many tiles does the busiest multiprocessor get, and how many elements of C is that?
      - Skip a tile whose shared_bytes exceed cudaDevAttrMaxSharedMemoryPerBlockOptin.
      - When a schedule splits tiles, call clear_split_tiles first, and let each partial job add to C with atomicAdd.
      - Print the tile that you choose for a small product and for a large one. What in your estimate could tell them apart?
    habit_hints:
      coalesced loads:
        - Step 2's copies suited one tile. Do neighbouring threads still copy neighbouring bytes with the others?
        - "`ladder profile 9 --step 3` names the line. Is it in a copy, or in the code for split tiles?"
      few bank conflicts:
        - "`ladder profile 9 --step 3` draws the banks of one warp. Which of your reads does not go through the slice's layout?"
        - Does anything that you worked out for step 2's tile depend on its width?
bench:
  - [--step, 1, 2, --size, 1024, 4096]
  - [--step, 3, --size, 1001, 1024, 1200, 1536, 2048, 3000, 4096, 4097, 8192]
charts: [gemm-ladder, roofline]
