title: Naive GEMM
builds_on: [1]
ceiling: fp64
steps:
  - title: a row for each thread
    function: gemm_thread_per_row
    points: 4
    hints:
      - In a row-major matrix, element (row, col) is at row * width + col. How wide is each of A, B and C?
      - C starts with garbage in it, so you cannot add to it. Where else could the sum grow?
      - Which of m, n and k counts the rows of C? The grid and the guard both need that one.
  - title: a column for each thread
    function: gemm_thread_per_column
    points: 3
    technique_points: 1
    hints:
      - Only two things change from step 1. Which index comes from the thread, and which from the loop?
      - Take a C of 2 rows and 5 columns. How many threads have work, and how often does each one's loop turn?
    habit_hints:
      coalesced loads:
        - In one turn of the inner loop, which elements of B do lanes 0 and 1 read? And which of A?
        - "`ladder profile 3 --step 2` draws the sectors of one warp. Which line takes more than it needs?"
  - title: an element for each thread
    function: gemm_thread_per_element
    points: 3
    technique_points: 1
    speed_points: 1
    hints:
      - Take a C of 3 rows and 4 columns, and number its elements. Which arithmetic takes 9 to its row, and which to its column?
      - Step 2 needed fewer sectors than step 1. What did its neighbouring threads have in common, and which numbering keeps that?
    habit_hints:
      coalesced loads:
        - Threads 0 and 1 are neighbours. Are their elements of C in one row, or in one column?
        - Which of the quotient and the remainder changes from each thread to the next, and which of row and column should?
bench:
  - [--size, 1024, --block, 256]
  - [--step, 3, --size, 4096, --block, 256]
charts: [gemm-ladder, roofline]
