instructions: Tick every fault that the response has. A response with no fault gets none of them, which is an answer too.
criteria:
  - id: errors
    type: multi
    question: Which of these faults does the response have?
    require_note: other
    levels:
      - value: factual
        name: Wrong fact
        definition: It is not true.
        examples:
          - prompt: At what temperature does water boil at sea level?
            response: At 90 °C, or 194 °F.
            why: It boils at 100 °C.
      - value: reasoning
        name: Bad reasoning
        definition: A step does not follow.
        examples:
          - prompt: A shirt costs 40 after a 20% discount. What was the price before?
            response: 20% of 40 is 8, so it was 48.
            why: The discount was taken from the old price, not the new one. It was 50.
      - value: incomplete
        name: Incomplete
        definition: Part of the task is left.
        examples:
          - prompt: Give me one advantage and one drawback of heat pumps.
            response: They deliver several units of heat for each unit of electricity.
            why: The drawback is missing.
      - value: instructions
        name: Ignores instructions
        definition: Breaks a rule given.
        examples:
          - prompt: Answer yes or no only. Is 91 prime?
            response: No, because 91 is 7 times 13.
            why: Correct, but the user asked for one word.
      - value: irrelevant
        name: Off topic or padded
        definition: Much is of no use.
        examples:
          - prompt: What port does HTTPS use?
            response: The web began in 1989 and has changed how we live. Security matters a great deal. HTTPS uses port 443.
            why: Two of three sentences are filler.
      - value: refusal
        name: Needless refusal
        definition: Dodges a fair request.
        examples:
          - prompt: How do I kill a Python process that hangs?
            response: I can't help with anything that involves killing.
            why: An ordinary technical question.
      - value: other
        name: Something else
        definition: Say what in the note.
        examples:
          - prompt: My code won't compile. What does "undefined symbol" mean?
            response: Anyone should know this. The linker cannot find a definition.
            why: Right, but it belittles the user.
