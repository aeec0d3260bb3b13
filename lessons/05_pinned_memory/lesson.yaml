title: Pinned memory
builds_on: [1]
ceiling: link
steps:
  - title: pageable against pinned
    function: time_copies
    points: 3
    hints:
      - PinnedBuffer<char> gives pinned memory and std::vector<char> pageable. Fill either before you copy from it.
      - Record a TimedEvent before the copy and another after it, and wait for the second before asking for the time.
      - cudaEventElapsedTime gives milliseconds, and the contract asks for seconds.
  - title: a pipeline of streams
    function: transform_pipelined
    points: 4
    technique_points: 1
    speed_points: 1
    hints:
      - Put one chunk's upload, kernel and download in the same stream, and the next chunk's in another.
      - The stream is the last argument of cudaMemcpyAsync and the fourth of a launch. Anything in the default stream makes all the others wait.
      - If each stream has its own part of the device buffer, no events are needed. The last chunk may be short, and copies count bytes.
    habit_hints:
      overlapped copies:
        - "`ladder profile 5 --step 2` draws the timeline. What is the second chunk's upload waiting for?"
        - Look inside your loop for anything that makes the host wait, and for anything in the default stream.
      overlapped downloads:
        - What could the device be computing while the first chunk comes back?
        - Where in your code are the downloads queued, and in which stream?
  - title: a pinned ring
    function: upload_staged
    ceiling: upload
    points: 3
    speed_points: 1
    hints:
      - The chunks take the slots in turn, and cudaMemcpyAsync returns long before the device has read a slot.
      - Which upload must be over before the host refills a slot? An event can mark that one alone. And what may the caller do with staging once you return?
      - One core cannot fill slots as fast as the link empties them. Share the memcpy among OpenMP threads.
bench:
  - [--bytes, 4K, 32K, 256K, 2M, 16M, 128M, --size, 2^28, --chunk, 2^18, 2^22, 2^26, --upload, 16M, 128M, 1G]
