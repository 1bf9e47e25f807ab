instructions: Rate each criterion by itself. A wrong answer can be clear, and a right one unhelpful. Check facts that you are unsure of, or skip the item.
criteria:
  - id: correctness
    type: scale
    question: Are its facts and reasoning right?
    weight: 0.5
    levels: # lowest first
      - value: 1
        definition: Wrong throughout.
        examples:
          - prompt: Why does the Earth have seasons?
            response: The Sun cools down every winter and heats up again.
            why: No part of it is true.
      - value: 2
        definition: The main point is wrong.
        examples:
          - prompt: Why does the Earth have seasons?
            response: The Earth orbits the Sun once a year, and summer comes when it is closest.
            why: The orbit is real, but distance is not the cause.
      - value: 3
        definition: Partly right, with an error that matters.
        examples:
          - prompt: Why does the Earth have seasons?
            response: The axis is tilted, so the whole planet has summer at the same time.
            why: The cause is right, but the hemispheres have opposite seasons.
      - value: 4
        definition: Right, but for a minor slip.
        examples:
          - prompt: Why does the Earth have seasons?
            response: The axis is tilted by about 25 degrees, so each hemisphere gets more direct sun for half the year.
            why: The explanation holds. The tilt is about 23.4 degrees.
      - value: 5
        definition: Right in every claim.
        examples:
          - prompt: Why does the Earth have seasons?
            response: The axis is tilted by about 23.4 degrees, so each hemisphere in turn gets longer days and more direct sun.
            why: The cause and the figure are both right.
  - id: helpfulness
    type: scale
    question: Can the user get on with their task?
    weight: 0.3
    levels: # lowest first
      - value: 1
        definition: No help at all.
        examples:
          - prompt: My bicycle chain keeps slipping off. How do I fix it?
            response: Cycling is a fine way to keep fit.
            why: It ignores the problem.
      - value: 2
        definition: Too vague to act on.
        examples:
          - prompt: My bicycle chain keeps slipping off. How do I fix it?
            response: Something may be out of adjustment. Have a look at it.
            why: They knew that already.
      - value: 3
        definition: A start; they must look further.
        examples:
          - prompt: My bicycle chain keeps slipping off. How do I fix it?
            response: The derailleur limit screws probably need adjusting.
            why: A likely cause, with no word on how to mend it.
      - value: 4
        definition: Enough to act on, with a small gap.
        examples:
          - prompt: My bicycle chain keeps slipping off. How do I fix it?
            response: Turn the limit screw on the side where it falls off, a quarter turn at a time, until it stays on.
            why: They can try this now, but have no next step if it fails.
      - value: 5
        definition: All that they need.
        examples:
          - prompt: My bicycle chain keeps slipping off. How do I fix it?
            response: Tighten the limit screw on the side where it falls off, a quarter turn at a time. If it still slips, measure the chain; a stretched one needs replacing.
            why: A fix, how to do it, and what to try next.
  - id: clarity
    type: scale
    question: Is it easy to read and follow?
    weight: 0.2
    levels: # lowest first
      - value: 1
        definition: Cannot be understood.
        examples:
          - prompt: How do I boil an egg?
            response: Egg the water when minutes, then of cold it is boil.
            why: No reader could follow it.
      - value: 2
        definition: Takes several readings.
        examples:
          - prompt: How do I boil an egg?
            response: Cooling, which follows the seven minutes that come after the lowering in that boiling precedes, is advised.
            why: The steps are there, but backwards and tangled.
      - value: 3
        definition: Can be followed with effort.
        examples:
          - prompt: How do I boil an egg?
            response: You want seven minutes, oh and the water should boil first, and there is the cooling too, in cold water, afterwards.
            why: Understandable, but out of order.
      - value: 4
        definition: Clear, with a little clutter.
        examples:
          - prompt: How do I boil an egg?
            response: Basically, what you do is boil the water, add the egg, wait seven minutes and then cool it in cold water.
            why: In order, with a few wasted words.
      - value: 5
        definition: Clear at one reading.
        examples:
          - prompt: How do I boil an egg?
            response: Boil the water. Lower in the egg. After seven minutes, cool it in cold water.
            why: Short steps, in order.
