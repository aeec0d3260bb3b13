title: CUPUMMA
builds_on: [6]
ceiling: fp64-tensor
steps:
  - title: square blocks
    function: multiply_by_blocks
    points: 3
    technique_points: 1
    hints:
      - There are three loops, over column blocks of C, strips within a block, and panels of k.
      - B's panel now has only the block's columns. A's panel has only its rows, as before.
      - DeviceMemory(plan) holds exactly what the plan counts. Use its strip(0), a_panel(0) and b_panel(0).
    habit_hints:
      few bytes moved:
        - How many times is each element of A uploaded, and each of B? Which loop decides each number?
        - Does a panel hold only the rows and columns that its block needs, and is the block as large as the plan allows?
  - title: packing
    function: copy_block
    ceiling: none
    points: 2
    speed_points: 1
    hints:
      - Where does row r start in each of the two matrices, and how many bytes long is it?
      - Starting threads costs more than a small copy does. OpenMP's if clause can decide.
  - title: the rolled schedule
    function: cupumma
    points: 5
    technique_points: 2
    speed_points: 2
    hints:
      - Start with a lag of zero, so that the live strips start and end together. Add the lag once that passes.
      - The tick alone decides the panel. Which of a strip's products must overwrite its buffer, if it does not start at panel 0?
      - The live strips are neighbours in A, so one upload brings the panel of A for all of them.
      - There are four hazards. A panel may be read too early or refilled too early; a strip may be downloaded too early or its buffer reused too early.
      - Call queue_downloads() before you record an event in the download stream. Until then a pageable download may be only partly in it.
    habit_hints:
      overlapped copies:
        - "`ladder profile 7 --step 3` draws the timeline. Which wait keeps the next panels from being uploaded during a product?"
        - Take the page's hazards one at a time. Does each wait name the one operation that it must, or a later one?
      overlapped downloads:
        - While one strip is downloaded, which others could the device be multiplying?
        - What does the lag change about the ticks at which the strips end? And does the next product wait for a buffer that it does not use?
      few bytes moved:
        - How many of the live strips use a panel of B each time that you upload it?
        - Count one tick's uploads, and compare them with the page's picture of the rolled schedule.
bench:
  - [--size, 4096, --budget, 48M, --memory, pageable]
  - [--step, 3, --size, 16384, --budget, 320M, 384M, 1344M, 5184M, --if-it-fits]
  - [--step, 3, --size, 32768, --budget, 1G, --memory, pageable, --no-baselines, --if-it-fits]
charts: [budget]
