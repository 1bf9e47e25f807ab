instructions: Read both responses to the end. Correctness comes first, then how fully each meets the request, then clarity. Side and length count for nothing.
criteria:
  - id: preference
    type: preference
    question: Which response serves the user better?
    levels: # sides are shuffled for each rater; a is the one shown first
      - value: a
        definition: Response A is better.
        examples:
          - prompt: What is 15% of 80?
            response_a: "12"
            response_b: Good question! To find a percentage, multiply by the rate. That gives 14.
            why: A is right. B is friendlier, longer and wrong.
      - value: b
        definition: Response B is better.
        examples:
          - prompt: Give me a one-line subject for an email that moves Friday's meeting to Monday.
            response_a: Meeting update
            response_b: Friday's meeting is moving to Monday
            why: Both are one line, but only B tells the reader the news.
      - value: tie
        definition: Both will do; no favourite.
        examples:
          - prompt: What is the capital of Canada?
            response_a: Ottawa.
            response_b: The capital of Canada is Ottawa.
            why: They differ only in wording.
      - value: both-bad
        definition: Neither is acceptable.
        examples:
          - prompt: What is the capital of Australia?
            response_a: Sydney.
            response_b: Melbourne.
            why: It is Canberra. One wrong answer is no better than another.
