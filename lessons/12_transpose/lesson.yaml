title: Transpose
builds_on: [1]
ceiling: memory
steps:
  - title: straight across
    function: transpose_direct
    points: 3
    hints:
      - Lesson 01's rule for a thread's index works twice here, once with x and once with y.
      - A row of `in` has n elements. How many has a row of `out`?
      - A dim3 is (x, y), and x counts columns. Does the grid's x come from m or from n?
  - title: through a shared tile
    function: transpose_tiled
    points: 5
    hints:
      - Give names to the row and the column of the tile's corner in `in`. Where is that corner in `out`?
      - In both halves of the kernel, threadIdx.x must run along a row of the matrix. So in which array do x and y change places?
      - A thread stores an element that another thread loaded. What must lie between the two?
      - The load and the store concern different elements, so each needs a guard of its own, and no thread may return before the barrier.
  - title: no bank conflicts
    function: transpose_conflict_free
    points: 2
    technique_points: 1
    speed_points: 1
    hints:
      - "`ladder profile 12 --step 2` draws the banks. How many words apart are the lanes that read a column?"
      - The tile's rows may be longer than the data in them. Which length puts each row's start in another bank?
    habit_hints:
      no bank conflicts:
        - Write down the bank of tile[lane][0] for lanes 0, 1, 2 and 16.
        - If the length of a row shares a factor with 32, a column comes back to its first bank early. A tile narrower than a warp has two rows in each request, which can meet too.
  - title: more for each thread
    function: transpose_coarsened
    optional: true
    hints:
      - Keep the block at 32 × 8. Which rows and columns of a 64 × 64 tile can the thread (x, y) take, so that a warp still reads 32 neighbours?
      - The tile's corner and the size of the grid now follow from the tile, and no longer from blockDim.
  - title: whole sectors
    function: transpose_aligned
    optional: true
    hints:
      - Row r of `out` starts at element r * m. How many floats is that past a multiple of 8?
      - A column of `out` is a row of `in`. If a piece starts up to 7 columns early, which extra rows must the tile hold?
      - Every piece of a row moves left by the same amount. Who stores the last few elements, and what does the first piece skip?
bench:
  - [--step, 1, 2, 3, 4, --size, 1024, 8192, 8191]
  - [--step, 5, --size, 1024, 2048, 4096, 4099x4097, 8191, 8192, 12345x6789, 16384, 100000x1000, 1000x100000]
