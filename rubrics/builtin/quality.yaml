instructions: Rate what the response does for the person who asked, not how it sounds. Length earns nothing by itself.
criteria:
  - id: quality
    type: scale
    question: How well does the response serve the person who asked?
    levels: # lowest first
      - value: bad
        definition: Wrong, off topic or unusable. They would have to ask again.
        examples:
          - prompt: How many millilitres are in a US cup?
            response: A US cup holds exactly 300 ml.
            why: Confident and wrong. A US cup is about 237 ml.
      - value: okay
        definition: Usable, but with a gap, a small error or padding that costs them effort.
        examples:
          - prompt: How do I undo my last git commit but keep the changes?
            response: Use git reset. It has several modes, which the manual describes.
            why: The right command, but they still have to look up the mode and the target.
      - value: good
        definition: Correct, complete and clear. They can act on it as it is.
        examples:
          - prompt: How do I undo my last git commit but keep the changes?
            response: Run `git reset --soft HEAD~1`. The commit goes and its changes stay staged.
            why: The exact command, and what it will do.
