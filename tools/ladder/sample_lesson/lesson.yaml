title: Scaling rows
ceiling: memory
steps:
  - title: a thread for each row
    function: scale_by_row
    points: 2
    hints:
      - Which row is this thread's, and what should a thread beyond the last row do?
  - title: a thread for each column
    function: scale_by_column
    points: 2
    hints:
      - How far apart in memory are two neighbours in one column?
  - title: a thread for each element
    function: scale_by_element
    points: 3
    technique_points: 1
    speed_points: 1
    hints:
      - Number the elements as they lie in memory. Which row is element i in?
    habit_hints:
      coalesced stores:
        - Which elements do threads 0, 1 and 2 write? How far apart are they?
bench:
  - [--size, 1024, 8192]
