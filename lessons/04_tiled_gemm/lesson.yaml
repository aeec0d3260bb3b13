title: Tiled GEMM
builds_on: [3]
ceiling: fp64
steps:
  - title: shared tiles
    function: gemm_shared_tiles
    points: 3
    technique_points: 1
    hints:
      - In each slice of k, every thread loads one element of A's tile and one of B's, and then reads 32 of each.
      - The lanes of a warp differ in threadIdx.x. Should that move them along a row of the matrix, or down a column?
      - Follow a fast warp through two slices while a slow one is still in the first. At which points could it do harm?
    habit_hints:
      coalesced loads:
        - The lanes of a warp differ in threadIdx.x. As they load a tile, do they move along a row of the matrix, or down a column?
        - Ask that of A's load and of B's separately. `ladder profile 4 --step 1` names the line.
      few bank conflicts:
        - How many bytes apart are the places in a tile that lanes 0 and 1 use at the same moment?
        - Lanes that read one word share a pass, and lanes a whole row apart do not. Which subscript of each tile comes from threadIdx.x?
  - title: ragged edges
    function: gemm_any_shape
    points: 3
    technique_points: 1
    hints:
      - A tile that hangs over an edge is still right if the missing elements count as zero.
      - A thread outside C may own an element of a tile that its neighbours need. It must not return early.
      - A's load, B's load and the store into C each need a guard of their own, with different bounds.
    habit_hints:
      coalesced loads:
        - Guards should change which lanes load, and not where. Do neighbouring lanes still read neighbours, as in step 1?
        - Which of threadIdx.x and threadIdx.y gives the column, in the loads of A and of B?
      few bank conflicts:
        - Compare each subscript of your tiles with step 1's. Which one does threadIdx.x move?
        - "`ladder profile 4 --step 2` draws the banks of one warp. How far apart are the lanes that share a bank?"
  - title: register tiles
    function: gemm_register_tiles
    points: 4
    technique_points: 2
    speed_points: 2
    hints:
      - Begin with 16 × 16 threads, a 64 × 64 tile of C and slices 16 deep. Each thread keeps a 4 × 4 array of sums.
      - In one step of k, how many different values of A and of B do a thread's sixteen sums need? Read each of them only once.
      - The tiles now have more elements than the block has threads. How did lesson 01 share out more elements than it had threads?
      - An array stays in registers only if every index is known when compiling, so keep those loops' bounds constant.
    habit_hints:
      coalesced loads:
        - Number a tile's elements in the order in which they lie in memory. Which ones do threads 0, 1 and 2 load in the same turn?
        - Must the elements that a thread loads be the ones that it later multiplies?
      few bank conflicts:
        - If each thread's columns of C are side by side, how far apart do lanes 0 and 1 read in B's tile?
        - A thread's columns need not be neighbours. Which choice would make the lanes read neighbours instead?
      register tiles:
        - Divide the elements of C by the threads that you launch. How many sums does each thread keep?
        - When a block's tile of C grows, should its number of threads grow with it?
bench:
  - [--size, 1024, 2048, 4096]
charts: [gemm-ladder, roofline]
