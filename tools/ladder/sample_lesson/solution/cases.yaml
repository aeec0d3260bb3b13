# Cases that no handout has: a step's number, and then the sizes of each case.
3: [[79, 1033], [1033, 5]]
