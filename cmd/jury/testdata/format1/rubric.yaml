instructions: Judge what the response does for the cook.
criteria:
  - id: quality
    type: scale
    require_note: ["bad"]
    levels:
      - value: bad
      - value: okay
      - value: good
        definition: Right, and enough to cook by.
  - {id: faults, type: multi, levels: [wrong, vague], when: {quality: [bad, okay]}}
  - {id: trust, type: scale, range: 0..100}
  - {id: course, type: choice, levels: [savoury, sweet]}
  - {id: claims, type: span, levels: [doubtful]}
  - {id: better, type: preference}
