title: Vector add
ceiling: memory
steps:
  - title: one block
    function: add_one_block
    points: 2
    hints:
      - Every thread runs the same kernel. Only threadIdx.x tells one from another.
      - The kernel needs no loop. A launch is written kernel<<<blocks, threads>>>(arguments), with the blocks first.
      - With n = 3, which values does threadIdx.x take, and which elements have to be added?
  - title: the round trip
    function: add_from_host
    ceiling: link
    points: 4
    technique_points: 1
    hints:
      - A kernel cannot read a, b or c here, since they are host arrays. Each needs a twin from cudaMalloc.
      - cudaMalloc and cudaMemcpy count bytes, not elements, and cudaMemcpy names the destination first.
      - Try n = 257 on paper. How many blocks does that take, and what should the last block's other threads do?
    habit_hints:
      coalesced loads:
        - Write down the elements that threads 0, 1 and 2 of one block read. How far apart are they?
        - Which of blockIdx.x and threadIdx.x changes from one lane of a warp to the next, and what do you multiply it by?
  - title: sixteen bytes at a time
    function: add_vectorized
    points: 4
    technique_points: 1
    speed_points: 1
    hints:
      - How many whole float4s do n floats make? A float4 has no +, but its members do.
      - In the page's picture, thread 1 takes float4s 1, 5 and 9. Where does the 1 come from, and where the step of 4?
      - Try n = 3. There is no float4 at all, so how many blocks do you launch, and which threads add the three floats?
      - Reading a[i].x and then a[i].y through a pointer is two loads. What could you copy first, to make it one?
    habit_hints:
      coalesced loads:
        - Look at one turn of the loop. Are the 32 float4s that a warp reads side by side?
        - Should a thread own a run of the array, or take turns with all the others? See the page's picture.
bench:
  - [--size, 1024, 2^16, 2^20, 2^24, 2^28]
charts: [roofline]
