title: CUSUMMA
builds_on: [3, 5]
ceiling: fp64-tensor
steps:
  - title: the partition
    function: choose_partition
    points: 2
    hints:
      - Put min_depth into the contract's formula for the words held, and solve it for the number of rows.
      - The tallest strip that fits gives the number of strips. That number then gives the height of equal strips.
      - Solve the same formula again, now for the depth, and cap it at k.
  - title: one operation at a time
    function: cusumma_blocking
    points: 4
    technique_points: 1
    hints:
      - Read by columns, a row-major matrix is its transpose. Write down the shape that cuBLAS sees for each of A, B and C. In which order do those multiply?
      - A column, to cuBLAS, is a row to you. Which member of a view says how far apart those are?
      - What does the strip's memory hold before its first panel, and before its second? Choose beta for each.
      - View::part cuts the last strip and the last panel short for you. Has the last download finished when you return?
    habit_hints:
      few bytes moved:
        - Count how often one element of A is uploaded, and one of B. What does the page's schedule give?
        - Every strip needs all of B again. Are your strips as tall as the partition allows?
  - title: overlapped copies
    function: cusumma_overlapped
    points: 4
    technique_points: 2
    speed_points: 2
    hints:
      - Two slots of half the depth take the same room as one pair of panels. If the depth is 1, one slot must do.
      - cuBLAS works in the stream given to cublasSetStream.
      - The compute stream waits for a slot to be filled. What must the upload stream wait for before it fills that slot again?
    habit_hints:
      overlapped copies:
        - "`ladder profile 6 --step 3` draws the timeline. What does the next panel's upload wait for?"
        - Which product last read the slot that you are about to fill? Do you wait for more than that one?
      few bytes moved:
        - Compare the bytes that you upload with step 2's. Should overlapping change them?
        - Two slots must fit where one did. Which of the depth and the strip's height can shrink at no cost in bytes?
bench:
  - [--size, 4096, --budget, 48M, --memory, pinned]
  - [--step, 3, --size, 16384, --budget, 384M, 1344M, --memory, pinned, --if-it-fits]
charts: [budget]
