title: Monte Carlo pi
builds_on: [1]
steps:
  - title: a generator for each thread
    function: count_per_thread
    points: 3
    hints:
      - Call curand_init once in each thread, before the loop. It takes a seed, a subsequence, an offset and the state.
      - Threads with the same seed and subsequence draw the same points. Which number differs in every thread of the grid?
      - The last block may have threads to spare, and hits has no room for them.
  - title: one total
    function: count_hits
    points: 4
    technique_points: 1
    hints:
      - Count in integers. A float stops growing at 2^24, and an int overflows at 2^31.
      - A grid-stride loop over the samples shares them out exactly, even when the threads do not divide them.
      - Follow thread 1 through the page's reduction. Whose sum does it read in each round, and how does it know that the sum is ready?
      - cudaMalloc does not clear memory, and only atomicAdd lets several blocks add to one total.
    habit_hints:
      few writes to global memory:
        - Count the atomics and stores that one block sends to global memory. How many does the total need from it?
        - Where can a block's threads combine their counts before any leaves the block? See the page's reduction.
  - title: fewer random bits
    function: count_hits_fast
    points: 3
    technique_points: 1
    speed_points: 2
    hints:
      - Philox makes four words at a time. curand4 hands over all four without any bookkeeping.
      - A shift and a mask cut a word into two coordinates. Where is the centre of that cell, and how many bits does its squared distance take?
      - A thread's share of the samples need not be a multiple of four. What happens to the last few?
      - A __device__ variable needs no cudaMalloc. cudaGetSymbolAddress gives the host its address, as a void*. What does the variable hold when the second call begins?
    habit_hints:
      few writes to global memory:
        - Fewer random bits do not change how the counts are added up. Which part of step 2 can you use again?
        - How many of a block's threads need to touch the total?
bench:
  - [--samples, 10^6, 10^8, 10^10]
